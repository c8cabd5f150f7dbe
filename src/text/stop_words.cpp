#include "base/lines.h"
#include "killick/language.h"

namespace killick {

// No word here can name a subject. Published lists often hold such words as bill, interest or
// state.
std::vector<std::string> english_stop_words() {
  Fields listed(
      // Determiners and quantifiers.
      "an the this that these those each every either neither some any no all both few fewer many "
      "much more most less least several such other others another enough own same one ones "
      // Pronouns.
      "me my myself we us our ours ourselves you your yours yourself yourselves he him his himself "
      "she her hers herself it its itself they them their theirs themselves who whom whose which "
      "what whoever whichever whatever someone somebody something anyone anybody anything everyone "
      "everybody everything nobody nothing none "
      // Prepositions.
      "about above across after against along amid among amongst around as at before behind below "
      "beneath beside besides between beyond by despite down during except for from in into near "
      "of off on onto out over per since through throughout till to toward towards under unless "
      "unlike until unto up upon via with within without "
      // Conjunctions and linking adverbs.
      "and or nor but so yet if than then because although though while whilst whereas whether "
      "when whenever where wherever why how however therefore thus hence moreover furthermore "
      "nevertheless otherwise instead indeed also else hereby herein thereby therein thereof "
      "whereby etc e.g i.e "
      // Auxiliaries and light verbs.
      "am is are was were be been being have has had having do does did doing done can cannot "
      "could may might must shall should will would ought get gets got getting let "
      // Contractions; a final 's is removed before this list applies.
      "i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he'd he'll she'd she'll "
      "it'd it'll they're they've they'd they'll ain't isn't aren't wasn't weren't haven't hasn't "
      "hadn't don't doesn't didn't can't couldn't mustn't shan't shouldn't won't wouldn't "
      "could've should've would've "
      // Adverbs of degree, time and place.
      "not only just even very too quite rather really almost already always never ever often "
      "sometimes again once still now here there somewhere anywhere everywhere nowhere perhaps "
      "maybe yes "
      // What is left of a link.
      "http https");
  std::vector<std::string> words;
  while (!listed.empty()) words.emplace_back(listed.take());
  return words;
}

}  // namespace killick
