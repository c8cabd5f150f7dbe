#include "killick/recorded_options.h"

#include <array>
#include <charconv>
#include <locale>
#include <sstream>
#include <string>

#include "killick/error.h"
#include "learn/refine/spare_topic.h"

namespace killick {
namespace {

// The fewest digits that read back as the same number.
std::string shortest_text(double number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

template <class Value>
void read_setting(const Model& model, const std::string& name, Value& value) {
  const auto found = model.settings.find(name);
  if (found == model.settings.end()) return;
  std::istringstream text(found->second);
  text.imbue(std::locale::classic());
  if (!(text >> std::boolalpha >> value)) throw Error("the model's " + name + " cannot be read");
}

}  // namespace

void record_options(const FitOptions& options, Model& model) {
  model.settings["refine"] = options.refine ? "true" : "false";
  model.settings["recovery"] = options.recovery == Recovery::kSimplex ? "simplex" : "algebraic";
  model.settings["tolerance"] = shortest_text(options.tolerance);
  model.settings["max_passes"] = std::to_string(options.max_passes);
  if (options.folds_per_round > 1) {
    model.settings["folds_per_round"] = std::to_string(options.folds_per_round);
  }
}

FitOptions recorded_options(const Model& model) {
  FitOptions options;
  options.topics = model.records.size() + model.merged_into.size();
  if (has_spare_topic(model)) --options.topics;
  read_setting(model, "refine", options.refine);
  read_setting(model, "tolerance", options.tolerance);
  read_setting(model, "max_passes", options.max_passes);
  read_setting(model, "folds_per_round", options.folds_per_round);
  std::string recovery;
  read_setting(model, "recovery", recovery);
  if (recovery == "algebraic") options.recovery = Recovery::kAlgebraic;

  for (const Topic& topic : model.themes()) {
    Theme& theme = options.themes.emplace_back();
    theme.name = topic.name;
    for (const std::size_t row : topic.seeds) theme.words.push_back(model.word(row));
  }
  return options;
}

}  // namespace killick
