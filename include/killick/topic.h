#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace killick {

/// All that a model knows of one topic, apart from its words' probabilities.
struct Topic {
  static constexpr std::int64_t kNoAnchor = -1;
  static constexpr std::int64_t kNoParent = -1;

  /// Edits and updates never change it.
  std::int64_t id = 0;
  std::string name = {};  // NOLINT(readability-redundant-member-init): callers may leave it out.
  /// The row of the word that is most nearly this topic's alone.
  std::int64_t anchor = kNoAnchor;
  /// α, the topic's weight in the Dirichlet prior of a document's proportions.
  float prior = 1;
  /// Its training tokens over those of all the visible topics, whose shares therefore sum to 1.
  double share = 0;
  /// For a theme, the rows of the words that only it may use. A free topic has none.
  std::vector<std::size_t> seeds = {};  // NOLINT(readability-redundant-member-init)
  /// A dropped topic is hidden: no result has a column for it, but inference still gives it its
  /// words, which would otherwise be forced on the visible topics.
  bool hidden = false;
  /// If the model has parents, every visible topic has one.
  std::int64_t parent = kNoParent;
};

/// A group of topics (parents.h). No topic has its id, and only a child may have its name.
struct Parent {
  std::int64_t id = 0;
  std::string name = {};  // NOLINT(readability-redundant-member-init)
};

/// A model's topics, with `ids[j]` and `names[j]` as short ways to read two fields of `records[j]`.
struct TopicRecords {
  template <auto Member>
  class Field {
   public:
    explicit Field(const std::vector<Topic>& records) : records_(records) {}
    Field(const Field&) = delete;
    Field& operator=(const Field&) = delete;
    const auto& operator[](std::size_t position) const { return records_[position].*Member; }

   private:
    const std::vector<Topic>& records_;
  };

  /// The visible topics come first, and then the hidden ones in the order that they were dropped.
  std::vector<Topic> records;
  Field<&Topic::id> ids{records};
  Field<&Topic::name> names{records};

  // The fields of a copy must read the copy's own records.
  TopicRecords() = default;
  TopicRecords(const TopicRecords& other) : records(other.records) {}
  TopicRecords(TopicRecords&& other) noexcept : records(std::move(other.records)) {}
  TopicRecords& operator=(TopicRecords other) noexcept {
    records = std::move(other.records);
    return *this;
  }
};

}  // namespace killick
