// The safetensors layout: the header's length, a JSON header, then the arrays. The last array is a
// checksum of every byte before it. docs/reference/formats.md is the specification.
#include <nlohmann/json.hpp>

#include "base/bytes.h"
#include "base/files.h"
#include "base/hashing.h"
#include "base/paths.h"
#include "killick/error.h"
#include "killick/model.h"
#include "model/columns.h"
#include "model/options_json.h"
#include "model/stored_records.h"
#include "text/analyzer_json.h"
#include "text/contact_details.h"

namespace killick {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Diagnostics, documents, copies, too_short,
                                                near_copies, passages, passage_prior_strength,
                                                eigenvalues, next_eigenvalue, anchor_separations,
                                                plan, choice, least_anchor_probability,
                                                cooccurrence_condition, imbalance, refined, passes,
                                                converged, held_out_perplexity, unigram_perplexity,
                                                warnings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parent, id, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Landmarks, encoder, weight_of_meanings, weight_of_topics, sets,
                                   nearest, tokens, least_cosines, sure_cosines, description_tokens,
                                   usual_agreement, low_closeness, least_closeness)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Calibration, low, median, unknown_share, short_length)

namespace {

// The first that a release wrote.
constexpr int kOldestVersion = 3;
constexpr std::size_t kLengthBytes = sizeof(std::uint64_t);
constexpr std::size_t kChecksumBytes = sizeof(std::uint32_t);
// Keys are written in sorted order, so every version's header starts this way.
constexpr std::string_view kHeaderStart = R"({"__metadata__":{"content":"killick model")";

template <class T>
std::string type_name() {
  const char* kind = std::is_signed_v<T> ? "I" : "U";
  return (std::is_floating_point_v<T> ? "F" : kind) + std::to_string(8 * sizeof(T));
}

// Points to the arrays, which must outlive it, so that their bytes are copied only once.
class ArrayWriter {
 public:
  template <class T>
  void add(const std::string& name, const std::vector<T>& values) {
    describe<T>(name, {values.size()}, values.size());
    parts_.push_back(bytes_of(std::span(values)));
  }

  template <class T>
  void add(const std::string& name, const Table<T>& table) {
    add(name, table, table.rows(), 0, table.columns());
  }

  // The first rows of the columns from `begin` to `end`.
  template <class T>
  void add(const std::string& name, const Table<T>& table, std::size_t rows, std::size_t begin,
           std::size_t end) {
    describe<T>(name, {rows, end - begin}, rows * (end - begin));
    for (std::size_t i = 0; i < rows; ++i) {
      parts_.push_back(bytes_of(table.row(i).subspan(begin, end - begin)));
    }
  }

  std::string finish(const Json& metadata) {
    describe<std::uint32_t>("checksum", {1}, 1);
    header_["__metadata__"] = metadata;
    std::string header = header_.dump();
    header.resize((header.size() + 7) / 8 * 8, ' ');  // Aligns the arrays.
    std::string bytes;
    bytes.reserve(kLengthBytes + header.size() + size_);
    append_value<std::uint64_t>(bytes, header.size());
    bytes.append(header);
    for (const std::string_view part : parts_) bytes.append(part);
    append_value(bytes, crc32(bytes));
    return bytes;
  }

 private:
  template <class T>
  static std::string_view bytes_of(std::span<const T> values) {
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
  }

  template <class T>
  void describe(const std::string& name, const std::vector<std::size_t>& shape, std::size_t size) {
    const std::size_t end = size_ + (size * sizeof(T));
    header_[name] = {{"dtype", type_name<T>()}, {"shape", shape}, {"data_offsets", {size_, end}}};
    size_ = end;
  }

  Json header_;
  std::vector<std::string_view> parts_;
  std::size_t size_ = 0;
};

class ArrayReader {
 public:
  ArrayReader(const Json& header, std::string_view data) : header_(header), data_(data) {}

  template <class T>
  void read(const std::string& name, std::vector<T>& values) const {
    if (!header_.contains(name)) return;
    values = start<T>(name).template values<T>(extent(name, 0));
  }

  template <class T>
  void read(const std::string& name, Table<T>& table) const {
    if (!header_.contains(name)) return;
    table = start<T>(name).template table<T>(extent(name, 0), extent(name, 1));
  }

 private:
  [[nodiscard]] std::size_t extent(const std::string& name, std::size_t axis) const {
    return header_.at(name).at("shape").at(axis).get<std::size_t>();
  }

