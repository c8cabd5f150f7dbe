// Each hot loop's share of a fit on one thread, and how near it runs to this machine's limits:
//
//     loops CORPUS_FOLDER K
//
// This file stands in for kernels/dispatch.cpp, with a table that times each call and counts its
// work. A limit is the rate of a bare loop: of multiply-adds in registers, or of the same visits to
// memory with no arithmetic. Build it for the machine itself (-march=native).
#include <chrono>
#include <cstdio>
#include <map>
#include <string>

#include "kernels/dispatch.h"
#include "killick/killick.h"

#undef KILLICK_LEVEL_NAMESPACE
#define KILLICK_LEVEL_NAMESPACE native
#include "kernels/product_loops.h"

namespace killick::kernels {
namespace {

using native::Floats;
using native::kLanes;

enum class Limit : std::uint8_t { kArithmetic, kReadRows, kAddToRows, kStream, kCache };

struct Account {
  Limit limit;
  std::size_t columns;  // Of the table whose rows are visited.
  double seconds = 0;
  double work = 0;  // Operations or bytes.
};

auto& accounts() {
  static std::map<std::string_view, Account> all;
  return all;
}

double seconds_of(const auto& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void charge(std::string_view name, Limit limit, std::size_t columns, std::size_t work,
            const auto& action) {
  const double seconds = seconds_of(action);
  Account& account = accounts().try_emplace(name, limit, columns).first->second;
  account.seconds += seconds;
  account.work += static_cast<double>(work);
}

const Kernels& real() {
#ifdef __x86_64__
  if (kLanes > 4) return kLanes == 16 ? kAvx512 : kAvx2;
#endif
  return kPortable;
}

Kernels timed_kernels() {
  Kernels timed = real();
  timed.multiply = [](const Product<float>& p) {
    charge("dense products", Limit::kArithmetic, 0,
           2 * p.rows * p.depth * Matrix::padded(p.columns), [&] { real().multiply(p); });
  };
  timed.gather = [](const Document& d, const WordRows& rows, float* out) {
    charge(rows.stride == 16 ? "co-occurrence: gathering" : "R: gathering", Limit::kReadRows,
           rows.stride, 4 * d.size * rows.stride, [&] { real().gather(d, rows, out); });
  };
  timed.scatter = [](const Document& d, const Scatter& s) {
    const auto* shared = s.target_stride == 16 ? "co-occurrence: adding" : "R: adding";
    charge(s.source_stride == 0 ? shared : "refinement: adding whole rows", Limit::kAddToRows,
           s.target_stride, 4 * d.size * s.target_stride, [&] { real().scatter(d, s); });
  };
  timed.start_document = [](const Document& d, const Solve& s) {
    charge("refinement: first sweep", Limit::kReadRows, s.topics.stride,
           4 * d.size * s.topics.stride, [&] { real().start_document(d, s); });
  };
  timed.focus_document = [](const Document& d, const Solve& s, Focus& f) {
    charge("refinement: focusing", Limit::kCache, 0, 4 * d.size * (s.topics.stride + f.columns),
           [&] { real().focus_document(d, s, f); });
  };
  timed.solve_document = [](const Document& d, const Solve& s) {
    const std::size_t operations = (4 * s.mixture_sweeps) + 2 + (15 * s.leave_out_sweeps);
    charge("refinement: later sweeps", Limit::kArithmetic, 0, operations * d.size * s.topics.stride,
           [&] { real().solve_document(d, s); });
  };
  timed.document_tables = [](const Document& d, const Solve& s, float* out) {
    charge("refinement: the prior", Limit::kArithmetic, 0, 4 * d.size * s.topics.stride,
           [&] { real().document_tables(d, s, out); });
  };
  timed.scatter_focused = [](const Document& d, const float* gamma, const Focus& f,
                             const Scatter& s) {
    charge("refinement: adding terms", Limit::kAddToRows, s.target_stride,
           4 * d.size * s.target_stride, [&] { real().scatter_focused(d, gamma, f, s); });
  };
  timed.exchange_fold = [](const FoldExchange& e) {
    std::size_t rows = 0;
    for (std::size_t w = 0; w < e.fold.words; ++w) {
      rows += (e.fresh != nullptr && e.fold.tokens[w] > 0 ? 4 : 0) + (e.next.tokens[w] > 0 ? 1 : 0);
    }
    float moved = 0;
    const std::size_t stride = e.fold.stride;
    charge("refinement: exchanging folds", Limit::kStream, 5 * stride, 4 * rows * stride,
           [&] { moved = real().exchange_fold(e); });
    return moved;
  };
  return timed;
}

void keep(Floats x) {
  [[maybe_unused]] static volatile float sink = 0;
  sink = native::sum(x);
}

double arithmetic_limit() {
  constexpr std::size_t kChains = 12;
  constexpr std::size_t kSteps = 50'000'000;
  const volatile float half = 0.5;
  const Floats factor = native::splat(half);
  return 2.0 * kLanes * kChains * kSteps / seconds_of([&] {
           Floats chains[kChains];
           for (Floats& x : chains) x = native::splat(half);
           for (std::size_t step = 0; step < kSteps; ++step) {
#pragma GCC unroll 12
             for (Floats& x : chains) x = (x * factor) + factor;
           }
           for (const Floats& x : chains) keep(x);
         });
}

// Bytes a second, visiting the table's rows in that order.
template <bool Add>
double visiting_rate(Matrix& table, const std::vector<std::uint32_t>& order) {
  const std::size_t width = table.stride() / kLanes;
  native::Ints seen = {};
  const double seconds = seconds_of([&] {
    for (const auto row : order) {
      Floats* values = native::vectors(table.data(row));
      for (std::size_t j = 0; j < width; ++j) {
        if (Add) values[j] += 1;
        if (!Add) seen |= native::bits_of(values[j]);
      }
    }
  });
  keep(native::from_bits(seen));
  return 4.0 * static_cast<double>(order.size() * table.stride()) / seconds;
}

// The best of a few tries.
double limit_of(const Account& account, const Counts& counts) {
  const bool cached = account.limit == Limit::kCache;
  Matrix table(cached ? 128 : counts.vocabulary_size(), cached ? 256 : account.columns);
  std::vector<std::uint32_t> order;
  if (cached || account.limit == Limit::kStream) {
    for (std::uint32_t i = 0; i < 200'000; ++i) order.push_back(i % table.rows());
  } else {
    for (std::size_t d = 0; d < counts.documents(); ++d)
      order.insert(order.end(), counts.words(d).begin(), counts.words(d).end());
  }
  visiting_rate<true>(table, order);  // Gives the table pages of its own.
  double best = 0;
  for (int attempt = 0; attempt < 3; ++attempt) {
    const auto visit =
        cached || account.limit == Limit::kReadRows ? visiting_rate<false> : visiting_rate<true>;
    best = std::max(best,
                    account.limit == Limit::kArithmetic ? arithmetic_limit() : visit(table, order));
  }
  return best;
}

void report(const char* folder, std::size_t topics) {
  constexpr std::array kLimits{"multiply-adds", "reading the same rows", "adding to the same rows",
                               "streaming the tables", "reading the second cache"};
  const StoredCorpus corpus = StoredCorpus::open(folder);
  Workers workers(1);
  const double total = seconds_of([&] { fit(corpus, {.topics = topics}, workers); });
  const Counts counts = corpus.counts.read(0, corpus.counts.blocks());
  std::printf("%s at k = %zu, %s: %.2f s\n\n", folder, topics, real().name, total);
  std::printf("| loop | share | rate | limit | of the limit |\n|---|---|---|---|---|\n");
  double rest = total;
  for (const auto& [name, account] : accounts()) {
    if (account.seconds < total / 100) continue;
    rest -= account.seconds;
    const double rate = account.work / account.seconds;
    const double limit = limit_of(account, counts);
    std::printf("| %s | %.0f%% | %.0f %s | %.0f, %s | %.0f%% |\n", std::string(name).c_str(),
                100 * account.seconds / total, rate / 1e9,
                account.limit == Limit::kArithmetic ? "GFLOP/s" : "GB/s", limit / 1e9,
                kLimits.at(static_cast<std::size_t>(account.limit)), 100 * rate / limit);
  }
  std::printf("| all else | %.0f%% | | | |\n", 100 * rest / total);
}

}  // namespace

const Kernels& active() {
  static const Kernels timed = timed_kernels();
  return timed;
}

}  // namespace killick::kernels

int main(int count, char** arguments) try {
  if (count != 3) throw killick::Error("usage: loops CORPUS_FOLDER K");
  killick::kernels::report(arguments[1], std::stoul(arguments[2]));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
