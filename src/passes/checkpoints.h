// Lets a fit that was killed go on from its last finished pass.
//
// Learning is deterministic, so a second run asks for the same passes. Those before refinement have
// small results, which are kept under a hash of the request and replayed. Refinement keeps its own
// state after each pass. A file is found only by the very same documents and work, and one that
// fails its checksum is passed over, so nothing here can change a model.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <set>
#include <span>
#include <vector>

#include "killick/fit.h"
#include "killick/passes.h"

namespace killick {

/// The objects that a checkpoint saves or restores. It points to their bytes and copies nothing.
class CheckpointState {
 public:
  template <class T>
  void add(T* values, std::size_t count = 1) {
    parts_.emplace_back(reinterpret_cast<char*>(values), count * sizeof(T));
  }
  template <class T>
  void add(std::vector<T>& values) {
    add(values.data(), values.size());
  }
  template <class T>
  void add(Table<T>& table) {
    add(table.data(), table.rows() * table.stride());
  }

  [[nodiscard]] const std::vector<std::span<char>>& parts() const { return parts_; }

 private:
  std::vector<std::span<char>> parts_;
};

std::uint64_t hash_of(const Matrix& table, std::uint64_t seed);

/// Wraps any runner.
class Checkpoints : public PassRunner {
 public:
  /// `identity` is the corpus's. Without a folder in the options, it only hands passes on.
  Checkpoints(PassRunner& corpus, std::uint64_t identity, const FitOptions& options,
              Workers& workers);

  [[nodiscard]] std::size_t vocabulary_size() const override { return corpus_.vocabulary_size(); }
  void run(const TotalsRequest& request, TotalsResult& result) override;
  void run(const CooccurrenceRequest& request, CooccurrenceResult& result) override;
  void run(const ExpectationRequest& request, ExpectationResult& result) override;
  void run(const CompletionRequest& request, CompletionResult& result) override;
  Checkpoints* checkpoints() override { return folder_.empty() ? nullptr : this; }

  /// Returns false, and changes nothing, unless a sound file has that key and size.
  bool restore(std::uint64_t key, const CheckpointState& state);

  /// Saves, unless that would cost much beside the work that it protects.
  void offer(std::uint64_t key, const CheckpointState& state);

  /// Removes this run's checkpoints, unless the options keep them.
  void clear() const;

 private:
  using Clock = std::chrono::steady_clock;

  template <class Request, class Result>
  void replay_or_run(const Request& request, Result& result);
  [[nodiscard]] std::filesystem::path path_of(std::uint64_t key) const;

  PassRunner& corpus_;
  Workers& workers_;
  std::filesystem::path folder_;
  bool every_pass_;
  bool keep_;
  std::uint64_t identity_;
  std::set<std::uint64_t> used_;  // By this run, which may ask for one pass twice.
  Clock::time_point started_ = Clock::now();
  Clock::time_point last_saved_ = started_;
};

}  // namespace killick
