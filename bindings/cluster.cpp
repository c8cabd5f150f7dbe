// The steps of a fit over a cluster (killick/remote.h), with Python's bytes for the library's.
#include <nanobind/nanobind.h>
#include <nanobind/stl/vector.h>

#include <string>
#include <string_view>
#include <vector>

#include "arrays.h"
#include "killick/error.h"
#include "killick/near_copies.h"
#include "killick/remote.h"
#include "parts.h"

namespace killick::python {
namespace {

using namespace nb::literals;
using BytesList = std::vector<nb::bytes>;

std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::bytes to_bytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

template <class String>
std::vector<String> from_list(const BytesList& list) {
  std::vector<String> strings;
  strings.reserve(list.size());
  for (const nb::bytes& bytes : list) strings.emplace_back(view_of(bytes));
  return strings;
}

BytesList to_list(const Slices& slices) {
  BytesList list;
  list.reserve(slices.size());
  for (const std::string& slice : slices) list.push_back(to_bytes(slice));
  return list;
}

template <class Task>
BytesList sums_of(const Task& task) {
  return to_list(task.sums());
}

Exchange exchange_of(nb::handle function) {
  return [function](const std::string& request, const std::vector<std::size_t>& folds) {
    const nb::gil_scoped_acquire gil;
    return from_list<std::string>(nb::cast<BytesList>(function(to_bytes(request), folds)));
  };
}

// The fingerprints, the bytes, the unknown tokens and the sample keys of the documents.
nb::tuple pack_documents(const TextCorpus& documents) {
  std::vector<std::int64_t> fingerprints;
  nb::list packed;
  std::vector<std::int64_t> unknown_tokens;
  std::vector<std::int64_t> keys;
  for (std::size_t d = 0; d < documents.counts.documents(); ++d) {
    fingerprints.push_back(static_cast<std::int64_t>(documents.counts.fingerprint(d)));
    packed.append(to_bytes(pack_document(documents.counts, d)));
    const std::size_t unknown = documents.unknown_tokens.empty() ? 0 : documents.unknown_tokens[d];
    unknown_tokens.push_back(static_cast<std::int64_t>(unknown));
    keys.push_back(sample_key(documents.counts, d, unknown));
  }
  return nb::make_tuple(to_numpy(std::move(fingerprints)), packed,
                        to_numpy(std::move(unknown_tokens)), to_numpy(std::move(keys)));
}

TextCorpus unpacked(const BytesList& documents, std::size_t columns) {
  TextCorpus corpus;
  corpus.counts = unpack_documents(from_list<std::string_view>(documents), columns);
  return corpus;
}

void calibrate_with_packed(Model& model, const BytesList& documents,
                           std::vector<UnknownTokens> unknown_tokens, Workers& workers) {
  TextCorpus sample = unpacked(documents, model.word_count());
  sample.unknown_tokens = std::move(unknown_tokens);
  const nb::gil_scoped_release release;
  calibrate(model, sample, workers);
}

// Pairs of a fold and a block.
nb::list make_blocks(PackingTask& task, const BytesList& documents,
                     const Vector<std::int64_t>& group_sizes,
                     const std::vector<std::uint8_t>& near_copies) {
  nb::list blocks;
  for (const PackedBlock& block : task.add(from_list<std::string_view>(documents),
                                           {group_sizes.data(), group_sizes.size()}, near_copies)) {
    blocks.append(nb::make_tuple(block.fold, to_bytes(block.bytes)));
  }
  return blocks;
}

// For each key of each document: the document's position, the key, and the document's rank.
nb::tuple keys_of(const BytesList& documents, std::size_t columns) {
  const Counts counts = unpack_documents(from_list<std::string_view>(documents), columns);
  std::vector<std::int64_t> rows;
  std::vector<std::int64_t> keys;
  std::vector<std::int64_t> ranks;
  for (std::size_t d = 0; d < counts.documents(); ++d) {
    const auto found = near_copy_keys(counts, d);
    if (!found) continue;
    for (const auto key : found->keys) keys.push_back(static_cast<std::int64_t>(key));
    rows.resize(keys.size(), static_cast<std::int64_t>(d));
    ranks.resize(keys.size(), static_cast<std::int64_t>(found->rank));
  }
  return nb::make_tuple(to_numpy(std::move(rows)), to_numpy(std::move(keys)),
                        to_numpy(std::move(ranks)));
}

std::vector<bool> compare_with_leaders(const BytesList& documents, const BytesList& leaders,
                                       std::size_t columns) {
  if (documents.size() != leaders.size()) throw Error("each document needs a leader");
  const Counts own = unpack_documents(from_list<std::string_view>(documents), columns);
  const Counts leading = unpack_documents(from_list<std::string_view>(leaders), columns);
  std::vector<bool> answers(documents.size());
  for (std::size_t d = 0; d < answers.size(); ++d) answers[d] = are_near_copies(own, d, leading, d);
  return answers;
}

void bind_tasks(nb::module_& m) {
  m.def("merges_near_copies", merges_near_copies, "analyzer"_a);
  m.def("near_copy_keys", keys_of, "documents"_a, "columns"_a);
  m.def("are_near_copies", compare_with_leaders, "documents"_a, "leaders"_a, "columns"_a);
  m.def("pack_documents", pack_documents, "documents"_a);
  m.def("unpack_documents", unpacked, "documents"_a, "columns"_a);
  m.def(
      "add_slices",
      [](const nb::bytes& first, const nb::bytes& second) {
        return to_bytes(add_slices(view_of(first), view_of(second)));
      },
      "first"_a, "second"_a);
  nb::class_<SummaryTask>(m, "SummaryTask")
      .def(nb::init<std::size_t>(), "columns"_a)
      .def(
          "add",
          [](SummaryTask& self, const BytesList& documents) {
            self.add(from_list<std::string_view>(documents));
          },
          "documents"_a)
      .def("sums", sums_of<SummaryTask>);
  nb::class_<PackingTask>(m, "PackingTask")
      .def(
          "__init__",
          [](PackingTask* self, const nb::bytes& request) {
            new (self) PackingTask(view_of(request));
          },
          "request"_a)
      .def("add", make_blocks, "documents"_a, "group_sizes"_a,
           "near_copies"_a = std::vector<std::uint8_t>())
      .def("sums", sums_of<PackingTask>);
  nb::class_<PassTask>(m, "PassTask")
      .def(
          "__init__",
          [](PassTask* self, const nb::bytes& request) { new (self) PassTask(view_of(request)); },
          "request"_a)
      .def(
          "add",
          [](PassTask& self, std::size_t fold, const nb::bytes& block) {
            self.add(fold, std::string(view_of(block)));
          },
          "fold"_a, "block"_a)
      .def("sums", sums_of<PassTask>);
}

void bind_driver(nb::module_& m) {
  m.def(
      "packing_request",
      [](std::size_t columns, const BytesList& summary) {
        return to_bytes(packing_request(columns, from_list<std::string>(summary)));
      },
      "columns"_a, "summary"_a);
  nb::class_<RemoteCorpus>(m, "RemoteCorpus")
      .def(
          "__init__",
          [](RemoteCorpus* self, const nb::bytes& request, const BytesList& sums) {
            new (self) RemoteCorpus(prepare_remote(view_of(request), from_list<std::string>(sums)));
          },
          "packing_request"_a, "packing_sums"_a);
  m.def(
      "fit_remote",
      [](const RemoteCorpus& corpus, const nb::callable& exchange, const StoredCorpus& words,
         const FitOptions& options, Workers& workers) {
        return fit_remote(corpus, exchange_of(exchange), words, options, workers);
      },
      "corpus"_a, "exchange"_a, "words"_a, "options"_a, "workers"_a, Release());
  m.def("choose_passages", choose_passages, "documents"_a, "words"_a);
  m.def(
      "suit_whole_documents",
      [](const RemoteCorpus& documents, const nb::callable& exchange, Model& model) {
        suit_whole_documents(documents, exchange_of(exchange), model);
      },
      "documents"_a, "exchange"_a, "model"_a, Release());
  m.def("calibrate", calibrate_with_packed, "model"_a, "documents"_a, "unknown_tokens"_a,
        "workers"_a);
  m.attr("SAMPLE_DOCUMENTS") = Calibration::kSampleDocuments;
  m.def(
      "reference_sums",
      [](const StoredCorpus& corpus, const nb::bytes& request) {
        Workers one_thread(1);
        return to_list(reference_sums(
            prepare(corpus.counts, one_thread, {}, {}, {}, merges_near_copies(corpus.analyzer)),
            view_of(request)));
      },
      "corpus"_a, "request"_a);
}

}  // namespace

void bind_cluster(nb::module_& m) {
  bind_tasks(m);
  bind_driver(m);
}

}  // namespace killick::python
