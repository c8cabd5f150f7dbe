// The steps of a fit, one by one, for a cluster whose machines each hold some of the documents.
#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>

#include <numeric>

#include "arrays.h"
#include "base/bytes.h"
#include "callbacks.h"
#include "killick/killick.h"
#include "learn/fitting.h"
#include "parts.h"
#include "passes/messages.h"
#include "passes/shard_runner.h"

namespace killick::python {
namespace {

constexpr std::size_t kBlockEntries = 1U << 17U;

nb::bytes to_bytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

void bind_preparation(nb::module_& m) {
  m.def("reader_of", [](const StoredCorpus& corpus) {
    Matrix even(corpus.vocabulary.size(), 1);
    for (std::size_t w = 0; w < even.rows(); ++w) even(w, 0) = 1;
    Model model = Model::from_topics(std::move(even), corpus.vocabulary);
    model.text = corpus.settings;
    return model;
  });
  m.def("fingerprints", [](const TextCorpus& corpus) {
    std::vector<std::uint64_t> prints(corpus.counts.documents());
    for (std::size_t d = 0; d < prints.size(); ++d) prints[d] = corpus.counts.fingerprint(d);
    return to_numpy(std::move(prints));
  });
  nb::class_<Census>(m, "Census")
      .def(nb::init<std::size_t>())
      .def("add", [](Census& self, const TextCorpus& more) { self.add(more.counts); })
      .def_rw("documents", &Census::documents)
      .def_rw("tokens", &Census::tokens)
      .def_rw("holders", &Census::holders)
      .def_rw("used", &Census::used);
  nb::class_<Preparation>(m, "Preparation")
      .def(nb::init<const Census&>())
      .def("make_blocks",
           [](Preparation& self, const Census& census, const TextCorpus& distinct,
              const Vector<std::int64_t>& alike) {
             nb::list blocks;
             BlockMaker maker(self, kBlockEntries, [&](std::size_t fold, const std::string& block) {
               blocks.append(nb::make_tuple(fold, to_bytes(block)));
             });
             const Counts& counts = distinct.counts;
             for (std::size_t d = 0; d < counts.documents(); ++d) {
               maker.add(counts, d, counts.fingerprint(d),
                         census.times_counted(counts, d, alike(d)));
             }
             maker.finish();
             return blocks;
           })
      .def_prop_ro("words", [](const Preparation& self) { return self.columns.size(); })
      .def("giant_length", &Preparation::giant_length)
      .def_rw("counted", &Preparation::counted)
      .def_rw("too_short", &Preparation::too_short)
      .def_rw("documents_of_length", &Preparation::documents_of_length);
}

// One machine's part of one pass.
class PassTask {
 public:
  PassTask(const nb::bytes& request, std::size_t words, double giant_length)
      : request_(parse_request({request.c_str(), request.size()})),
        words_(words),
        giant_length_(giant_length) {
    std::visit([&](const auto& typed) { result_ = zeros_for(typed, words); }, request_);
  }

  void add(std::size_t fold, const nb::bytes& block) {
    Shard shard{.blocks = {Storage::kUnlimited, {}},
                .fold_of_block = {static_cast<std::uint8_t>(fold)},
                .folds_of_word = std::vector<std::uint8_t>(words_),
                .block_entries = kBlockEntries,
                .giant_length = giant_length_};
    shard.blocks.add({block.c_str(), block.size()});
    std::visit(
        [&](const auto& typed) {
          ShardRunner(shard, alone_).run(typed, get<decltype(result_type(typed))>(result_));
        },
        request_);
    FoldPart part{.counts = Counts(words_), .lengths = {}, .keys = {}};
    part.unpack({block.c_str(), block.size()});
    identities_.at(fold) = std::reduce(part.keys.begin(), part.keys.end(), identities_.at(fold));
  }

  [[nodiscard]] nb::tuple result() {
    const ResultParts parts = std::visit([](auto& typed) { return parts_of(typed); }, result_);
    std::vector<std::int64_t> sums;
    for (const auto part : parts.sums) {
      for (const FixedSum sum : part) sums.push_back(sum.steps);
    }
    std::string by_word;
    if (parts.by_word != nullptr) append_rows(by_word, *parts.by_word);
    return nb::make_tuple(to_bytes(by_word), to_numpy(sums), to_numpy(identities_));
  }

 private:
  AnyRequest request_;
  std::size_t words_;
  double giant_length_;
  std::variant<TotalsResult, CooccurrenceResult, ExpectationResult, CompletionResult> result_;
  std::vector<std::uint64_t> identities_ = std::vector<std::uint64_t>(kFolds);  // What it saw.
  Workers alone_{1};
};

// Hands each request to run(bytes, folds), which answers with the sums of every PassTask, or None.
class CallingRunner : public PassRunner {
 public:
  CallingRunner(nb::handle run, std::size_t words) : run_(run), words_(words) {}

  [[nodiscard]] std::size_t vocabulary_size() const override { return words_; }

  void run(const TotalsRequest& request, TotalsResult& result) override { call(request, result); }
  void run(const CooccurrenceRequest& request, CooccurrenceResult& result) override {
    call(request, result);
  }
  void run(const ExpectationRequest& request, ExpectationResult& result) override {
    call(request, result);
  }
  void run(const CompletionRequest& request, CompletionResult& result) override {
    call(request, result);
  }

 private:
  template <class Request, class Result>
  void call(const Request& request, Result& result) {
    const nb::gil_scoped_acquire gil;
    const nb::object answer = run_(to_bytes(serialise(request)), request.folds);
    shape_result(request, words_, result);
    if (answer.is_none()) return;
    const auto [by_word, sums] = nb::cast<std::pair<nb::bytes, Vector<std::int64_t>>>(answer);
    Result own = zeros_for(request, words_);
    const ResultParts parts = parts_of(own);
    if (parts.by_word != nullptr) {
      *parts.by_word = ByteReader({by_word.c_str(), by_word.size()})
                           .table<std::uint32_t>(words_, parts.by_word->columns());
    }
    std::size_t next = 0;
    for (const auto part : parts.sums) {
      for (FixedSum& sum : part) sum.steps = sums(next++);
    }
    parts_of(result).add(parts);
  }

  nb::handle run_;
  std::size_t words_;
};

}  // namespace

void bind_cluster(nb::module_& m) {
  bind_preparation(m);
  m.attr("FOLDS") = kFolds;
  nb::class_<PassTask>(m, "PassTask")
      .def(nb::init<const nb::bytes&, std::size_t, double>())
      .def("add", &PassTask::add)
      .def("result", &PassTask::result);
  m.def(
      "fit_by_passes",
      [](const nb::callable& run, const Preparation& preparation, const StoredCorpus& words,
         const FitOptions& options, Workers& workers) {
        options.check(preparation.all_columns);
        CallingRunner runner(run, preparation.columns.size());
        Model model = fit_prepared(runner, preparation, words.vocabulary, options, workers);
        model.text = words.settings;
        return model;
      },
      Release());
}

}  // namespace killick::python
