// Both ends of a pass over a cluster (killick/remote.h).
//
// What is sent is the request, followed by what a task must know of the corpus. What comes back is
// the identity of each fold's documents that were seen, and then the numbers of the result.
#include <algorithm>
#include <numeric>
#include <utility>
#include <variant>

#include "base/bytes.h"
#include "corpus/blocks.h"
#include "killick/error.h"
#include "killick/remote.h"
#include "killick/runners.h"
#include "learn/whole_documents.h"
#include "passes/messages.h"
#include "passes/slices.h"

namespace killick {
namespace {

using FoldIdentities = std::array<std::uint64_t, kFolds>;

struct CorpusFacts {
  std::uint64_t words;
  double length_cap;
};

CorpusFacts facts_in(std::string_view request) {
  const std::size_t start = request.size() - std::min(request.size(), sizeof(CorpusFacts));
  return ByteReader(request.substr(start)).value<CorpusFacts>();
}

// The answer to one request, as it builds up.
class Answer {
 public:
  explicit Answer(std::string_view request)
      : request_(parse_request(request)), words_(facts_in(request).words) {
    std::visit([&](const auto& typed) { result_ = zeros_for(typed, words_); }, request_);
  }

  // The runner must be over those blocks.
  void add(PassRunner& runner, const BlockStore& store) {
    std::visit(
        [&](const auto& typed) {
          runner.run(typed, std::get<decltype(result_type(typed))>(result_));
          note_documents(store, typed.folds);
        },
        request_);
  }

  Slices slices() {
    if (!saw_a_block_) return {};
    const ResultParts parts = std::visit([](auto& typed) { return parts_of(typed); }, result_);
    std::string sums;
    append_value(sums, seen_);
    for (const auto part : parts.sums) append_values<FixedSum>(sums, part);
    Slices slices;
    append_slices(SliceKind::kSums64, sums, slices);
    if (parts.by_word != nullptr) {
      std::string rows;
      append_rows(rows, *parts.by_word);
      append_slices(SliceKind::kSums32, rows, slices);
    }
    return slices;
  }

 private:
  void note_documents(const BlockStore& store, FoldSet folds) {
    FoldBlock block(words_);
    std::string buffer;
    for (std::size_t number = 0; number < store.blocks.size(); ++number) {
      const std::size_t fold = store.fold_of_block[number];
      if (!has_fold(folds, fold)) continue;
      block.unpack(store.blocks.get(number, buffer));
      seen_[fold] = std::reduce(block.keys.begin(), block.keys.end(), seen_[fold]);
      saw_a_block_ = true;
    }
  }

  AnyRequest request_;
  std::size_t words_;
  std::variant<TotalsResult, CooccurrenceResult, ExpectationResult, CompletionResult> result_;
  FoldIdentities seen_{};
  bool saw_a_block_ = false;
};

void add_numbers(ByteReader& reader, const ResultParts& parts) {
  for (const auto part : parts.sums) {
    for (FixedSum& sum : part) sum.steps += reader.value<std::int64_t>();
  }
  if (parts.by_word == nullptr) return;
  for (std::size_t word = 0; word < parts.by_word->rows(); ++word) {
    for (std::uint32_t& sum : parts.by_word->row(word)) sum += reader.value<std::uint32_t>();
  }
}

class RemoteRunner : public PassRunner {
 public:
  RemoteRunner(const RemoteCorpus& corpus, Exchange exchange)
      : facts_{.words = corpus.columns.size(), .length_cap = corpus.length_cap},
        identities_(corpus.fold_identities),
        exchange_(std::move(exchange)) {}

  [[nodiscard]] std::size_t vocabulary_size() const override { return facts_.words; }

  void run(const TotalsRequest& request, TotalsResult& result) override { ask(request, result); }
  void run(const CooccurrenceRequest& request, CooccurrenceResult& result) override {
    ask(request, result);
  }
  void run(const ExpectationRequest& request, ExpectationResult& result) override {
    ask(request, result);
  }
  void run(const CompletionRequest& request, CompletionResult& result) override {
    ask(request, result);
  }

 private:
  template <class Request, class Result>
  void ask(const Request& request, Result& result) {
    shape_result(request, facts_.words, result);
    send(serialise(request), request.folds, parts_of(result));
  }

  void send(std::string request, FoldSet folds, const ResultParts& result) {
    append_value(request, facts_);
    std::vector<std::size_t> listed;
    FoldIdentities expected{};
    for (std::size_t fold = 0; fold < kFolds; ++fold) {
      if (!has_fold(folds, fold)) continue;
      listed.push_back(fold);
      expected[fold] = identities_[fold];
    }
    const std::string answer = join(exchange_(request, listed));
    ByteReader reader(answer);
    const FoldIdentities seen = answer.empty() ? FoldIdentities{} : reader.value<FoldIdentities>();
    if (seen != expected) {
      throw Error(
          "the documents changed when the cluster computed them again; write them to a table, or "
          "checkpoint them, and fit that");
    }
    if (!answer.empty()) add_numbers(reader, result);
  }

  CorpusFacts facts_;
  FoldIdentities identities_;
  Exchange exchange_;
};

}  // namespace

struct PassTask::State {
  explicit State(std::string_view request) : answer(request), facts(facts_in(request)) {}

  Answer answer;
  CorpusFacts facts;
  Workers one_thread{1};
};

PassTask::PassTask(std::string_view request) : state_(std::make_unique<State>(request)) {}

PassTask::~PassTask() = default;

void PassTask::add(std::size_t fold, std::string block) {
  if (fold >= kFolds) throw Error("there is no fold " + std::to_string(fold));
  // The last two fields only guide the sharing of work among threads.
  const auto store = std::make_shared<BlockStore>(
      BlockStore{.blocks = {Storage::kUnlimited, {}},
                 .fold_of_block = {static_cast<std::uint8_t>(fold)},
                 .folds_of_word = std::vector<std::uint8_t>(state_->facts.words, kAllFolds),
                 .block_entries = 0});
  store->blocks.add(std::move(block));
  PreparedCorpus part;
  part.length_cap = state_->facts.length_cap;
  part.blocks = store;
  state_->answer.add(*make_runner(part, state_->one_thread), *store);
}

Slices PassTask::sums() const { return state_->answer.slices(); }

std::unique_ptr<PassRunner> make_remote_runner(const RemoteCorpus& corpus, Exchange exchange) {
  return std::make_unique<RemoteRunner>(corpus, std::move(exchange));
}

Model fit_remote(const RemoteCorpus& corpus, Exchange exchange, const StoredCorpus& words,
                 const FitOptions& options, Workers& workers) {
  options.check(corpus.all_columns);
  RemoteRunner runner(corpus, std::move(exchange));
  Model model = fit_prepared(runner, corpus, words.vocabulary, options, workers);
  model.text = words.analyzer;
  return model;
}

void suit_whole_documents(const RemoteCorpus& documents, Exchange exchange, Model& model) {
  RemoteRunner runner(documents, std::move(exchange));
  suit_whole_documents(runner, documents, model);
}

Slices reference_sums(const PreparedCorpus& corpus, std::string_view request) {
  Answer answer(request);
  answer.add(*make_reference_runner(corpus), *corpus.blocks);
  return answer.slices();
}

}  // namespace killick
