// The hot loops. loops.cpp is compiled once for each instruction set and exports one Kernels table.
// Everything here is a plain pointer or number: an inline function shared with loops.cpp could be
// linked in its AVX form and crash an older CPU.
//
// A "row" is a Table row: aligned, and readable and writable up to its zero padding.
#pragma once

#include <cstddef>
#include <cstdint>

namespace killick::kernels {

/// C += scale · A B, where A is rows × depth with any layout, and B and C consist of rows.
template <class T>
struct Product {
  std::size_t rows;
  std::size_t depth;
  std::size_t columns;
  const T* a;
  std::size_t a_row_step;
  std::size_t a_depth_step;
  const T* b;
  std::size_t b_stride;
  T* c;
  std::size_t c_stride;
  T scale;
};

/// A document's distinct words and their counts.
struct Document {
  const std::uint32_t* words;
  const float* counts;
  std::size_t size;
};

/// In distinct words.
constexpr std::size_t kShortDocument = 16;

/// A table with one row for each word.
struct WordRows {
  const float* values;
  std::size_t columns;
  std::size_t stride;
};

/// Adds factor · units[w] · count · (its source row) to the row of each word w of a document. Terms
/// are rounded to whole numbers, with a dither in [0, 1) that makes the rounding unbiased.
struct Scatter {
  const float* source;
  std::size_t source_stride;  // Zero when all words share one row, which alone may be negative.
  std::size_t columns;
  const float* units;
  float factor;
  float dither;
  std::uint32_t* target;  // Sums wrap around.
  std::size_t target_stride;
};

/// The longest row that the document solver takes.
constexpr std::size_t kMostColumns = 5120;

/// Rows that will be needed soon, and can be on their way from memory meanwhile.
struct UpcomingRows {
  const std::uint32_t* words;
  std::size_t size;
  const void* table;
  std::size_t row_bytes;
};

/// The state of the document solver; infer/document_solver.h has the mathematics. What is kept for
/// each word of the document needs room for three more.
struct Solve {
  WordRows topics;
  const float* prior;
  bool pooled;  // Whether the last column stands for all topics outside a focus.
  float shrinkage;
  int mixture_sweeps;
  int leave_out_sweeps;
  int most_settling_sweeps;
  float* totals;            // Out: A_w · α for each word of the document.
  float* responsibilities;  // Out, unless null: γ, a row for each word of the document.
  float* expected;          // n, one row.
  bool hastened = false;    // Whether the steps of mixture sweeps are taken twice.
  float cohesion = 0;  // Unless zero, one product sweep with this c replaces the mixture sweeps.
  UpcomingRows upcoming[2] = {};  // Fetched during the first and the second mixture sweep.
};

/// Added to a sum that something is divided by.
constexpr float kNearlyZero = 1e-20F;

constexpr float kLeastTerm = 1.0F / 128;

/// A started solve, cut down to its main topics; infer/focus.h has the mathematics.
struct Focus {
  std::size_t columns;    // A whole padded row.
  std::size_t count;      // Out: how many topics were chosen.
  std::uint32_t* chosen;  // Out: each column's topic, in a row with a vector to spare.
  float* rows;            // Out: a row for each word of the document.
  float* prior;           // Out: one row.
  float* expected;        // Out: one row.
};

/// One ADMM run over a tile of words; learn/spectral/recovery.h has the mathematics.
struct SimplexStep {
  std::size_t size;  // Entries in each array, a whole number of rows.
  const float* offset;
  float* solution;  // In: x. Out: the offset, ready for the next product.
  float* dual;
  float* feasible;
  float* target;
};

/// In floats.
constexpr std::size_t kWidestVector = 16;

/// Rows of a fold's table that are no longer than this are never packed.
constexpr std::size_t kMostUnpackedColumns = 128;

/// Some words of a fold's table; learn/refine/fold_table.h has its form.
struct FoldRows {
  std::size_t words;
  std::size_t columns;
  std::size_t stride;   // Of a whole row.
  const float* tokens;  // Of each word in the fold.
  const std::uint32_t*
      starts;  // Of each word's slot among the values, and then the last one's end.
  float* values;
};

/// Replaces one fold's expected counts and prepares the topics for the next fold, over some words;
/// learn/refine/refinement.h has the mathematics. Each table has a row for each of those words.
struct FoldExchange {
  FoldRows fold;
  FoldRows next;
  std::uint32_t* fresh;  // In: the pass's result, or null for none. Out: zeros.
  const float* units;
  const float* prior;  // One row: that of the pass.
  float momentum;
  float* total;
  float smoothing;
  const float* topic_scales;  // One row.
  float* topics;              // In: those of the pass. Out: the next.
  float* fold_sums;           // Out: one row.
};

/// The rows of the inverse that are solved side by side.
constexpr std::size_t kInverseLanes = 16;

struct SparseEntry {
  std::uint32_t topic;
  float value;
};

/// A word's entries come in groups of this many.
constexpr std::size_t kSparseGroup = 8;

/// A sketch of the topics; infer/sketch.h has the mathematics.
struct SparseRows {
  const std::uint32_t* starts;  // Of each word's entries, which are in the order of their topics.
  const SparseEntry* entries;
};

struct Occurrence {
  std::uint32_t word;
  std::uint32_t entry;
};

/// One ADMM step over all words; infer/inverse_lanes.h has the mathematics. Every table but C, and
/// each of the two results, is kInverseLanes wide.
struct InverseStep {
  std::size_t words;
  WordRows mixtures;     // C
  SparseRows sketch;     // Stands for the values of C if those are null.
  const float* weights;  // p
  const float* dual;     // x, a row for each topic.
  float relaxation;
  float* state;     // w, a row for each word.
  float* feasible;  // Out, unless null: b̃, a row for each word.
  float* moments;   // Out: Aᵀ r for the new state, a row for each topic.
  float* largest;   // Out: |b̃|∞
  float* norm;      // Out: ‖Ax‖₁
};

struct Kernels {
  const char* name;
  void (*multiply)(const Product<float>&);
  void (*multiply_doubles)(const Product<double>&);
  /// out[i] = (row i) · vector
  void (*dot_rows)(const WordRows&, std::size_t rows, const float* vector, float* out);
  /// out = Σ count · (the word's row)
  void (*gather)(const Document&, const WordRows&, float* out);
  void (*scatter)(const Document&, const Scatter&);
  /// The first sweep, which sets the totals and n.
  void (*start_document)(const Document&, const Solve&);
  /// The other sweeps.
  void (*solve_document)(const Document&, const Solve&);
  void (*focus_document)(const Document&, const Solve&, Focus&);
  /// Like scatter, with a focused solve's γ less the prior's part as the source.
  void (*scatter_focused)(const Document&, const float* responsibilities, const Focus&,
                          const Scatter&);
  /// ratios = Σ count · (the word's row) / (that row · θ)
  void (*mixture_ratios)(const Document&, const WordRows&, const float* theta, float* ratios);
  /// Sets `tables` to each topic's expected tables in the document, given a finished solve.
  void (*document_tables)(const Document&, const Solve&, float* tables);
  /// Adds factor · values to fixed-point sums, with halves rounded to even. The factor is in steps,
  /// and no product may reach 2⁵⁰.
  void (*add_steps)(const float* values, std::size_t size, double factor, std::int64_t* sums);
  /// The expected tables of all entries in rows of expected counts.
  float (*word_tables)(const WordRows&, std::size_t rows, float smoothing);
  /// Sets each word's counts to its row times its scale, and adds them to the one row of `sums`.
  void (*store_fold)(const FoldRows&, const float* rows, const float* scales, float* sums);
  /// Adds each word's counts to its row.
  void (*add_fold)(const FoldRows&, float* rows);
  /// Returns the ℓ1 change in the fold's counts, before momentum.
  float (*exchange_fold)(const FoldExchange&);
  /// Returns the largest residual.
  float (*simplex_step)(const SimplexStep&);
  void (*inverse_step)(const InverseStep&);
  /// For each occurrence of one topic, adds (the word's weights) · (that entry) · (it or a later
  /// entry) to the later topic's row of sums. Both tables are kInverseLanes wide. Rows of earlier
  /// topics are spoilt.
  void (*add_sparse_products)(const SparseRows&, const Occurrence*, std::size_t occurrences,
                              const float* weights, float* sums);
  /// How many of the values, all under 2³¹, lie below each. Both arrays are padded as rows are.
  void (*rank)(const std::uint32_t* values, std::size_t size, std::uint32_t* ranks);
  /// Lists the places of the `count` largest scores in increasing order; of equals, the first win.
  /// The scores are a row, padded with the lowest float, and `chosen` has room for two such rows.
  void (*choose_largest)(const float* scores, std::size_t size, std::size_t count,
                         std::uint32_t* chosen);
};

extern const Kernels kPortable;
extern const Kernels kAvx2;
extern const Kernels kAvx512;
extern const Kernels kNeon;

}  // namespace killick::kernels
