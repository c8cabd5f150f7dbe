#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include <array>

#include "arrays.h"
#include "callbacks.h"
#include "killick/gensim.h"
#include "killick/killick.h"
#include "parts.h"

namespace killick::python {
namespace {

using namespace nb::literals;

// Counts are converted a row at a time, which spares a copy of the whole matrix.
template <class Count>
TextCorpus corpus_from_csr(const Vector<std::int64_t>& offsets, const Vector<std::uint32_t>& words,
                           const Vector<Count>& counts, std::size_t columns) {
  TextCorpus corpus;
  corpus.counts = Counts(columns);
  corpus.counts.reserve(words.size());
  std::vector<float> converted;
  for (std::size_t row = 0; row + 1 < offsets.size(); ++row) {
    const auto begin = static_cast<std::size_t>(offsets(row));
    const auto end = static_cast<std::size_t>(offsets(row + 1));
    if (begin > end || end > std::min(words.size(), counts.size())) {
      throw Error("the sparse matrix is malformed at row " + std::to_string(row));
    }
    converted.assign(counts.data() + begin, counts.data() + end);
    corpus.counts.add_document({words.data() + begin, end - begin}, converted);
    corpus.blank.push_back(corpus.counts.words(row).empty());
  }
  return corpus;
}

class Csr {
 public:
  Csr(std::size_t documents, std::size_t entries)
      : counts_(entries), words_(entries), offsets_(documents + 1) {}

  void set(std::size_t row, std::size_t entry, const Counts& some) {
    for (std::size_t d = 0; d < some.documents(); ++d) {
      std::ranges::copy(some.counts(d), counts_.data() + entry);
      std::ranges::copy(some.words(d), words_.data() + entry);
      entry += some.words(d).size();
      offsets_[row + d + 1] = static_cast<std::int64_t>(entry);
    }
  }

  nb::tuple take() {
    return nb::make_tuple(to_numpy(std::move(counts_)), to_numpy(std::move(words_)),
                          to_numpy(std::move(offsets_)));
  }

