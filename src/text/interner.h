#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "killick/table.h"

namespace killick {

/// Numbers distinct strings in the order of their arrival. A slot holds a string's first eleven
/// bytes, so looking up nearly any word touches one cache line.
class Interner {
 public:
  static constexpr std::uint32_t kAbsent = std::numeric_limits<std::uint32_t>::max();

  static constexpr std::uint32_t kMaxSize = 1U << 31U;

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }

  [[nodiscard]] std::string_view operator[](std::size_t id) const {
    return {bytes_.data() + starts_[id], starts_[id + 1] - starts_[id]};
  }

  /// By id. They last until the next string is added.
  [[nodiscard]] std::vector<std::string_view> strings() const;

  [[nodiscard]] std::uint32_t find(std::string_view text) const;

  std::uint32_t intern(std::string_view text);

  /// Several times as fast as one at a time, since the cache misses overlap. Any of the texts that
  /// lie `within` one string are faster still.
  void intern(std::span<const std::string_view> texts, std::uint32_t* ids,
              std::string_view within = {});

 private:
  struct Slot {
    std::uint64_t head;
    std::uint32_t tail;    // Three more bytes, and the length up to 255.
    std::uint32_t number;  // The id plus one, or zero for none.
  };
  struct Key {
    std::uint64_t head;
    std::uint32_t tail;
    std::uint64_t hash;
  };

  static Key key_of(std::string_view text, std::string_view within);
  template <class Visit>
  void for_each_key(std::span<const std::string_view> texts, std::string_view within, Visit visit);
  [[nodiscard]] std::size_t position(std::string_view text, const Key& key) const;
  std::uint32_t add(std::string_view text, const Key& key, std::size_t position);
  void grow();

  using Slots = detail::AlignedVector<Slot>;
  Slots slots_ = Slots(1024);
  std::string bytes_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace killick
