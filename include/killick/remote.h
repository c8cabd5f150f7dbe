// Fits a model to documents that are spread over a cluster. The host, such as Spark, moves bytes
// that it need not understand, and the model has the same bytes as a local fit gives.
//
// In each step, the host runs one *task* on each part of the documents and adds up the tasks' sums.
//
//  1. Pack each document with pack_document, and run a SummaryTask on each part.
//  2. On the driver, turn those sums into a packing_request. Group the documents by their
//     Counts::fingerprint, run a PackingTask on the groups, and keep the blocks that it makes. For
//     text, first find the groups that are near copies of a leader, as near_copies.h describes.
//  3. On the driver, call prepare_remote and then fit_remote. For each pass, that calls the host's
//     Exchange, which runs a PassTask on the blocks of some folds.
//  4. For text, bring the documents with the lowest sample_key to the driver, and call calibrate
//     (calibration.h).
//
// For text, call choose_passages after prepare_remote. If it says so, take the three steps again
// with the rows of TextCounter::count_passages, and end with suit_whole_documents.
//
// The bytes are for machines that run the same release; they are no storage format.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "killick/counts.h"
#include "killick/fit.h"
#include "killick/passes.h"
#include "killick/preparation.h"

namespace killick {

/// A task's sums, cut into slices of about a megabyte so that many machines can share the adding.
/// No slices at all stand for zero.
using Slices = std::vector<std::string>;

/// Adds the slices that have the same position in the sums of two tasks of one step. The order in
/// which slices are added has no effect.
std::string add_slices(std::string_view first, std::string_view second);

std::string pack_document(const Counts& counts, std::size_t row);
Counts unpack_documents(std::span<const std::string_view> documents, std::size_t columns);

/// Step 1: counts the documents, and those that use each column.
class SummaryTask {
 public:
  explicit SummaryTask(std::size_t columns);
  ~SummaryTask();

  void add(std::span<const std::string_view> documents);
  [[nodiscard]] Slices sums() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Throws Error if there is nothing to learn from.
std::string packing_request(std::size_t columns, const Slices& summary);

struct PackedBlock {
  std::size_t fold = 0;
  std::string bytes;
};

/// Step 2: drops duplicates, and deals the documents to blocks of one fold each.
class PackingTask {
 public:
  explicit PackingTask(std::string_view request);
  ~PackingTask();

  /// Takes one document of each group, the group's size, and if near copies are merged, whether
  /// it is one.
  std::vector<PackedBlock> add(std::span<const std::string_view> documents,
                               std::span<const std::int64_t> group_sizes,
                               std::span<const std::uint8_t> near_copies = {});
  [[nodiscard]] Slices sums() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// What the driver knows of the documents.
struct RemoteCorpus : Preparation {
  /// A hash of each fold's documents, by which every pass is checked to have seen just those.
  std::array<std::uint64_t, kFolds> fold_identities{};
  DocumentLengths lengths;
};

RemoteCorpus prepare_remote(std::string_view packing_request, const Slices& packing_sums);

/// Decides whether the long documents are cut (passages.h), and records it in the words' analyzer.
bool choose_passages(const RemoteCorpus& documents, StoredCorpus& words);

/// Step 3: one part of one pass, on one thread.
class PassTask {
 public:
  explicit PassTask(std::string_view request);
  ~PassTask();

  void add(std::size_t fold, std::string block);
  [[nodiscard]] Slices sums() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Gives each block of the folds to one PassTask, and returns the total of the tasks' sums.
using Exchange =
    std::function<Slices(const std::string& request, const std::vector<std::size_t>& folds)>;

/// A pass throws Error if the exchange missed a block, took one twice or saw other documents.
std::unique_ptr<PassRunner> make_remote_runner(const RemoteCorpus& corpus, Exchange exchange);

/// `words` has the vocabulary and how it was made, and needs no documents.
Model fit_remote(const RemoteCorpus& corpus, Exchange exchange, const StoredCorpus& words,
                 const FitOptions& options, Workers& workers);

/// Gives a model that was fitted to passages the prior and the numbers of the whole documents.
void suit_whole_documents(const RemoteCorpus& documents, Exchange exchange, Model& model);

/// For a host's tests: what its exchange must return for a request, by the reference runner over
/// the same documents.
Slices reference_sums(const PreparedCorpus& corpus, std::string_view request);

}  // namespace killick