 private:
  detail::AlignedVector<float> counts_;
  detail::AlignedVector<std::int32_t> words_;
  std::vector<std::int64_t> offsets_;
};

nb::tuple corpus_to_csr(const TextCorpus& corpus) {
  Csr csr(corpus.counts.documents(), corpus.counts.entries());
  csr.set(0, 0, corpus.counts);
  return csr.take();
}

nb::tuple blocks_to_csr(const StoredCorpus& corpus, std::size_t begin, std::size_t end,
                        Workers& workers) {
  const StoredCounts& counts = corpus.counts;
  const auto row = [&](std::size_t block) {
    return counts.first_row(block) - counts.first_row(begin);
  };
  const auto entry = [&](std::size_t block) {
    return counts.first_entry(block) - counts.first_entry(begin);
  };
  Csr csr(row(end), entry(end));
  {
    const nb::gil_scoped_release release;
    // Threads that wrote side by side would wait for the same new pages.
    workers.for_ranges(end - begin, 32, [&](std::size_t first, std::size_t last, std::size_t) {
      for (std::size_t block = begin + first; block < begin + last; ++block)
        csr.set(row(block), entry(block), counts.read(block));
    });
  }
  return csr.take();
}

nb::list removed_words(std::vector<RemovedWord>& words) {
  sort_by_frequency(words);
  constexpr std::array kReasons{"stop word",      "rare",    "common",
                                "past max_words", "stemmed", "contact detail"};
  nb::list rows;
  for (const RemovedWord& removed : words) {
    rows.append(nb::make_tuple(removed.word, kReasons.at(static_cast<std::size_t>(removed.reason)),
                               static_cast<std::int64_t>(removed.tokens), removed.counted_as));
  }
  return rows;
}

// Outlives its corpus, and becomes Python's objects only if someone looks.
struct RemovedWords {
  std::vector<RemovedWord> words;
};

void bind_stored(nb::module_& m) {
  nb::class_<Storage>(m, "Storage")
      .def(
          "__init__",
          [](Storage* self, std::size_t memory, std::size_t reserved,
             const std::filesystem::path& folder) {
            new (self) Storage{.memory = memory, .reserved = reserved, .folder = folder};
          },
          "memory"_a, "reserved"_a, "folder"_a)
      .def(nb::init<>())
      .def("left_after", &Storage::left_after)
      .def_prop_ro("for_one_store", &Storage::for_one_store);
  nb::class_<StoredCorpus>(m, "StoredCorpus")
      .def(
          "__init__",
          [](StoredCorpus* self, std::size_t columns, const Storage& storage) {
            StoredCounts counts(columns, storage);
            (new (self) StoredCorpus)->counts = std::move(counts);
          },
          "columns"_a, "storage"_a)
      .def(
          "append",
          [](StoredCorpus& self, const TextCorpus& more) { self.counts.append(more.counts); },
          "batch"_a, Release())
      .def("read", &StoredCorpus::read, "begin"_a, "end"_a, Release())
      .def(
          "select",
          [](const StoredCorpus& self, const std::vector<std::size_t>& rows,
             const Storage& storage) { return self.select(rows, storage); },
          "rows"_a, "storage"_a, Release())
      .def("to_csr", blocks_to_csr, "begin"_a, "end"_a, "workers"_a)
      .def("save", &StoredCorpus::save, "folder"_a, "workers"_a, Release())
      .def_static("open", &StoredCorpus::open, "folder"_a, Release())
      .def("first_row",
           [](const StoredCorpus& self, std::size_t b) { return self.counts.first_row(b); })
      .def("take_removed", [](StoredCorpus& self) { return RemovedWords{std::move(self.removed)}; })
      .def_prop_ro("documents", [](const StoredCorpus& self) { return self.counts.documents(); })
      .def_prop_ro("columns",
                   [](const StoredCorpus& self) { return self.counts.vocabulary_size(); })
      .def_prop_ro("entries", [](const StoredCorpus& self) { return self.counts.entries(); })
      .def_prop_ro("blocks", [](const StoredCorpus& self) { return self.counts.blocks(); })
      .def_ro("analyzer", &StoredCorpus::analyzer)
      .def_prop_ro(
          "passages", [](const StoredCorpus& self) { return self.passages.get(); },
          nb::for_getter(nb::sig("def passages(self, /) -> StoredCorpus | None")))
      .def_rw("vocabulary", &StoredCorpus::vocabulary)
      .def_rw("notes", &StoredCorpus::notes);
}

template <class Reader>
void feed(Reader& self, const nb::bytes& bytes) {
  const std::string_view view(bytes.c_str(), bytes.size());
  const nb::gil_scoped_release release;
  self.feed(view);
}

void bind_readers(nb::module_& m) {
  nb::enum_<CountFormat>(m, "CountFormat")
      .value("uci", CountFormat::kUci)
      .value("lda-c", CountFormat::kLdaC)
      .value("mtx", CountFormat::kMatrixMarket);
  nb::enum_<Orientation>(m, "Orientation")
      .value("unknown", Orientation::kUnknown)
      .value("documents", Orientation::kDocuments)
      .value("words", Orientation::kWords);
  nb::class_<CountReader>(m, "CountReader")
      .def(
          "__init__",
          [](CountReader* self, CountFormat format, std::size_t words, Orientation rows,
             const Storage& storage) {
            new (self)
                CountReader({.format = format, .words = words, .rows = rows, .storage = storage});
          },
          "format"_a, "words"_a, "rows"_a, "storage"_a)
      .def("feed", feed<CountReader>)
      .def(
          "finish",
          [](CountReader& self) {
            CountFile file = self.finish();
            StoredCorpus corpus;
            corpus.counts = std::move(file.counts);
            return std::pair(std::move(corpus), std::move(file.notes));
          },
          Release());
  nb::class_<MalletStateReader>(m, "MalletStateReader")
      .def(nb::init<>())
      .def("feed", feed<MalletStateReader>)
      .def("finish", &MalletStateReader::finish, Release());
  m.def(
      "gensim_parameters",
      [](const Rows<double>& saved, std::optional<double> beta, const std::string& name) {
        return to_numpy(gensim_parameters(to_table(saved), beta, name));
      },
      "saved"_a, "beta"_a.none(), "name"_a);
}

}  // namespace

void bind_corpus(nb::module_& m) {
  nb::class_<RemovedWords>(m, "RemovedWords").def("rows", [](RemovedWords& self) {
    return removed_words(self.words);
  });
  nb::class_<TextCorpus>(m, "CountBatch", "The counts of some documents, in memory.")
      .def_static("from_csr", corpus_from_csr<float>, "offsets"_a, "words"_a, "counts"_a,
                  "columns"_a, Release())
      .def_static("from_csr", corpus_from_csr<double>, "offsets"_a, "words"_a, "counts"_a,
                  "columns"_a, Release())
      .def_static("from_csr", corpus_from_csr<std::int32_t>, "offsets"_a, "words"_a, "counts"_a,
                  "columns"_a, Release())
      .def_static("from_csr", corpus_from_csr<std::int64_t>, "offsets"_a, "words"_a, "counts"_a,
                  "columns"_a, Release())
      .def("to_csr", corpus_to_csr)
      .def_ro("blank", &TextCorpus::blank)
      .def_prop_ro("documents", [](const TextCorpus& self) { return self.counts.documents(); })
      .def_prop_ro("columns", [](const TextCorpus& self) { return self.counts.vocabulary_size(); });
  bind_stored(m);
  bind_readers(m);
}

}  // namespace killick::python
