// The steps of `fit` in meaning.h, for a host whose documents are spread over a cluster (remote.h).
// The model has the same bytes as a local fit gives.
//
//  1. Give each document that is not blank its `embedded_key`. Of those with one identity, keep the
//     one with the lowest preference. For text, leave out the near copies (near_copies.h).
//  2. Bring the embedded ones with the lowest identities to the driver, in that order and up to
//     `landmark_sample_size`, and make a JointFit. Without landmarks, fit the words alone.
//  3. Send its landmarks to the tasks, which take `joint_counts` of the documents that were kept.
//  4. Fit those counts with its `words` and `options`, and give the result to `separate`.
//  5. For text, calibrate that model, as after `fit_remote`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "killick/landmarks.h"
#include "killick/meaning.h"

namespace killick {

/// Documents with the same words have one identity, since an encoder may give one text slightly
/// different embeddings. Only those of a word or two are told apart by their embeddings.
struct EmbeddedKey {
  std::int64_t identity;
  std::int64_t preference;  // A hash, which is negative if and only if there is an embedding.
};

/// For the documents of some counts, whose embeddings are the rows from `begin` on.
std::vector<EmbeddedKey> embedded_keys(const Counts& counts, const Embeddings& embeddings,
                                       std::size_t begin = 0);

/// For a corpus of so many documents, blank ones too, with so many entries in its counts.
std::size_t landmark_sample_size(std::size_t dimensions, std::size_t documents,
                                 std::size_t entries);

/// Each document's words and then its extra words. Without `rows`, the embeddings are just those
/// of these documents.
Counts joint_counts(const Landmarks& landmarks, const Counts& counts, const Embeddings& embeddings,
                    Workers& workers, std::span<const std::size_t> rows = {});

/// The documents that the joint counts leave out.
struct LeftOut {
  std::size_t blank = 0;
  std::size_t copies = 0;
  std::size_t near_copies = 0;
};

class JointFit {
 public:
  /// `words` has the vocabulary and how it was made, needs no documents, and must outlive this.
  /// `embedded_share` is the part of the kept documents that have an embedding. Without
  /// `rows_of_sample`, the embeddings are just the sample's.
  JointFit(const StoredCorpus& words, const Counts& sample, const Embeddings& embeddings,
           double embedded_share, const FitOptions& options, Workers& workers,
           const std::vector<DescribedTheme>& described = {},
           std::span<const std::size_t> rows_of_sample = {});

  [[nodiscard]] const std::optional<Landmarks>& landmarks() const { return landmarks_; }
  /// If there are no landmarks: the warning for a model of words alone.
  [[nodiscard]] const std::string& warning() const { return warning_; }

  /// A corpus with the words and the extra words, and no documents.
  [[nodiscard]] StoredCorpus words() const;
  [[nodiscard]] const FitOptions& options() const { return joint_options_; }

  [[nodiscard]] Model separate(const Model& joint, const LeftOut& left_out,
                               const PhraseSample& phrases, Workers& workers) const;

 private:
  const StoredCorpus& words_;
  FitOptions asked_;
  FitOptions joint_options_;
  std::optional<Landmarks> landmarks_;
  std::string warning_;
};

}  // namespace killick
