#include "text/cleaner.h"

#include "killick/cleaning.h"
#include "text/broken_words.h"
#include "text/clean/steps.h"
#include "text/spelling_rules.h"

namespace killick {
namespace {

bool take_step(void (*step)(Rewriter&), Rewriter& text) {
  step(text);
  return text.finish_step();
}

}  // namespace

void clean(Rewriter& text, const Cleaning& cleaning) {
  if (cleaning.markup) {
    take_step(translate_bbcode, text);
    take_step(strip_html, text);
    // Tags may have been escaped themselves, as "&lt;br&gt;" is.
    if (take_step(decode_entities, text)) take_step(strip_html, text);
    take_step(strip_markdown, text);
  }
  if (cleaning.chat) take_step(strip_chat, text);
  if (cleaning.mail) {
    take_step(restore_mail_lines, text);
    take_step(strip_mail, text);
  }
  if (cleaning.links) take_step(strip_links, text);
  if (cleaning.spelling) take_step(join_hebrew_acronyms, text);
  if (cleaning.broken_words) take_step(join_broken_words, text);
}

CleanedText clean_text(std::string_view text, const Cleaning& cleaning) {
  CleanedText cleaned;
  Rewriter rewriter;
  rewriter.start(text, &cleaned.origins);
  clean(rewriter, cleaning);
  cleaned.text = rewriter.text();
  return cleaned;
}

}  // namespace killick
