#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "base/random.h"
#include "killick/error.h"

namespace killick {

/// Numbers distinct strings in the order of their arrival. A slot holds a string's first eight
/// bytes, so looking up a short word touches one cache line.
class Interner {
 public:
  static constexpr std::uint32_t kAbsent = std::numeric_limits<std::uint32_t>::max();

  static constexpr std::uint32_t kMaxSize = 1U << 31U;

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }

  [[nodiscard]] std::string_view operator[](std::size_t id) const {
    return std::string_view(bytes_).substr(starts_[id], starts_[id + 1] - starts_[id]);
  }

  [[nodiscard]] std::uint32_t find(std::string_view text) const {
    return slots_[position(text, head_of(text))].id;
  }

  std::uint32_t intern(std::string_view text) {
    const std::uint64_t head = head_of(text);
    Slot& slot = slots_[position(text, head)];
    if (slot.id != kAbsent) return slot.id;
    if (size() + 1 == kMaxSize) throw Error("the text has more than two billion distinct words");
    const auto id = static_cast<std::uint32_t>(size());
    slot = {.head = head, .length = static_cast<std::uint32_t>(text.size()), .id = id};
    bytes_ += text;
    starts_.push_back(bytes_.size());
    if (2 * size() > slots_.size()) grow();
    return id;
  }

 private:
  struct Slot {
    std::uint64_t head = 0;
    std::uint32_t length = 0;
    std::uint32_t id = kAbsent;
  };

  // Up to eight bytes, read in overlapping parts. With the length, it identifies a short string.
  static std::uint64_t head_of(std::string_view text) {
    const auto load = [&]<class T>(std::size_t at, T value) -> std::uint64_t {
      std::memcpy(&value, &text[at], sizeof value);
      return value;
    };
    const std::size_t size = text.size();
    if (size >= 8) return load(0, std::uint64_t{});
    if (size >= 4) return load(0, std::uint32_t{}) | (load(size - 4, std::uint32_t{}) << 32U);
    if (size == 0) return 0;
    return load(0, std::uint8_t{}) | (load(size / 2, std::uint8_t{}) << 8U) |
           (load(size - 1, std::uint8_t{}) << 16U);
  }

  [[nodiscard]] std::size_t position(std::string_view text, std::uint64_t head) const {
    std::uint64_t hash = mix(head + text.size());
    for (std::size_t at = 8; at < text.size(); at += 8) hash = mix(hash ^ head_of(text.substr(at)));
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t i = hash & mask;; i = (i + 1) & mask) {
      const Slot& slot = slots_[i];
      if (slot.id == kAbsent) return i;
      if (slot.head == head && slot.length == static_cast<std::uint32_t>(text.size()) &&
          (text.size() <= 8 || (*this)[slot.id] == text)) {
        return i;
      }
    }
  }

  void grow() {
    std::vector<Slot> old(2 * slots_.size());
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.id != kAbsent) slots_[position((*this)[slot.id], slot.head)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(1024);
  std::string bytes_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace killick
