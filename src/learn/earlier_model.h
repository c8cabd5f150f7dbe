// A fitted model, seen over the words of an update. `columns` are the runner's words: for each, in
// rising order, its row in the model. Those beyond the model's last row are new.
#pragma once

#include <cstdint>
#include <vector>

#include "killick/model.h"
#include "learn/start.h"
#include "passes/word_totals.h"

namespace killick {

/// For each row, whether any topic emits the word.
std::vector<bool> words_seen(const Model& model);

/// A new word has a row of zeros.
Matrix topics_over(const Model& model, const std::vector<std::uint32_t>& columns);

/// The same, but a word that no topic emits says nothing about its document.
Matrix topics_for_any_word(const Model& model, const std::vector<std::uint32_t>& columns);

/// Each word's tokens in the documents that the model learned from.
std::vector<double> earlier_tokens(const Model& model, const std::vector<std::uint32_t>& columns);

/// The model must have no hidden topic. `added` are the totals of the new documents.
/// The earlier documents keep the `weight`, which is at most 1.
Start start_from_model(const Model& model, const std::vector<std::uint32_t>& columns,
                       const WordTotals& added, double weight, const Tuning& tuning);

}  // namespace killick