  template <class T>
  [[nodiscard]] ByteReader start(const std::string& name) const {
    const Json& entry = header_.at(name);
    if (entry.at("dtype") != type_name<T>()) throw Error(name + " has the wrong type");
    ByteReader reader(data_);
    reader.take(entry.at("data_offsets").at(0).get<std::size_t>());
    return reader;
  }

  const Json& header_;
  std::string_view data_;
};

// Wider types come first, which keeps every array aligned. The topics' own matrices follow.
template <class AnyModel, class Records, class Visit>
void for_each_array(AnyModel& model, Records& records, Visit visit) {
  visit("ids", records.visible.ids);
  visit("anchors", records.anchors);
  visit("shares", records.visible.shares);
  visit("topic_cooccurrence", model.topic_cooccurrence);
  visit("document_frequencies", model.totals.document_frequencies);
  visit("dropped_ids", records.hidden.ids);
  visit("dropped_shares", records.hidden.shares);
  visit("rare_word_hashes", model.rare_words.hashes);
  if (model.inverse) {
    visit("inverse", model.inverse->matrix);
    visit("inverse_lower", model.inverse->lower);
    visit("inverse_upper", model.inverse->upper);
    visit("inverse_witnesses", model.inverse->witnesses);
  }
  visit("prior", records.visible.prior);
  visit("dropped_prior", records.hidden.prior);
  visit("rare_word_documents", model.rare_words.documents);
  if (model.landmarks) {
    visit("embedding_mean", model.landmarks->mean);
    visit("embedding_axes", model.landmarks->axes);
    visit("word_meanings", model.landmarks->word_meanings);
    visit("word_topics", model.landmarks->word_topics);
    visit("usual_word_topics", model.landmarks->usual_topics);
    visit("landmark_points", model.landmarks->points);
    visit("descriptions", model.landmarks->descriptions);
    visit("landmark_topics", model.landmark_topics);
  }
}

// The file holds the visible and the hidden columns as two arrays, so that another program that
// reads "topics" sees what killick shows.
void write_columns(const std::string& name, const Matrix& columns, std::size_t visible,
                   ArrayWriter& writer) {
  const std::size_t shown = std::min(visible, columns.columns());
  const std::size_t dropped_rows = shown < columns.columns() ? columns.rows() : 0;
  writer.add(name, columns, columns.rows(), 0, shown);
  writer.add("dropped_" + name, columns, dropped_rows, shown, columns.columns());
}

Matrix read_columns(const std::string& name, const StoredRecords& records,
                    const ArrayReader& arrays) {
  Matrix visible;
  Matrix hidden;
  arrays.read(name, visible);
  arrays.read("dropped_" + name, hidden);
  if (hidden.rows() == 0) return visible;
  if (hidden.rows() != visible.rows() || hidden.columns() != records.hidden.ids.size()) {
    throw Error("the dropped topics do not fit the model");
  }
  return side_by_side(visible, hidden);
}

template <class AnyModel, class Records, class Visit>
void for_each_field(AnyModel& model, Records& records, Visit visit) {
  visit("vocabulary", model.vocabulary);
  visit("names", records.visible.names);
  visit("seeds", records.seeds);
  visit("parents", model.parents);
  visit("parent_of", records.parents);
  visit("merged_into", model.merged_into);
  visit("largest_id", model.largest_id);
  visit("dropped_names", records.hidden.names);
  visit("options", model.options);
  visit("has_spare_topic", model.has_spare_topic);
  visit("edits", model.edits);
  visit("documents", model.totals.documents);
  visit("tokens", model.totals.tokens);
  visit("smoothing", model.totals.smoothing);
  visit("diagnostics", model.diagnostics);
  if (model.landmarks) visit("landmarks", *model.landmarks);
  if (model.calibration) visit("off_topic_calibration", *model.calibration);
  if (model.inverse) {
    visit("inverse_delta", model.inverse->delta);
    visit("inverse_bias", model.inverse->bias);
    visit("inverse_converged", model.inverse->converged);
  }
}

// The lines that are there for people to read may quote what a user typed, such as a seed.
void mask_addresses_in(Json& lines) {
  for (Json& line : lines) line = mask_addresses(line.get<std::string>());
}

bool starts_as_model(std::string_view bytes) {
  return bytes.substr(kLengthBytes).starts_with(kHeaderStart);
}

void check_is_model(std::string_view bytes) {
  if (bytes.size() < kLengthBytes + kHeaderStart.size()) {
    throw Error("this is not a killick model, or it is truncated");
  }
  if (!starts_as_model(bytes)) {
    throw Error("this is not a killick model; `fit()` makes one");
  }
}

// Every version ends with the same checksum, so damage is never mistaken for a newer format.
void check_intact(std::string_view bytes) {
  const auto content = bytes.substr(0, bytes.size() - kChecksumBytes);
  if (crc32(content) != ByteReader(bytes.substr(content.size())).value<std::uint32_t>()) {
    throw Error(
        "the model is truncated or damaged (its checksum is wrong); restore it or fit again");
  }
}

// Format 3 kept these among its settings, and left the number of topics to be counted.
void migrate_options(const Json& settings, Model& model) {
  model.options = options_of_format_3(settings);
  model.options.topics = model.records.size() + model.merged_into.size();
  model.diagnostics.choice = settings.value("choice", "");
}

Model parse(std::string_view bytes) {
  ByteReader reader(bytes);
  const auto header_size = reader.value<std::uint64_t>();
  const Json header = Json::parse(reader.take(header_size));
  const Json& metadata = header.at("__metadata__");
  const auto field = [&](const char* name) {
    return Json::parse(metadata.at(name).get<std::string>());
  };
  const int version = field("version").get<int>();
  if (version < kOldestVersion) {
    throw Error("the model has format version " + std::to_string(version) +
                ", which no release of killick wrote; fit it again");
  }
  if (version > Model::kFormatVersion) {
    throw Error("the model has format version " + std::to_string(version) +
                ", which is newer than the " + std::to_string(Model::kFormatVersion) +
                " that this killick reads; upgrade killick");
  }
  Model model;
  if (header.contains("inverse")) model.inverse.emplace();
  if (metadata.contains("landmarks")) model.landmarks.emplace();
  if (metadata.contains("off_topic_calibration")) model.calibration.emplace();
  const ArrayReader arrays(header, bytes.substr(kLengthBytes + header_size));
  // What a file lacks keeps its default, and the checks then find whatever cannot.
  StoredRecords records;
  for_each_array(model, records, [&](const char* name, auto& array) { arrays.read(name, array); });
  for_each_field(model, records, [&](const char* name, auto& value) {
    if (metadata.contains(name)) field(name).get_to(value);
  });
  model.records = records.to_records();
  model.topics = read_columns("topics", records, arrays);
  model.variational_topics = read_columns("variational_topics", records, arrays);
  Json text_fields = analyzer_fields({});
  for (const auto& entry : text_fields.items()) {
    if (metadata.contains(entry.key())) entry.value() = field(entry.key().c_str());
  }
  if (version == kOldestVersion) {
    const Json settings = metadata.contains("settings") ? field("settings") : Json::object();
    migrate_options(settings, model);
    model.text = analyzer_from_first_release(text_fields, settings);
  } else {
    model.text = analyzer_from_fields(text_fields);
  }
  model.check();
  return model;
}

}  // namespace

