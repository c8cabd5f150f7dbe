// A corpus on disk; docs/reference/formats.md is the specification.
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/blobs.h"
#include "base/bytes.h"
#include "base/hashing.h"
#include "base/paths.h"
#include "killick/error.h"
#include "killick/stored.h"
#include "text/analyzer_json.h"

namespace killick {

using Json = nlohmann::json;

namespace {

namespace fs = std::filesystem;

constexpr std::string_view kManifest = "killick-corpus.json";
constexpr std::string_view kPassagesFolder = "passages";
constexpr std::string_view kUnknownTokens = "unknown-tokens.bin";
constexpr std::string_view kPhrases = "phrases.bin";
constexpr std::size_t kShardBytes = std::size_t{64} << 20U;
constexpr std::size_t kDigits = 16;
constexpr std::string_view kStart = R"({"checksum":")";

std::string shard_name(std::size_t number) {
  std::ostringstream name;
  name << "shard-" << std::setw(5) << std::setfill('0') << number << ".bin";
  return name.str();
}

std::string checksum_of(std::string_view bytes) {
  std::ostringstream digits;
  digits << std::hex << std::setw(kDigits) << std::setfill('0') << xxh64(bytes);
  return digits.str();
}

Json read_manifest(const fs::path& path) {
  const std::string text = read_file(path);
  const std::size_t rest = kStart.size() + kDigits;
  if (text.size() < rest || !text.starts_with(kStart) ||
      text.substr(kStart.size(), kDigits) != checksum_of(std::string_view(text).substr(rest))) {
    throw Error(
        ErrorCode::kUnreadableFile,
        utf8(path) +
            " is truncated or damaged (its checksum is wrong); restore it, or make the corpus "
            "again");
  }
  Json manifest = Json::parse(text);
  if (const int version = manifest.at("version"); version > StoredCorpus::kFormatVersion) {
    throw Error(ErrorCode::kUnreadableFile,
                utf8(path) + " has format version " + std::to_string(version) +
                    ", which is newer than this killick reads; upgrade killick");
  }
  return manifest;
}

Analyzer analyzer_in(const Json& manifest, const fs::path& folder) try {
  const Json& fields = manifest.at("settings");
  if (manifest.at("version") != 1) return analyzer_from_fields(fields);
  Json recorded = Json::object();
  // A caller's notes need not be JSON.
  const Json notes = Json::parse(manifest.value("notes", ""), nullptr, /*allow_exceptions=*/false);
  if (notes.contains("settings") && notes.at("settings").is_object()) {
    recorded = notes.at("settings");
  }
  return analyzer_from_first_release(fields, recorded);
} catch (const Error& error) {
  throw error.prefixed_with(utf8(folder));
}

// Returns the file's checksum, or null if there is nothing to save.
Json save_beside(const fs::path& path, const std::string& bytes) {
  if (bytes.empty()) return {};
  replace_file(path, bytes);
  return xxh64(bytes);
}

// Empty if the checksum is null.
std::string read_beside(const fs::path& path, const Json& checksum) {
  if (checksum.is_null()) return {};
  std::string bytes = fs::exists(path) ? read_file(path) : std::string();
  if (checksum != xxh64(bytes)) {
    throw Error(ErrorCode::kUnreadableFile,
                utf8(path) + " is missing or damaged; restore it, or make the corpus again");
  }
  return bytes;
}

}  // namespace

