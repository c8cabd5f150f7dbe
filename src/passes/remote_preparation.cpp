// The first two steps of killick/remote.h. Together they do what prepare() does on one machine.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/bytes.h"
#include "corpus/preparation.h"
#include "killick/error.h"
#include "killick/remote.h"
#include "passes/slices.h"
#include "text/passages.h"

namespace killick {
namespace {

// A block is one row for the host, which pays far more for a row than a local thread does.
constexpr std::size_t kBlockEntries = 1U << 17U;

// Tokens are counted only to enforce a limit that is lower than this, and a million tasks' counts
// of this size still add up within 64 bits.
constexpr double kMostTokensReported = 1e13;

// A packing request is the number of columns, and then the sums of the summary tasks, if any.
CorpusSummary summary_in(std::string_view request) {
  ByteReader reader(request);
  const auto columns = reader.value<std::uint64_t>();
  CorpusSummary summary(columns);
  if (reader.rest().empty()) return summary;
  summary.documents = reader.value<std::uint64_t>();
  summary.tokens = static_cast<double>(reader.value<std::uint64_t>());
  summary.document_frequencies = reader.values<std::uint64_t>(columns);
  for (std::uint8_t& used : summary.used) used = reader.value<std::uint32_t>() > 0 ? 1 : 0;
  return summary;
}

}  // namespace

std::string pack_document(const Counts& counts, std::size_t row) {
  std::string bytes;
  counts.pack(row, row + 1, bytes);
  return bytes;
}

Counts unpack_documents(std::span<const std::string_view> documents, std::size_t columns) {
  Counts all(columns);
  Counts one(columns);
  for (const std::string_view document : documents) {
    one.unpack(document);
    all.append(one);
  }
  return all;
}

struct SummaryTask::State {
  CorpusSummary summary;
};

SummaryTask::SummaryTask(std::size_t columns)
    : state_(std::make_unique<State>(State{.summary = CorpusSummary(columns)})) {}

SummaryTask::~SummaryTask() = default;

void SummaryTask::add(std::span<const std::string_view> documents) {
  state_->summary.add(unpack_documents(documents, state_->summary.used.size()));
}

Slices SummaryTask::sums() const {
  const CorpusSummary& summary = state_->summary;
  std::string counts;
  append_value<std::uint64_t>(counts, summary.documents);
  append_value<std::uint64_t>(counts, std::llround(std::min(summary.tokens, kMostTokensReported)));
  append_values(counts, std::span(summary.document_frequencies));
  std::string used;
  for (const std::uint8_t flag : summary.used) append_value<std::uint32_t>(used, flag);
  Slices slices;
  append_slices(SliceKind::kSums64, counts, slices);
  append_slices(SliceKind::kSums32, used, slices);
  return slices;
}

std::string packing_request(std::size_t columns, const Slices& summary) {
  std::string request;
  append_value<std::uint64_t>(request, columns);
  request += join(summary);
  // A fault in the input is best reported here, and not by every task.
  begin_preparation(summary_in(request));
  return request;
}

struct PackingTask::State {
  CorpusSummary summary;
  Preparation preparation;
  CountedDocuments counted;
};

PackingTask::PackingTask(std::string_view request) {
  CorpusSummary summary = summary_in(request);
  Preparation preparation = begin_preparation(summary);
  state_ = std::make_unique<State>(
      State{.summary = std::move(summary), .preparation = std::move(preparation), .counted = {}});
}

PackingTask::~PackingTask() = default;

std::vector<PackedBlock> PackingTask::add(std::span<const std::string_view> documents,
                                          std::span<const std::int64_t> group_sizes,
                                          std::span<const std::uint8_t> near_copies) {
  if (documents.size() != group_sizes.size()) throw Error("each document needs its group's size");
  if (!near_copies.empty() && near_copies.size() != documents.size()) {
    throw Error("say of each document whether it is a near copy, or of none");
  }
  const Counts counts = unpack_documents(documents, state_->preparation.all_columns);
  std::vector<PackedBlock> blocks;
  const auto keep = [&](std::size_t fold, std::string block) {
    blocks.push_back({.fold = fold, .bytes = std::move(block)});
  };
  BlockMaker maker(state_->preparation, kBlockEntries, state_->counted, keep);
  for (std::size_t d = 0; d < counts.documents(); ++d) {
    const std::size_t times = state_->summary.times_counted(counts, d, group_sizes[d]);
    if (!near_copies.empty() && near_copies[d] != 0) {
      state_->counted.near_copies += times;
    } else {
      maker.add(counts, d, counts.fingerprint(d), times);
    }
  }
  maker.finish();
  return blocks;
}

Slices PackingTask::sums() const {
  const CountedDocuments& counted = state_->counted;
  std::string sums;
  append_value(sums, counted.documents);
  append_value(sums, counted.too_short);
  append_value(sums, counted.near_copies);
  append_value(sums, counted.fold_identities);
  Slices slices;
  append_slices(SliceKind::kSums64, sums, slices);
  slices.push_back(histogram_slice(counted.of_length));
  return slices;
}

RemoteCorpus prepare_remote(std::string_view packing_request, const Slices& packing_sums) {
  const std::string sums = join(packing_sums);
  ByteReader reader(sums);
  CountedDocuments counted;
  counted.documents = reader.value<std::uint64_t>();
  counted.too_short = reader.value<std::uint64_t>();
  counted.near_copies = reader.value<std::uint64_t>();
  for (std::uint64_t& identity : counted.fold_identities) identity = reader.value<std::uint64_t>();
  add_pairs(reader.rest(), counted.of_length);

  RemoteCorpus corpus{begin_preparation(summary_in(packing_request)), counted.fold_identities,
                      counted.of_length};
  finish_preparation(counted, corpus);
  return corpus;
}

bool choose_passages(const RemoteCorpus& documents, StoredCorpus& words) {
  Analyzer& analyzer = words.analyzer;
  analyzer.passages = may_be_cut(analyzer) ? Passages::for_lengths(documents.lengths) : Passages();
  return analyzer.passages.used();
}

}  // namespace killick