std::string Model::to_bytes() const {
  check();
  ArrayWriter writer;
  const StoredRecords stored = StoredRecords::from_records(records);
  for_each_array(*this, stored,
                 [&](const char* name, const auto& array) { writer.add(name, array); });
  write_columns("topics", topics, topic_count(), writer);
  write_columns("variational_topics", variational_topics, topic_count(), writer);
  Json fields = analyzer_fields(text);
  fields["version"] = kFormatVersion;
  for_each_field(*this, stored, [&](const char* name, const auto& value) { fields[name] = value; });
  mask_addresses_in(fields["edits"]);
  mask_addresses_in(fields["diagnostics"]["warnings"]);
  Json metadata = {{"content", "killick model"}};
  try {
    for (const auto& field : fields.items()) metadata[field.key()] = field.value().dump();
  } catch (const Json::type_error&) {
    throw Error("a word or name is not valid UTF-8; convert the text to UTF-8 and fit again");
  }
  return writer.finish(metadata);
}

Model Model::from_bytes(std::string_view bytes) {
  try {
    check_is_model(bytes);
    check_intact(bytes);
    return parse(bytes);
  } catch (const Error& error) {
    throw Error(ErrorCode::kUnreadableFile, error.what());
  } catch (const Json::exception& error) {
    throw Error(ErrorCode::kUnreadableFile,
                std::string("the model's header is malformed: ") + error.what());
  }
}

void Model::save(const std::filesystem::path& path) const { replace_file(path, to_bytes()); }

Model Model::load(const std::filesystem::path& path) {
  // A corpus given by mistake is refused before it is read whole.
  const std::string bytes = read_file(path, starts_as_model);
  try {
    return from_bytes(bytes);
  } catch (const Error& error) {
    throw error.prefixed_with(utf8(path));
  }
}

}  // namespace killick
