#include "text/cleaner.h"

#include "killick/cleaning.h"

namespace killick {

void clean(Rewriter& text, [[maybe_unused]] const Cleaning& cleaning) { text.finish_step(); }

CleanedText clean_text(std::string_view text, const Cleaning& cleaning) {
  CleanedText cleaned;
  Rewriter rewriter;
  rewriter.start(text, &cleaned.origins);
  clean(rewriter, cleaning);
  cleaned.text = rewriter.text();
  return cleaned;
}

}  // namespace killick
