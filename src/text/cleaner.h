#pragma once

#include "killick/filters.h"
#include "text/rewriter.h"

namespace killick {

/// Takes a started text through each step that the cleaning asks for.
void clean(Rewriter& text, const Cleaning& cleaning);

}  // namespace killick
