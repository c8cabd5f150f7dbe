// Finds the paragraphs of a text, whichever way its lines are laid out.
//
// A text is *wrapped* if many of its lines stop in mid-sentence near one margin. There a paragraph
// ends at a blank line, or, if the text does not mark paragraphs so, before an indent or a list's
// number, or where a sentence ends with room left for the next word. In other text each line is a
// paragraph, unless blank lines group short lines or each line is a single sentence. A sentence is
// followed across a page's number and running head.
#pragma once

#include <string_view>
#include <vector>

namespace killick {

/// Stretches of the UTF-8 text, in order, with only white space between them. There is always at
/// least one. Markup and quoted replies are never cut, so that each part is cleaned as the whole
/// would be. The time is linear in the text.
std::vector<std::string_view> paragraphs_of(std::string_view text);

/// Whether this is plainly running prose that was wrapped, as a book is, and so cannot be a list of
/// documents with one on each line. A few hundred lines are enough to tell.
bool is_wrapped_prose(std::string_view text);

}  // namespace killick
