// How the parts of TokenStream read its runs back.
#pragma once

#include <numeric>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/in_order.h"
#include "text/token_stream.h"

namespace killick {

// Calls make(run, its expansion once adapted, worker) on all threads, and take(...) in order.
template <class Make, class Take>
void TokenStream::for_each_run(const std::function<Expansion(Expansion)>& adapt, Make make,
                               Take take) const {
  std::vector<std::string> buffers(workers_.size());
  std::size_t earlier_runs = 0;
  for (const Epoch& epoch : epochs_) {
    std::vector<std::uint32_t> kept;
    if (found_are_epochs_) {
      kept.resize(epoch.listed);
      std::iota(kept.begin(), kept.end(), 0);
    } else {
      for_each_packed(store_.get(epoch.words, buffers[0]),
                      [&](std::string_view word, double) { kept.push_back(words().find(word)); });
    }
    std::vector<Expansion> expansions;
    for (ByteReader reader(store_.get(epoch.expansions, buffers[0])); !reader.rest().empty();) {
      Expansion own{.words = reader.vector<std::uint32_t>(),
                    .starts = reader.vector<std::uint32_t>(),
                    .stored_pieces = epoch.pieces[expansions.size()]};
      for (auto& word : own.words) word = kept[word];
      own.find_only_words();
      expansions.push_back(adapt(std::move(own)));
    }
    const auto load_and_make = [&](std::size_t task, std::size_t worker) {
      ByteReader reader(store_.get(epoch.runs[task], buffers[worker]));
      const Expansion& expansion = expansions[reader.value<std::size_t>()];
      const Run run{.starts = reader.vector<std::size_t>(),
                    .pieces = reader.vector<std::uint32_t>(),
                    .number = earlier_runs + task};
      return make(run, expansion, worker);
    };
    in_order(workers_, epoch.runs.size(), load_and_make, take);
    earlier_runs += epoch.runs.size();
  }
}

}  // namespace killick
