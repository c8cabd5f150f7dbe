// Labels each line of a file with a theme of a saved model, as Python's `model.label` does. It
// prints the status, theme, share, second theme and evidence of each, with tabs between them.
//
// The model file holds all that decides the labels. A model that needs a language library, such as
// a stemmer, is refused, because this program lends the Vectorizer none.
#include <killick/killick.h>

#include <cstdint>
#include <exception>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <limits>
#include <string>
#include <vector>

namespace {

constexpr std::size_t kLinesAtOnce = 10'000;

std::vector<std::string> next_lines(std::istream& file) {
  std::vector<std::string> lines;
  for (std::string line; lines.size() < kLinesAtOnce && std::getline(file, line);) {
    lines.push_back(line);
  }
  return lines;
}

std::string name_of(const killick::Model& model, std::int64_t id) {
  if (id == killick::Label::kNone) return "";
  return model.records[model.position_of(id)].name;
}

void print(const killick::Model& model, const killick::Label& label) {
  std::cout << killick::status_name(label.status) << '\t' << name_of(model, label.theme) << '\t'
            << label.share << '\t' << name_of(model, label.second);
  for (const auto word : label.evidence) std::cout << '\t' << model.word(word);
  std::cout << '\n';
}

void run(const std::string& model_path, const std::string& text_path) {
  const auto model = killick::Model::load(model_path);
  const killick::Vectorizer vectorizer(model.vocabulary, model.text);
  std::ifstream file(text_path);
  if (!file) throw killick::Error("cannot read " + text_path);

  killick::Workers workers;
  killick::TextCounter counter(workers);
  std::cout << std::setprecision(std::numeric_limits<double>::max_digits10);
  for (auto lines = next_lines(file); !lines.empty(); lines = next_lines(file)) {
    counter.add(lines);
    for (const auto& label : killick::label(model, counter.count_known(vectorizer), {}, workers)) {
      print(model, label);
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw killick::Error("usage: label_lines MODEL TEXT");
  run(argv[1], argv[2]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
