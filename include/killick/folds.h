// Every document belongs to one of a few folds, by a hash of its content. Learning holds folds out,
// and updates topics one fold at a time.
#pragma once

#include <cstddef>
#include <cstdint>

namespace killick {

constexpr std::size_t kFolds = 8;

/// One bit for each fold.
using FoldSet = std::uint32_t;
constexpr FoldSet kAllFolds = (1U << kFolds) - 1;
constexpr FoldSet only_fold(std::size_t fold) { return 1U << fold; }
constexpr bool has_fold(FoldSet folds, std::size_t fold) { return (folds & only_fold(fold)) != 0; }

}  // namespace killick
