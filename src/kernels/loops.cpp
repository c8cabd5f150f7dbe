// Compiled once for each instruction set, which names its namespace and its table.
#include "kernels/counting_loops.h"
#include "kernels/document_loops.h"
#include "kernels/focus_loops.h"
#include "kernels/fold_loops.h"
#include "kernels/inverse_loops.h"
#include "kernels/learning_loops.h"
#include "kernels/product_loops.h"
#include "kernels/selection_loops.h"

namespace killick::kernels {

namespace level = KILLICK_LEVEL_NAMESPACE;

const Kernels KILLICK_LEVEL_TABLE = {.name = KILLICK_LEVEL_NAME,
                                     .multiply = level::multiply<float>,
                                     .multiply_doubles = level::multiply<double>,
                                     .dot_rows = level::dot_rows,
                                     .gather = level::gather,
                                     .scatter = level::scatter,
                                     .start_document = level::start_document,
                                     .solve_document = level::solve_document,
                                     .focus_document = level::focus_document,
                                     .scatter_focused = level::scatter_focused,
                                     .mixture_ratios = level::mixture_ratios,
                                     .document_tables = level::document_tables,
                                     .add_steps = level::add_steps,
                                     .word_tables = level::word_tables,
                                     .store_fold = level::store_fold,
                                     .add_fold = level::add_fold,
                                     .exchange_fold = level::exchange_fold,
                                     .simplex_step = level::simplex_step,
                                     .inverse_step = level::inverse_step,
                                     .add_sparse_products = level::add_sparse_products,
                                     .rank = level::rank,
                                     .choose_largest = level::choose_largest};

}  // namespace killick::kernels
