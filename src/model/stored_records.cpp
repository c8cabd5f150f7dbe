#include "model/stored_records.h"

#include <algorithm>

#include "killick/error.h"

namespace killick {
namespace {

constexpr const char* kDisagreement = "the parts of the model disagree on the number of topics";

void append_records(const StoredRecords::Group& group, bool hidden, std::vector<Topic>& records) {
  const std::size_t count = group.ids.size();
  if (group.names.size() != count || group.prior.size() != count || group.shares.size() != count) {
    throw Error(kDisagreement);
  }
  for (std::size_t j = 0; j < count; ++j) {
    records.push_back({.id = group.ids[j],
                       .name = group.names[j],
                       .prior = group.prior[j],
                       .share = group.shares[j],
                       .hidden = hidden});
  }
}

}  // namespace

StoredRecords StoredRecords::from_records(const std::vector<Topic>& records) {
  StoredRecords stored;
  for (const Topic& topic : records) {
    Group& group = topic.hidden ? stored.hidden : stored.visible;
    group.ids.push_back(topic.id);
    group.names.push_back(topic.name);
    group.prior.push_back(topic.prior);
    group.shares.push_back(topic.share);
    if (!topic.hidden) stored.anchors.push_back(topic.anchor);
    if (!topic.seeds.empty()) stored.seeds[topic.id] = topic.seeds;
    if (topic.parent != Topic::kNoParent) stored.parents[topic.id] = topic.parent;
  }
  return stored;
}

std::vector<Topic> StoredRecords::to_records() const {
  std::vector<Topic> records;
  append_records(visible, /*hidden=*/false, records);
  if (anchors.size() != records.size()) throw Error(kDisagreement);
  for (std::size_t j = 0; j < anchors.size(); ++j) records[j].anchor = anchors[j];
  append_records(hidden, /*hidden=*/true, records);
  for (const auto& [id, rows] : seeds) {
    const auto topic = std::ranges::find(records, id, &Topic::id);
    if (topic == records.end()) throw Error("some seed words belong to no topic");
    topic->seeds = rows;
  }
  for (Topic& topic : records) {
    if (parents.contains(topic.id)) topic.parent = parents.at(topic.id);
  }
  return records;
}

}  // namespace killick
