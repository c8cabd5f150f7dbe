#pragma once

#include "corpus/duplicates.h"

namespace killick {

using Copies = Duplicates;

}  // namespace killick
