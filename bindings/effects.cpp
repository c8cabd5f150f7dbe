// Unbiased shares, the observations that they make, and comparisons of those.
#include "effects.h"

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "arrays.h"
#include "killick/effects.h"
#include "killick/error.h"
#include "killick/regression.h"
#include "killick/text.h"
#include "killick/wording.h"
#include "parts.h"

namespace killick::python {
namespace {

using namespace nb::literals;
using Integers = Vector<std::int64_t>;

std::vector<std::size_t> numbers_in(const Integers& array) {
  const std::span values(array.data(), array.size());
  if (std::ranges::any_of(values, [](std::int64_t value) { return value < 0; })) {
    throw Error("rows, cells, sources and clusters are numbered from zero");
  }
  return {values.begin(), values.end()};
}

template <class Item>
void set_field(std::vector<Item>& items, std::size_t Item::* field, const Integers& array) {
  const std::vector<std::size_t> numbers = numbers_in(array);
  if (numbers.size() != items.size()) throw Error("the arrays must have the same length");
  for (std::size_t i = 0; i < items.size(); ++i) items[i].*field = numbers[i];
}

void bind_unbiased(nb::module_& m) {
  using Shares = UnbiasedShares;
  nb::class_<Shares>(m, "UnbiasedShares")
      .def("shares", [](const Shares& self) { return to_numpy(self.shares); })
      .def("tokens", [](const Shares& self) { return to_numpy(self.tokens); })
      .def("resolution", [](const Shares& self) { return to_numpy(self.resolution); });
  m.def(
      "unbiased_shares",
      [](const Model& model, const TextCorpus& corpus,
         const std::optional<std::vector<std::size_t>>& joined_rows, Workers& workers) {
        const auto& placement = corpus.placement;
        if (!joined_rows) {
          return unbiased_shares(model, corpus.counts, workers,
                                 placement ? &placement->counts : nullptr);
        }
        const Counts extra = placement ? join_parts(placement->counts, *joined_rows) : Counts();
        return unbiased_shares(model, join_parts(corpus.counts, *joined_rows), workers,
                               placement ? &extra : nullptr);
      },
      "model"_a, "corpus"_a, "joined_rows"_a.none(), "workers"_a, Release());
}

void bind_observations(nb::module_& m) {
  nb::enum_<Weight>(m, "Weight")
      .value("documents", Weight::kDocuments)
      .value("tokens", Weight::kTokens)
      .value("clusters", Weight::kClusters);
  nb::class_<Observations>(m, "Observations")
      .def_ro("clusters", &Observations::clusters)
      .def_ro("most_repeats", &Observations::most_repeats)
      .def_ro("has_duplicates", &Observations::has_duplicates);
  m.def(
      "join_clusters",
      [](const Integers& sources, const std::vector<std::int64_t>& names) {
        const std::vector<std::size_t> clusters = join_clusters(numbers_in(sources), names);
        return to_numpy(std::vector<std::int64_t>(clusters.begin(), clusters.end()));
      },
      "sources"_a, "names"_a);
  m.def(
      "observe",
      [](const UnbiasedShares& shares, const Integers& rows, const Integers& cells,
         const Integers& sources, const Integers& clusters, Weight weight, bool named) {
        std::vector<Entry> entries(rows.size());
        set_field(entries, &Entry::row, rows);
        set_field(entries, &Entry::cell, cells);
        set_field(entries, &Entry::source, sources);
        set_field(entries, &Entry::cluster, clusters);
        return observe(shares, entries, weight, named);
      },
      "shares"_a, "rows"_a, "cells"_a, "sources"_a, "clusters"_a, "weight"_a, "named"_a, Release());
}

void bind_comparison(nb::module_& m) {
  nb::class_<CellSummary>(m, "CellSummary")
      .def_ro("documents", &CellSummary::documents)
      .def_ro("clusters", &CellSummary::clusters)
      .def_ro("freedom", &CellSummary::freedom)
      .def_ro("only_dropped", &CellSummary::only_dropped);
  nb::class_<Effects>(m, "Effects")
      .def_ro("cells", &Effects::cells)
      .def("figures", [](const Effects& self) {
        constexpr std::size_t kFigures = sizeof(Effect) / sizeof(double);
        std::vector<double> figures;
        figures.reserve(self.rows.size() * kFigures);
        for (const Effect& row : self.rows) {
          figures.insert(figures.end(), {row.share, row.low, row.high, row.difference,
                                         row.difference_low, row.difference_high, row.p, row.q});
        }
        return adopt(std::move(figures), {self.rows.size(), kFigures});
      });
  m.def(
      "compare_cells",
      [](const UnbiasedShares& shares, const Observations& observed,
         const std::vector<std::optional<std::size_t>>& references,
         const std::vector<std::size_t>& topics, double confidence) {
        return compare_cells(shares, observed, references, topics, confidence);
      },
      "shares"_a, "observed"_a, "references"_a, "topics"_a, "confidence"_a, Release());
  m.def(
      "overall_shares",
      [](const UnbiasedShares& shares, const Integers& sources, Weight weight) {
        return to_numpy(overall_shares(shares, numbers_in(sources), weight));
      },
      "shares"_a, "sources"_a, "weight"_a);
}

void bind_regression(nb::module_& m) {
  m.attr("MAX_DESIGN_COLUMNS") = Design::kMaxColumns;
  nb::enum_<Contrast::Purpose>(m, "Purpose")
      .value("test", Contrast::Purpose::kTest)
      .value("estimate", Contrast::Purpose::kEstimate)
      .value("share", Contrast::Purpose::kShare);
  nb::enum_<ContrastEstimate::Support>(m, "Support")
      .value("sound", ContrastEstimate::Support::kSound)
      .value("collinear", ContrastEstimate::Support::kCollinear)
      .value("one_cluster", ContrastEstimate::Support::kOneCluster);
  nb::class_<ContrastEstimate>(m, "ContrastEstimate")
      .def_ro("support", &ContrastEstimate::support)
      .def_ro("freedom", &ContrastEstimate::freedom)
      .def_ro("value", &ContrastEstimate::value)
      .def_ro("error", &ContrastEstimate::error)
      .def_ro("low", &ContrastEstimate::low)
      .def_ro("high", &ContrastEstimate::high)
      .def_ro("p", &ContrastEstimate::p)
      .def_ro("q", &ContrastEstimate::q);
  m.def(
      "regress",
      [](const UnbiasedShares& shares, const Observations& observed, const Integers& starts,
         const Vector<std::uint32_t>& columns, const Vector<double>& values,
         const std::vector<bool>& averaged,
         const std::vector<std::pair<std::vector<double>, Contrast::Purpose>>& given,
         const std::vector<std::size_t>& topics, double confidence, Workers& workers) {
        const Design design{.starts = numbers_in(starts),
                            .columns = {columns.data(), columns.data() + columns.size()},
                            .values = {values.data(), values.data() + values.size()},
                            .averaged = averaged};
        std::vector<Contrast> contrasts;
        contrasts.reserve(given.size());
        for (const auto& [weights, purpose] : given) {
          contrasts.push_back({.weights = weights, .purpose = purpose});
        }
        return regress(shares.shares, observed, design, contrasts, topics, confidence, workers);
      },
      "shares"_a, "observed"_a, "starts"_a, "columns"_a, "values"_a, "averaged"_a, "contrasts"_a,
      "topics"_a, "confidence"_a, "workers"_a, Release());
}

void bind_wording(nb::module_& m) {
  nb::class_<WordContrast>(m, "WordContrast")
      .def_ro("word", &WordContrast::word)
      .def_ro("log_ratio", &WordContrast::log_ratio)
      .def_ro("low", &WordContrast::low)
      .def_ro("high", &WordContrast::high)
      .def_ro("p", &WordContrast::p)
      .def_ro("q", &WordContrast::q)
      .def_ro("example", &WordContrast::example);
  nb::class_<GroupWording>(m, "GroupWording")
      .def_ro("freedom", &GroupWording::freedom)
      .def_ro("words", &GroupWording::words);
  m.def(
      "compare_wording",
      [](const Model& model, const TextCorpus& corpus, const Observations& observed,
         std::size_t topic, double confidence, Workers& workers) {
        return compare_wording(model, corpus.counts, observed, topic, confidence, workers);
      },
      "model"_a, "corpus"_a, "observed"_a, "topic"_a, "confidence"_a, "workers"_a, Release());
}

/// The steps of compare_cells, which the tests hold against other programs' values.
void bind_means(nb::module_& m) {
  nb::class_<Estimate>(m, "Estimate")
      .def_ro("error", &Estimate::error)
      .def_ro("freedom", &Estimate::freedom)
      .def("p_values", [](const Estimate& self) { return to_numpy(self.p_values()); })
      .def(
          "interval",
          [](const Estimate& self, double confidence, double least) {
            const Estimate::Intervals ends = self.interval(confidence, least, 1);
            return std::pair(to_numpy(ends.low), to_numpy(ends.high));
          },
          "confidence"_a, "least"_a);
  nb::class_<ClusteredMean>(m, "ClusteredMean")
      .def(
          "__init__",
          [](ClusteredMean* self, const Rows<double>& values, const Vector<double>& weights,
             const Integers& clusters) {
            std::vector<Observation> observations(weights.size());
            for (std::size_t i = 0; i < observations.size(); ++i) {
              observations[i] = {.row = i, .weight = weights(i)};
            }
            set_field(observations, &Observation::cluster, clusters);
            new (self) ClusteredMean(to_table(values), observations);
          },
          "values"_a, "weights"_a, "clusters"_a)
      .def_prop_ro("estimate", &ClusteredMean::estimate)
      .def("minus", &ClusteredMean::minus, "other"_a);
  m.def(
      "dispersion_of", [](const std::vector<ClusteredMean>& means) { return dispersion_of(means); },
      "means"_a);
  m.def(
      "share_of",
      [](const ClusteredMean& mean, const std::vector<double>& dispersion) {
        return share_of(mean, dispersion);
      },
      "mean"_a, "dispersion"_a);
  m.def(
      "difference_of",
      [](const ClusteredMean& mean, const ClusteredMean& base,
         const std::vector<double>& dispersion) { return difference_of(mean, base, dispersion); },
      "mean"_a, "base"_a, "dispersion"_a);
}

}  // namespace

void bind_effects(nb::module_& m) {
  bind_unbiased(m);
  bind_observations(m);
  bind_comparison(m);
  bind_regression(m);
  bind_wording(m);
  bind_means(m);
}

}  // namespace killick::python
