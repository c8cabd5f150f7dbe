// Reads other tools' files of counts. Bytes are fed in pieces of any size, so the caller chooses
// where they come from and unpacks them. A mistake throws Error with its line. Nothing is allocated
// on a header's word alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "killick/model.h"
#include "killick/stored.h"

namespace killick {

enum class CountFormat : std::uint8_t { kUci, kLdaC, kMatrixMarket };

/// What the rows of a Matrix Market file are.
enum class Orientation : std::uint8_t { kUnknown, kDocuments, kWords };

struct CountFileOptions {
  static constexpr std::uint64_t kMaxEntries = 10'000'000'000;
  /// Documents may outnumber entries by this much.
  static constexpr std::uint64_t kMaxEmptyDocuments = 10'000'000;

  CountFormat format = CountFormat::kUci;
  /// The size of the vocabulary, or zero if it is not known.
  std::size_t words = 0;
  /// If unknown, the marks that gensim and Cell Ranger leave settle it, and then `words`. If
  /// nothing does, that is an error.
  Orientation rows = Orientation::kUnknown;
  // NOLINTNEXTLINE(readability-redundant-member-init): callers may then leave it out unwarned.
  Storage storage = {};
};

struct CountFile {
  StoredCounts counts;
  /// Harmless disagreements that the user should hear of.
  std::vector<std::string> notes;
};

class CountReader {
 public:
  explicit CountReader(const CountFileOptions& options);
  CountReader(const CountReader&) = delete;
  CountReader& operator=(const CountReader&) = delete;
  ~CountReader();

  void feed(std::string_view bytes);
  CountFile finish();

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
};

/// Reads what MALLET's --output-state writes, once it is unpacked.
class MalletStateReader {
 public:
  MalletStateReader();
  MalletStateReader(const MalletStateReader&) = delete;
  MalletStateReader& operator=(const MalletStateReader&) = delete;
  ~MalletStateReader();

  void feed(std::string_view bytes);

  /// The topics are (count + β) / (total + Vβ), with MALLET's α and the shares of its tokens.
  Model finish();

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace killick
