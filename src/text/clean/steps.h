// The steps of cleaning, in the order in which they are taken. Each is linear in the text, and
// begins by searching for a byte that it cannot do without, so plain text costs little.
#pragma once

#include "text/rewriter.h"

namespace killick {

/// Takes out a forum's tags, such as [b], and writes those for quotations and code as HTML.
void translate_bbcode(Rewriter& text);

/// Takes out tags, comments, scripts and styles. What the tags meant is written as plain text would
/// have it, for the later steps: blank lines, "> " before quoted lines, and backticks round code.
void strip_html(Rewriter& text);

/// Also those that were escaped several times, as "&amp;eacute;" is.
void decode_entities(Rewriter& text);

/// Takes out the targets of links and images. Markdown's other marks are never part of a word.
void strip_markdown(Rewriter& text);

/// Takes out the time and the sender of each message, and notices such as "<Media omitted>".
void strip_chat(Rewriter& text);

/// Gives the parts of a mail their own lines again, where an export has joined them into one.
void restore_mail_lines(Rewriter& text);

/// Leaves the subject and what the sender wrote, or else the least deeply quoted text.
void strip_mail(Rewriter& text);

/// Takes out web addresses, @handles and retweet marks.
void strip_links(Rewriter& text);

}  // namespace killick
