#include <algorithm>
#include <numeric>
#include <set>

#include "kernels/dense.h"
#include "killick/error.h"
#include "killick/model.h"
#include "model/columns.h"
#include "model/names.h"
#include "text/contact_details.h"

namespace killick {
namespace {

using Positions = std::vector<std::size_t>;

template <class T>
std::vector<T> select_entries(const std::vector<T>& values, const Positions& positions) {
  std::vector<T> selected;
  selected.reserve(positions.size());
  for (const auto j : positions) selected.push_back(values[j]);
  return selected;
}

// Brings the visible shares and R back to a sum of 1, leaving each topic its tokens.
void rescale(Model& model) {
  double sum = 0;
  for (const Topic& topic : model.visible()) sum += topic.share;
  for (Topic& topic : model.records) topic.share /= sum;
  model.totals.tokens *= sum;
  Table<double>& joint = model.topic_cooccurrence;
  const double pairs = std::accumulate(joint.data(), joint.data(joint.rows()), 0.0);
  for (std::size_t i = 0; i < joint.rows(); ++i) {
    for (double& x : joint.row(i)) x = pairs > 0 ? x / pairs : 0;
    if (pairs == 0) joint(i, i) = model.records[i].share;
  }
}

void remove_childless_parents(Model& model) {
  std::erase_if(model.parents, [&](const Parent& parent) {
    if (!model.children_of(parent.id).empty()) return false;
    model.largest_id = std::max(model.largest_id, parent.id);
    return true;
  });
}

// Of the visible topics, those at `visible` stay so, in that order. Those at `to_hide` go after the
// topics that are hidden already, and the rest are deleted.
void rearrange(Model& model, const Positions& visible, const Positions& to_hide) {
  const std::size_t visible_before = model.topic_count();
  auto& separations = model.diagnostics.anchor_separations;
  if (separations.size() == visible_before) separations = select_entries(separations, visible);
  Table<double> joint(visible.size(), visible.size());
  for (std::size_t i = 0; i < visible.size(); ++i) {
    for (std::size_t j = 0; j < visible.size(); ++j) {
      joint(i, j) = model.topic_cooccurrence(visible[i], visible[j]);
    }
  }
  model.topic_cooccurrence = std::move(joint);

  Positions order = visible;
  for (std::size_t j = visible_before; j < model.records.size(); ++j) order.push_back(j);
  for (const auto j : to_hide) {
    model.records[j].hidden = true;
    model.records[j].anchor = Topic::kNoAnchor;
    model.records[j].parent = Topic::kNoParent;
    order.push_back(j);
  }
  model.records = select_entries(model.records, order);
  model.topics = select_columns(model.topics, order);
  model.variational_topics = select_columns(model.variational_topics, order);
  model.landmark_topics = select_columns(model.landmark_topics, order);
  model.inverse.reset();
  remove_childless_parents(model);
}

Positions visible_except(const Model& model, const Positions& excepted) {
  Positions others;
  for (std::size_t j = 0; j < model.topic_count(); ++j) {
    if (std::ranges::count(excepted, j) == 0) others.push_back(j);
  }
  return others;
}

Positions positions_of(const Model& model, const std::vector<std::int64_t>& ids) {
  if (std::set(ids.begin(), ids.end()).size() < ids.size()) throw Error("a topic is named twice");
  Positions positions(ids.size());
  std::ranges::transform(ids, positions.begin(), [&](auto id) { return model.position_of(id); });
  return positions;
}

std::string described(const Model& model, const Positions& positions) {
  std::string text;
  for (const auto j : positions) {
    text.append(text.empty() ? "" : ", ").append(std::to_string(model.records[j].id));
    text.append(" (").append(model.records[j].name).append(")");
  }
  return text;
}

std::string described(const Model& model, std::int64_t parent) {
  const std::string& name = std::ranges::find(model.parents, parent, &Parent::id)->name;
  return std::to_string(parent) + " (" + name + ")";
}

// A parent and its child may have one name.
void check_name_is_free(const Model& model, std::int64_t id, const std::string& name) {
  const auto check = [&](const auto& other, bool is_kin) {
    if (other.name != name || other.id == id || is_kin) return;
    throw Error("topic " + std::to_string(other.id) + " is named \"" + name +
                "\" already; choose another name, or merge the two");
  };
  std::int64_t own_parent = Topic::kNoParent;
  for (const Topic& topic : model.visible()) {
    check(topic, topic.parent == id);
    if (topic.id == id) own_parent = topic.parent;
  }
  for (const Parent& parent : model.parents) check(parent, parent.id == own_parent);
}

void merge_parents(Model& model, const std::vector<std::int64_t>& ids) {
  if (std::set(ids.begin(), ids.end()).size() < ids.size()) throw Error("a topic is named twice");
  if (!std::ranges::all_of(ids, [&](std::int64_t id) { return model.is_parent(id); })) {
    throw Error("a parent can be merged only with other parents; `move()` gives it a topic");
  }
  std::string others;
  for (const std::int64_t id : std::span(ids).subspan(1)) {
    others += (others.empty() ? "" : ", ") + described(model, id);
    for (const auto child : model.children_of(id))
      model.records[model.position_of(child)].parent = ids[0];
  }
  model.edits.push_back("merged " + others + " into " + described(model, ids[0]));
  remove_childless_parents(model);
}

// With each parent replaced by its children.
std::vector<std::int64_t> topics_under(const Model& model, const std::vector<std::int64_t>& ids) {
  std::vector<std::int64_t> topics;
  for (const std::int64_t id : ids) {
    const auto own = model.is_parent(id) ? model.children_of(id) : std::vector{id};
    topics.insert(topics.end(), own.begin(), own.end());
  }
  return topics;
}

// Each part's share of each of the topic's words. A seed stays whole, with the part that has most.
Matrix divided_words(const Model& model, std::size_t topic, const Model& parts) {
  const std::size_t count = parts.topic_count();
  const auto& seeds = model.records[topic].seeds;
  Matrix divided(model.word_count(), count);
  for (std::size_t w = 0; w < divided.rows(); ++w) {
    const auto row = divided.row(w);
    for (std::size_t c = 0; c < count; ++c) {
      row[c] =
          static_cast<float>(parts.records[c].share * (parts.knows(w) ? parts.topics(w, c) : 1));
    }
    if (std::ranges::count(seeds, w) > 0) {
      const auto best = std::ranges::max_element(row);
      std::ranges::fill(row, 0.0F);
      *best = 1;
    }
    const float scale = model.topics(w, topic) / std::reduce(row.begin(), row.end());
    for (float& chance : row) chance *= scale;
  }
  return divided;
}

void mix_columns(Matrix& topics, const Positions& parts, const std::vector<Topic>& records) {
  constexpr double kLeastShare = 1e-30;  // Topics with no tokens count equally.
  for (std::size_t w = 0; w < topics.rows(); ++w) {
    double mixed = 0;
    double all = 0;
    for (const auto j : parts) {
      mixed += (records[j].share + kLeastShare) * topics(w, j);
      all += records[j].share + kLeastShare;
    }
    topics(w, parts.front()) = static_cast<float>(mixed / all);
  }
}

}  // namespace

void check_topic_name(const std::string& name) {
  constexpr std::size_t kMaxBytes = 1000;
  if (name.find_first_not_of(' ') == std::string::npos || name.size() > kMaxBytes ||
      std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) {
    throw Error("a topic's name must be one line of text, of at most 1,000 bytes");
  }
  if (!find_addresses(name).empty()) {
    throw Error("a model file holds no e-mail address, so a topic's name cannot; choose another");
  }
  if (name == Model::kUnassigned) {
    throw Error("\"" + name + "\" marks the rows that have no theme; choose another name");
  }
}

std::size_t Model::position_of(std::int64_t id) const {
  const auto found = std::ranges::find(records, id, &Topic::id);
  if (found != records.end() && !found->hidden) return found - records.begin();
  const std::string topic = "topic " + std::to_string(id);
  if (found != records.end()) throw Error(ErrorCode::kUnknownTopic, topic + " was dropped");
  if (is_parent(id)) throw Error(ErrorCode::kUnknownTopic, topic + " is a parent of other topics");
  if (merged_into.contains(id)) {
    throw Error(ErrorCode::kUnknownTopic,
                topic + " was merged into topic " + std::to_string(merged_into.at(id)));
  }
  throw Error(ErrorCode::kUnknownTopic, "there is no " + topic + "; `ids` lists the ids");
}

void Model::rename(std::int64_t id, const std::string& name) {
  const auto parent = std::ranges::find(parents, id, &Parent::id);
  std::string& own = parent != parents.end() ? parent->name : records[position_of(id)].name;
  check_topic_name(name);
  if (name == own) return;
  check_name_is_free(*this, id, name);
  edits.push_back("renamed " + std::to_string(id) + " (" + own + ") to " + name);
  for (Parent& above : parents) {
    if (above.name == own && children_of(above.id) == std::vector{id}) above.name = name;
  }
  own = name;
}

void Model::merge(const std::vector<std::int64_t>& topic_ids) {
  if (topic_ids.size() < 2) throw Error("a merge needs two topics or more");
  if (std::ranges::any_of(topic_ids, [&](std::int64_t id) { return is_parent(id); })) {
    merge_parents(*this, topic_ids);
    return;
  }
  const Positions parts = positions_of(*this, topic_ids);
  const std::size_t first = parts.front();
  const Positions others(parts.begin() + 1, parts.end());
  edits.push_back("merged " + described(*this, others) + " into " +
                  described(*this, Positions{first}));
  mix_columns(topics, parts, records);
  mix_columns(variational_topics, parts, records);
  mix_columns(landmark_topics, parts, records);
  Topic& merged = records[first];
  Table<double>& joint = topic_cooccurrence;
  for (const auto j : others) {
    const Topic& part = records[j];
    merged.share += part.share;
    merged.prior = std::min(merged.prior + part.prior, kLargestPrior);
    merged.seeds.insert(merged.seeds.end(), part.seeds.begin(), part.seeds.end());
    for (std::size_t i = 0; i < joint.rows(); ++i) joint(first, i) += joint(j, i);
    for (std::size_t i = 0; i < joint.rows(); ++i) joint(i, first) += joint(i, j);
    for (auto& [gone, into] : merged_into) {
      if (into == part.id) into = merged.id;
    }
    merged_into[part.id] = merged.id;
  }
  rearrange(*this, visible_except(*this, others), {});
  rescale(*this);
  Workers alone(1);
  measure_theorem_constants(alone);
}

void Model::drop(const std::vector<std::int64_t>& topic_ids) {
  if (topic_ids.empty()) return;
  const Positions dropped = positions_of(*this, topics_under(*this, topic_ids));
  const Positions remaining = visible_except(*this, dropped);
  const auto has_tokens = [&](std::size_t j) { return records[j].share > 0; };
  if (std::ranges::none_of(remaining, has_tokens)) throw Error("at least one topic must remain");
  edits.push_back("dropped " + described(*this, dropped));
  rearrange(*this, remaining, dropped);
  rescale(*this);
  Workers alone(1);
  measure_theorem_constants(alone);
}

void Model::move(std::int64_t id, std::int64_t parent) {
  if (parents.empty()) throw Error("this model has no parents; fit it with `parents` first");
  if (is_parent(id)) {
    throw Error("topic " + std::to_string(id) + " is a parent, and there are only two levels, so " +
                "it cannot go under another or under its own topic; merge two parents instead");
  }
  const std::size_t j = position_of(id);
  if (!is_parent(parent)) {
    throw Error(ErrorCode::kUnknownTopic,
                "a topic can go only under a parent, which " + std::to_string(parent) + " is not");
  }
  if (records[j].parent == parent) return;
  if (children_of(records[j].parent).size() == 1) {
    throw Error("that would leave the parent " + described(*this, records[j].parent) +
                " empty; merge the two parents instead");
  }
  edits.push_back("moved " + described(*this, Positions{j}) + " into " + described(*this, parent));
  records[j].parent = parent;
}

std::vector<std::int64_t> Model::divide(std::int64_t id, const Model& parts) {
  const std::size_t topic = position_of(id);
  parts.check_columns(word_count());
  const std::size_t k = topic_count();
  const Topic whole = records[topic];
  Matrix divided = divided_words(*this, topic, parts);
  const std::vector<double> sizes = column_sums(divided);
  if (std::ranges::min(sizes) <= 0) throw Error("that many parts would leave one without words");
  for (std::size_t w = 0; w < divided.rows(); ++w) {
    for (std::size_t c = 0; c < sizes.size(); ++c) divided(w, c) /= static_cast<float>(sizes[c]);
  }

  Table<double> joint(k + sizes.size(), k + sizes.size());
  for (std::size_t i = 0; i < k; ++i) std::ranges::copy(topic_cooccurrence.row(i), joint.data(i));
  std::vector<std::int64_t> new_ids(sizes.size());
  std::iota(new_ids.begin(), new_ids.end(), unused_id());
  std::string listed;
  for (std::size_t c = 0; c < sizes.size(); ++c) {
    Topic part{.id = new_ids[c],
               .anchor = parts.records[c].anchor,
               .prior = std::max(static_cast<float>(whole.prior * sizes[c]), kLeastPrior),
               .share = whole.share * sizes[c],
               .seeds = whole.seeds,
               .parent = whole.parent};
    std::erase_if(part.seeds, [&](std::size_t w) { return divided(w, c) == 0; });
    records.insert(records.begin() + static_cast<std::ptrdiff_t>(k + c), std::move(part));
    for (std::size_t i = 0; i < k; ++i)
      joint(i, k + c) = joint(k + c, i) = joint(i, topic) * sizes[c];
    for (std::size_t d = 0; d < sizes.size(); ++d) {
      joint(k + c, k + d) = joint(topic, topic) * parts.topic_cooccurrence(c, d);
    }
    listed += (c == 0 ? "" : ", ") + std::to_string(new_ids[c]);
  }
  topics = side_by_side(side_by_side(column_range(topics, 0, k), divided),
                        column_range(topics, k, topics.columns()));
  // The parts have the whole's landmarks, so their words tell them apart.
  Positions sources(records.size() - sizes.size());
  std::iota(sources.begin(), sources.end(), 0);
  sources.insert(sources.begin() + static_cast<std::ptrdiff_t>(k), sizes.size(), topic);
  landmark_topics = select_columns(landmark_topics, sources);
  topic_cooccurrence = std::move(joint);
  variational_topics = {};
  diagnostics.anchor_separations.clear();
  std::erase_if(merged_into, [&](const auto& merge) { return merge.second == id; });
  edits.push_back("split " + described(*this, Positions{topic}) + " into " + listed);
  rearrange(*this, visible_except(*this, {topic}), {});
  rescale(*this);
  name_topics();
  Workers alone(1);
  measure_theorem_constants(alone);
  return new_ids;
}

void Model::restore_hidden() {
  if (hidden().empty()) return;
  Table<double> joint(records.size(), records.size());
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (records[i].hidden) {
      joint(i, i) = records[i].share;
    } else {
      std::ranges::copy(topic_cooccurrence.row(i), joint.data(i));
    }
    records[i].hidden = false;
  }
  topic_cooccurrence = std::move(joint);
  inverse.reset();
  rescale(*this);
}

void Model::renumber(const std::vector<std::int64_t>& new_ids, std::vector<std::string> new_names) {
  if (!hidden().empty()) throw Error("topics are renumbered before any is dropped");
  if (new_ids.size() != records.size()) throw Error("each topic needs one id");
  new_names.resize(records.size());
  for (std::size_t j = 0; j < records.size(); ++j) {
    records[j].id = new_ids[j];
    records[j].name = std::move(new_names[j]);
  }
  name_topics();
  Positions order(records.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t j) { return records[j].id; });
  rearrange(*this, order, {});
}

}  // namespace killick
