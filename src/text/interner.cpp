#include "text/interner.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>

#include "base/hashing.h"
#include "base/random.h"
#include "killick/error.h"

namespace killick {
namespace {

constexpr std::size_t kBytesInSlot = 11;
constexpr std::size_t kBatch = 64;

using Start = std::array<std::uint64_t, 2>;

// For each length, the bits of a string's start that a slot holds.
constexpr auto kMasks = [] {
  std::array<Start, kBytesInSlot + 1> masks{};
  for (std::size_t size = 1; size < masks.size(); ++size) {
    masks[size] = masks[size - 1];
    masks[size][(size - 1) / 8] |= std::uint64_t{0xff} << (8 * ((size - 1) % 8));
  }
  return masks;
}();

}  // namespace

// Reading a fixed number of bytes and masking them avoids a branch on the length.
[[gnu::always_inline]] inline Interner::Key Interner::key_of(std::string_view text,
                                                             std::string_view within) {
  const std::size_t held = std::min(text.size(), kBytesInSlot);
  const auto offset = reinterpret_cast<std::uintptr_t>(text.data()) -
                      reinterpret_cast<std::uintptr_t>(within.data());
  Start start{};
  if (offset < within.size() && within.size() - offset >= sizeof start) [[likely]] {
    std::memcpy(start.data(), text.data(), sizeof start);
  } else {
    text.copy(reinterpret_cast<char*>(start.data()), held);
  }
  const std::uint64_t head = start[0] & kMasks[held][0];
  const std::uint64_t tail =
      (start[1] & kMasks[held][1]) | (std::min<std::size_t>(text.size(), 255) << 24U);
  return {
      .head = head,
      .tail = static_cast<std::uint32_t>(tail),
      .hash = text.size() > kBytesInSlot ? xxh64(text) : mix(head + (tail * 0x9e3779b97f4a7c15U))};
}

[[gnu::always_inline]] inline std::size_t Interner::position(std::string_view text,
                                                             const Key& key) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t i = key.hash & mask;; i = (i + 1) & mask) {
    const Slot& slot = slots_[i];
    if (slot.number == 0) return i;
    if (((slot.head ^ key.head) | (slot.tail ^ key.tail)) == 0 &&
        (text.size() <= kBytesInSlot || (*this)[slot.number - 1] == text)) {
      return i;
    }
  }
}

template <class Visit>
void Interner::for_each_key(std::span<const std::string_view> texts, std::string_view within,
                            Visit visit) {
  std::array<Key, kBatch> keys;
  for (std::size_t first = 0; first < texts.size(); first += kBatch) {
    const std::size_t count = std::min(kBatch, texts.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      keys[i] = key_of(texts[first + i], within);
      __builtin_prefetch(&slots_[keys[i].hash & (slots_.size() - 1)]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      visit(first + i, keys[i], position(texts[first + i], keys[i]));
    }
  }
}

std::vector<std::string_view> Interner::strings() const {
  std::vector<std::string_view> all(size());
  for (std::size_t id = 0; id < all.size(); ++id) all[id] = (*this)[id];
  return all;
}

std::uint32_t Interner::find(std::string_view text) const {
  return slots_[position(text, key_of(text, {}))].number - 1;
}

std::uint32_t Interner::intern(std::string_view text) {
  std::uint32_t id = 0;
  intern({&text, 1}, &id);
  return id;
}

void Interner::intern(std::span<const std::string_view> texts, std::uint32_t* ids,
                      std::string_view within) {
  for_each_key(texts, within, [&](std::size_t i, const Key& key, std::size_t place) {
    ids[i] = slots_[place].number != 0 ? slots_[place].number - 1 : add(texts[i], key, place);
  });
}

std::uint32_t Interner::add(std::string_view text, const Key& key, std::size_t position) {
  if (size() + 1 == kMaxSize) throw Error("the text has more than two billion distinct words");
  const auto id = static_cast<std::uint32_t>(size());
  slots_[position] = {.head = key.head, .tail = key.tail, .number = id + 1};
  bytes_ += text;
  starts_.push_back(bytes_.size());
  if (2 * size() > slots_.size()) grow();
  return id;
}

// In the order of arrival, so that the commonest words keep the slots that are tried first.
void Interner::grow() {
  const std::size_t slots = 2 * slots_.size();
  slots_ = Slots();
  slots_ = Slots(slots);
  std::array<std::string_view, kBatch> some;
  for (std::size_t first = 0; first < size(); first += kBatch) {
    const std::size_t count = std::min(kBatch, size() - first);
    for (std::size_t i = 0; i < count; ++i) some[i] = (*this)[first + i];
    for_each_key({some.data(), count}, bytes_,
                 [&](std::size_t i, const Key& key, std::size_t place) {
                   slots_[place] = {.head = key.head,
                                    .tail = key.tail,
                                    .number = static_cast<std::uint32_t>(first + i + 1)};
                 });
  }
}

}  // namespace killick
