// A host for killick/remote.h whose machines are lists in this process. It knows only bytes.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "killick/remote.h"

namespace killick::test {

class Cluster {
 public:
  Cluster(const Counts& counts, std::size_t machines) : blocks(machines) {
    struct Group {
      std::string document;
      std::int64_t size = 0;
    };
    std::map<std::uint64_t, Group> groups;
    Slices summary;
    for (std::size_t machine = 0; machine < machines; ++machine) {
      SummaryTask task(counts.vocabulary_size());
      for (std::size_t d = machine; d < counts.documents(); d += machines) {
        Group& group = groups[counts.fingerprint(d)];
        group.document = pack_document(counts, d);
        ++group.size;
        task.add(std::vector<std::string_view>{group.document});
      }
      add(task.sums(), summary);
    }

    const std::string request = packing_request(counts.vocabulary_size(), summary);
    Slices packing_sums;
    for (std::size_t machine = 0; machine < machines; ++machine) {
      std::vector<std::string_view> documents;
      std::vector<std::int64_t> sizes;
      for (const auto& [fingerprint, group] : groups) {
        if (fingerprint % machines != machine) continue;
        documents.emplace_back(group.document);
        sizes.push_back(group.size);
      }
      PackingTask task(request);
      blocks[machine] = task.add(documents, sizes);
      add(task.sums(), packing_sums);
    }
    corpus = prepare_remote(request, packing_sums);
  }

  /// An Exchange.
  Slices operator()(const std::string& request, const std::vector<std::size_t>& folds) const {
    Slices total;
    for (const auto& held : blocks) {
      PassTask task(request);
      for (const PackedBlock& block : held) {
        if (std::ranges::count(folds, block.fold) > 0) task.add(block.fold, block.bytes);
      }
      add(task.sums(), total);
    }
    return total;
  }

  RemoteCorpus corpus;
  std::vector<std::vector<PackedBlock>> blocks;  // For each machine.

 private:
  static void add(const Slices& sums, Slices& total) {
    for (std::size_t i = 0; i < sums.size(); ++i) {
      if (i < total.size()) {
        total[i] = add_slices(total[i], sums[i]);
      } else {
        total.push_back(sums[i]);
      }
    }
  }
};

}  // namespace killick::test
