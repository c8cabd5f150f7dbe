// Learns topics from a file with one document a line, saves the model, opens it again and prints
// each document's proportions.
#include <killick/killick.h>

#include <exception>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

namespace {

std::vector<std::string> read_lines(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw killick::Error("cannot read " + path);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

void run(const std::string& text_path, std::size_t topics, const std::string& model_path) {
  const auto lines = read_lines(text_path);
  killick::Workers workers;
  killick::TextCounter counter(workers);
  counter.add(lines);
  killick::fit(counter.count(), {.topics = topics}, workers).save(model_path);

  // A service would start here.
  const auto model = killick::Model::load(model_path);
  for (std::size_t j = 0; j < model.topic_count(); ++j) {
    std::cerr << "topic " << model.ids[j] << ": " << model.names[j] << '\n';
  }
  counter.add(lines);
  const auto result =
      killick::infer(model, counter.count_known(model.vocabulary, model.text), workers);
  for (std::size_t d = 0; d < lines.size(); ++d) {
    std::cout << killick::status_name(result.status[d]);
    for (const double share : result.proportions.row(d)) std::cout << ' ' << share;
    std::cout << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) throw killick::Error("usage: lines_to_topics TEXT K MODEL");
  run(argv[1], std::stoul(argv[2]), argv[3]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
