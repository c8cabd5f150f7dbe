#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

#include "killick/error.h"
#include "killick/update.h"
#include "learn/pairing.h"
#include "learn/spare_topic.h"

namespace killick {
namespace {

// The earlier topics over the model's words.
Matrix aligned(const Model& earlier, const Model& model) {
  if (earlier.vocabulary.empty() || model.vocabulary.empty()) {
    earlier.check_columns(model.word_count());
    return earlier.topics;
  }
  std::unordered_map<std::string_view, std::size_t> row_of;
  for (std::size_t w = 0; w < earlier.word_count(); ++w) row_of.emplace(earlier.vocabulary[w], w);
  Matrix topics(model.word_count(), earlier.topics.columns());
  for (std::size_t w = 0; w < topics.rows(); ++w) {
    const auto found = row_of.find(model.vocabulary[w]);
    if (found != row_of.end()) std::ranges::copy(earlier.topics.row(found->second), topics.data(w));
  }
  return topics;
}

// For each topic, the earlier one that it stands for, or null.
std::vector<const Topic*> forebears_of(const Model& model, const Model& earlier, Workers& workers) {
  const std::size_t k = model.topic_count();
  const std::vector<double> shares = model.overall_shares();
  std::vector<double> frequencies(model.word_count());
  for (std::size_t w = 0; w < frequencies.size(); ++w) {
    frequencies[w] = std::inner_product(shares.begin(), shares.end(), model.topics.data(w), 0.0);
  }
  const Tuning& tuning = model.options.tuning;
  const Pairing pairing = pair_topics(model.topics, std::vector<std::size_t>(k, 1),
                                      aligned(earlier, model), frequencies, tuning, workers);
  std::vector<const Topic*> forebears(k);
  for (std::size_t j = 0; j < k; ++j) {
    if (pairing.similarity[j] < tuning.min_inherited_similarity) continue;
    const std::size_t partner = pairing.partners[j][0];
    // A spare topic is no subject, so it neither gives nor takes an id.
    if (model.has_spare_topic && j == k - 1) continue;
    if (earlier.has_spare_topic && partner == earlier.topic_count()) continue;
    forebears[j] = &earlier.records[partner];
  }
  return forebears;
}

// A theme keeps the name that it was just given. Any other topic takes its forebear's, or else
// keeps its own. If those are taken it is left empty, to be named by its words.
std::vector<std::string> inherited_names(const Model& model,
                                         const std::vector<const Topic*>& forebears) {
  std::vector<std::string> names(forebears.size());
  for (std::size_t j = 0; j < names.size(); ++j) {
    if (!model.records[j].seeds.empty()) names[j] = model.records[j].name;
  }
  for (std::size_t j = 0; j < names.size(); ++j) {
    if (forebears[j] == nullptr || !names[j].empty()) continue;
    if (std::ranges::count(names, forebears[j]->name) == 0) names[j] = forebears[j]->name;
  }
  for (std::size_t j = 0; j < names.size(); ++j) {
    const std::string& own = model.records[j].name;
    if (names[j].empty() && std::ranges::count(names, own) == 0) names[j] = own;
  }
  return names;
}

// The earlier parent, if any, most of which went into this one and makes up most of it.
const Parent* earlier_parent_of(const Parent& parent, const Model& model, const Model& earlier,
                                const std::vector<const Topic*>& forebears) {
  for (const Parent& other : earlier.parents) {
    double of_ours = 0;
    double of_theirs = 0;
    for (const Topic& topic : earlier.visible())
      of_theirs -= topic.parent == other.id ? topic.share : 0;
    for (std::size_t j = 0; j < forebears.size(); ++j) {
      if (model.records[j].parent != parent.id) continue;
      const bool is_shared = forebears[j] != nullptr && forebears[j]->parent == other.id;
      of_ours += is_shared ? model.records[j].share : -model.records[j].share;
      of_theirs += is_shared ? 2 * forebears[j]->share : 0;
    }
    if (of_ours > 0 && of_theirs > 0) return &other;
  }
  return nullptr;
}

void inherit_parents(Model& model, const Model& earlier, const std::vector<const Topic*>& forebears,
                     const std::vector<std::string>& names, std::int64_t& largest_id) {
  std::map<std::int64_t, std::int64_t> new_ids;
  std::vector<Parent> parents;
  for (const Parent& parent : model.parents) {
    const Parent* forebear = earlier_parent_of(parent, model, earlier, forebears);
    Parent& heir =
        parents.emplace_back(forebear != nullptr ? *forebear : Parent{.id = ++largest_id});
    const bool is_free = std::ranges::count(names, parent.name) == 0 &&
                         std::ranges::count(earlier.parents, parent.name, &Parent::name) == 0;
    if (forebear == nullptr && is_free && model.children_of(parent.id).size() > 1)
      heir.name = parent.name;
    new_ids[parent.id] = heir.id;
  }
  for (Topic& topic : model.records) {
    if (topic.parent != Topic::kNoParent) topic.parent = new_ids.at(topic.parent);
  }
  std::ranges::sort(parents, {}, &Parent::id);
  model.parents = std::move(parents);
}

}  // namespace

std::vector<std::int64_t> inherit(Model& model, const Model& earlier, Workers& workers) {
  const std::size_t spare_topics = model.has_spare_topic ? 1 : 0;
  if (model.hidden().size() > spare_topics || !model.merged_into.empty()) {
    throw Error("a model takes an earlier one's ids before it is merged or dropped from");
  }
  model.restore_hidden();
  const std::vector<const Topic*> forebears = forebears_of(model, earlier, workers);

  std::int64_t largest_id = earlier.unused_id() - 1;
  std::vector<std::int64_t> ids(forebears.size());
  for (std::size_t j = 0; j < ids.size(); ++j) {
    ids[j] = forebears[j] != nullptr ? forebears[j]->id : ++largest_id;
  }
  const std::vector<std::string> names = inherited_names(model, forebears);
  inherit_parents(model, earlier, forebears, names, largest_id);
  model.renumber(ids, names);
  model.largest_id = largest_id;
  if (model.has_spare_topic) drop_as_spare(ids.back(), model);

  std::vector<std::int64_t> dropped;
  std::vector<std::int64_t> lost;
  for (const Topic& topic : earlier.records) {
    const bool has_heir = std::ranges::count(ids, topic.id) > 0;
    if (topic.hidden && has_heir) dropped.push_back(topic.id);
    if (!topic.hidden && !has_heir) lost.push_back(topic.id);
  }
  if (dropped.size() < model.topic_count()) model.drop(dropped);
  return lost;
}

}  // namespace killick