void StoredCorpus::save(const fs::path& folder, Workers& workers) const {
  if (passages) {
    std::error_code ignored;  // Saving into it then fails, and says why.
    fs::create_directory(folder / kPassagesFolder, ignored);
    passages->save(folder / kPassagesFolder, workers);
  }
  Json shards = Json::array();
  std::string buffer;
  for (std::size_t block = 0; block < counts.blocks();) {
    Json& index = shards.emplace_back();
    const auto write = [&](const File& file) {
      for (std::size_t size = 0; block < counts.blocks() && size < kShardBytes; ++block) {
        workers.report("saving", static_cast<double>(block) / static_cast<double>(counts.blocks()));
        const std::string_view bytes = counts.blobs_->get(block, buffer);
        file.append(bytes);
        size += bytes.size();
        index.push_back({bytes.size(), counts.first_rows_[block + 1] - counts.first_rows_[block],
                         counts.first_entries_[block + 1] - counts.first_entries_[block],
                         xxh64(bytes)});
      }
    };
    replace_file(folder / shard_name(shards.size() - 1), write, true);
  }
  std::vector<std::size_t> blank_rows;
  for (std::size_t row = 0; row < blank.size(); ++row) {
    if (blank[row]) blank_rows.push_back(row);
  }
  std::string unknown;
  append_values(unknown, std::span(unknown_tokens));
  const std::string sample = phrases.words.empty() ? std::string() : phrases.to_bytes();
  const Json manifest = {{"version", kFormatVersion},
                         {"words", counts.vocabulary_size()},
                         {"vocabulary", vocabulary},
                         {"settings", analyzer_fields(analyzer)},
                         {"blank", blank.empty() ? Json() : Json(blank_rows)},
                         {"unknown_tokens", save_beside(folder / kUnknownTokens, unknown)},
                         {"phrases", save_beside(folder / kPhrases, sample)},
                         {"notes", notes},
                         {"has_passages", passages != nullptr},
                         {"shards", std::move(shards)}};
  try {
    const std::string rest = "\"," + manifest.dump().substr(1) + "\n";
    replace_file(folder / kManifest, std::string(kStart) + checksum_of(rest) + rest);
  } catch (const Json::type_error&) {
    throw Error("a word is not valid UTF-8; convert the text to UTF-8");
  }
}

StoredCorpus StoredCorpus::open(const fs::path& folder) try {
  const Json manifest = read_manifest(folder / kManifest);
  StoredCorpus corpus;
  StoredCounts& counts = corpus.counts = StoredCounts(manifest.at("words").get<std::size_t>());
  manifest.at("vocabulary").get_to(corpus.vocabulary);
  corpus.analyzer = analyzer_in(manifest, folder);
  corpus.notes = manifest.value("notes", "");
  for (std::size_t number = 0; const Json& index : manifest.at("shards")) {
    const fs::path path = fs::absolute(folder / shard_name(number++));
    std::error_code missing;
    const std::uint64_t size = fs::file_size(path, missing);
    std::uint64_t offset = 0;
    for (const Json& block : index) {
      const auto [bytes, documents, entries, checksum] = block.get<std::array<std::uint64_t, 4>>();
      if (missing || bytes > size - offset || documents > bytes || entries > bytes) {
        throw Error(ErrorCode::kUnreadableFile,
                    utf8(path) + " is missing or truncated; restore it, or make the corpus again");
      }
      counts.blobs_->refer_to(path, {.offset = offset, .size = bytes, .checksum = checksum});
      counts.first_rows_.push_back(counts.documents() + documents);
      counts.first_entries_.push_back(counts.entries() + entries);
      offset += bytes;
    }
  }
  const std::string unknown =
      read_beside(folder / kUnknownTokens, manifest.value("unknown_tokens", Json()));
  if (!unknown.empty()) {
    corpus.unknown_tokens = ByteReader(unknown).values<UnknownTokens>(counts.documents());
  }
  const std::string sample = read_beside(folder / kPhrases, manifest.value("phrases", Json()));
  if (!sample.empty()) corpus.phrases = PhraseSample::from_bytes(sample);
  if (!manifest.at("blank").is_null()) corpus.blank.resize(counts.documents());
  for (const Json& row : manifest.at("blank")) {
    if (row.get<std::size_t>() < corpus.blank.size()) corpus.blank[row.get<std::size_t>()] = true;
  }
  if (!corpus.vocabulary.empty() && corpus.vocabulary.size() != counts.vocabulary_size()) {
    throw Error(ErrorCode::kUnreadableFile,
                utf8(folder) + ": the corpus's vocabulary does not fit its counts");
  }
  if (manifest.value("has_passages", false)) {
    corpus.passages = std::make_unique<StoredCorpus>(open(folder / kPassagesFolder));
    if (corpus.passages->counts.vocabulary_size() != counts.vocabulary_size() ||
        corpus.passages->vocabulary != corpus.vocabulary) {
      throw Error(ErrorCode::kUnreadableFile,
                  utf8(folder) + ": its passages belong to another corpus; make it again");
    }
  }
  return corpus;
} catch (const Json::exception& error) {
  throw Error(ErrorCode::kUnreadableFile,
              utf8(folder) + ": the corpus's manifest is malformed: " + error.what());
}

}  // namespace killick
