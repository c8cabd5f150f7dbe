// Joins words that the end of a line broke.
//
// A hyphen there is either the typesetter's, as in "environ-/mental", or the word's own, as in
// "well-/known". What decides is, in this order: how the same text spells the word elsewhere, the
// shape of the two halves, some common halves of English compounds, and whether the text has each
// half as a word. So a document's words never depend on any other document.
#pragma once

#include "text/rewriter.h"

namespace killick {

/// A page's number may stand between the halves. Lines of a script that is written without spaces
/// are joined too, since they end anywhere within a word.
void join_broken_words(Rewriter& rewriter);

}  // namespace killick
