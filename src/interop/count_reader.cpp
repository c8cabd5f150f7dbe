#include <algorithm>

#include "base/lines.h"
#include "interop/entry_sorter.h"
#include "killick/count_files.h"
#include "text/pieces.h"

namespace killick {

using std::to_string;

namespace {

// gensim leaves a line of 50 spaces for the sizes, and writes them over it when it has finished.
bool is_padded_by_gensim(std::string_view sizes) {
  constexpr std::size_t kReservedWidth = 50;
  return sizes.size() >= kReservedWidth && sizes.find("     ") != std::string_view::npos;
}

}  // namespace

class CountReader::Parser : public LineParser {
 public:
  explicit Parser(const CountFileOptions& options) : options_(options), entries_(options.storage) {}

  CountFile finish() {
    flush();
    if (options_.format != CountFormat::kLdaC) check_against_header();
    if (entries_.size() == 0) refuse("the file ends without any counts");
    if (documents_ > entries_.size() + CountFileOptions::kMaxEmptyDocuments) {
      refuse("there are " + to_string(documents_) + " documents but only " +
             to_string(entries_.size()) + " counts; the limit is 10 million empty documents");
    }
    return {.counts = entries_.finish(documents_, columns_), .notes = std::move(notes_)};
  }

 protected:
  void parse(std::string_view line) override {
    if (options_.format == CountFormat::kLdaC) {
      parse_document(Fields(line));
    } else if (sizes_.size() == 3) {
      if (line.front() == '%') return;
      if (dense_) {
        parse_dense_entry(Fields(line));
      } else {
        parse_entry(Fields(line));
      }
    } else if (options_.format == CountFormat::kMatrixMarket &&
               (!seen_banner_ || line.front() == '%')) {
      parse_comment(line);
    } else {
      parse_sizes(line);
    }
  }

 private:
  void parse_comment(std::string_view line) {
    if (line.starts_with("%metadata_json")) mark_ = Orientation::kWords;
    if (std::exchange(seen_banner_, true)) return;
    constexpr std::size_t kLongestBanner = 200;
    std::string banner(line.substr(0, kLongestBanner));
    std::ranges::transform(banner, banner.begin(), ascii_lower);
    Fields fields(banner);
    const bool is_matrix = fields.take() == "%%matrixmarket" && fields.take() == "matrix";
    const std::string_view layout = fields.take();
    const std::string_view values = fields.take();
    const std::string_view symmetry = fields.take();
    dense_ = layout == "array";
    valued_ = values != "pattern";
    symmetric_ = symmetry == "symmetric";
    const bool known_layout = dense_ ? valued_ : layout == "coordinate";
    if (!is_matrix || !known_layout || values == "complex" ||
        (symmetry != "general" && !symmetric_)) {
      refuse(
          "counts need a first line such as \"%%MatrixMarket matrix coordinate integer general\"");
    }
  }

  void parse_sizes(std::string_view line) {
    Fields fields(line);
    const std::size_t expected = dense_ ? 2 : 3;
    while (!fields.empty() && sizes_.size() < expected) {
      sizes_.push_back(number<std::uint64_t>(fields.take(), "a size in the header"));
    }
    if (!fields.empty()) {
      refuse(std::string("the header has more than ") + (dense_ ? "two" : "three") + " sizes");
    }
    if (sizes_.size() < expected) return;
    if (symmetric_ && sizes_[0] != sizes_[1]) refuse("a symmetric matrix must be square");
    if (dense_) sizes_.push_back(dense_entries());
    if (sizes_[2] > CountFileOptions::kMaxEntries) {
      refuse("the header claims " + to_string(sizes_[2]) + " entries; the limit is 10 billion");
    }
    if (is_padded_by_gensim(line)) mark_ = Orientation::kDocuments;
    transposed_ =
        options_.format == CountFormat::kMatrixMarket && orientation() == Orientation::kWords;
    documents_ = sizes_[transposed_ ? 1 : 0];
    header_words_ = sizes_[transposed_ ? 0 : 1];
    if (header_words_ > Counts::kMaxVocabulary || documents_ > UINT32_MAX ||
        documents_ > sizes_[2] + CountFileOptions::kMaxEmptyDocuments) {
      refuse("the header claims " + to_string(documents_) + " documents and " +
             to_string(header_words_) +
             " words; the limits are 4 billion documents, 10 million of them empty, and 20 million "
             "words");
    }
    columns_ = options_.words > 0 ? options_.words : header_words_;
  }

  [[nodiscard]] std::uint64_t dense_entries() const {
    if (std::max(sizes_[0], sizes_[1]) > UINT32_MAX)
      refuse("a size is over the limit of 4 billion");
    return symmetric_ ? sizes_[0] * (sizes_[0] + 1) / 2 : sizes_[0] * sizes_[1];
  }

  [[nodiscard]] Orientation orientation() const {
    if (symmetric_) return Orientation::kDocuments;  // Both readings give the same counts.
    if (options_.rows != Orientation::kUnknown) return options_.rows;
    if (mark_ != Orientation::kUnknown) return mark_;
    const std::uint64_t words = options_.words;
    const bool exact = sizes_[0] == words || sizes_[1] == words;
    const auto could_be_words = [&](std::uint64_t size) {
      return exact ? size == words : size < words;
    };
    if (could_be_words(sizes_[0]) == could_be_words(sizes_[1])) {
      refuse("the " + to_string(sizes_[0]) + " rows could be documents or words" +
             (words > 0 ? ", given a vocabulary of " + to_string(words) : "") +
             R"(; say which with `rows="documents"` or `rows="words"`)");
    }
    return could_be_words(sizes_[0]) ? Orientation::kWords : Orientation::kDocuments;
  }

  [[nodiscard]] float count_in(std::string_view field) const {
    // Nearly all counts are whole, and those parse several times faster.
    const auto whole = parse_whole<std::uint32_t>(field);
    const double count = whole ? *whole : number<double>(field, "a count");
    const bool in_range = count >= 0 && count <= Counts::kMaxCount;
    if (!in_range) refuse("a count must be from 0 to a billion");
    return static_cast<float>(count);
  }

  void parse_entry(Fields fields) {
    const auto row = number<std::uint64_t>(fields.take(), "a row's number");
    const auto column = number<std::uint64_t>(fields.take(), "a column's number");
    const float count = valued_ ? count_in(fields.take()) : 1;
    if (!fields.empty()) refuse("an entry has more fields than a row, a column and a count");
    ++entries_read_;
    add_cell(row, column, count);
    if (symmetric_) add_mirror_image(row, column, count);
  }

  // The values come column by column. In a symmetric matrix each column starts at the diagonal.
  void parse_dense_entry(Fields fields) {
    if (entries_read_ == sizes_[2]) refuse("there are more values than the header's sizes allow");
    const float count = count_in(fields.take());
    if (!fields.empty()) refuse("a Matrix Market array has one value on each line");
    ++entries_read_;
    if (count > 0) {
      add_cell(dense_row_, dense_column_, count);
      if (symmetric_) add_mirror_image(dense_row_, dense_column_, count);
    }
    if (++dense_row_ > sizes_[0]) {
      ++dense_column_;
      dense_row_ = symmetric_ ? dense_column_ : 1;
    }
  }

  void add_mirror_image(std::uint64_t row, std::uint64_t column, float count) {
    seen_below_diagonal_ |= row > column;
    seen_above_diagonal_ |= row < column;
    if (seen_below_diagonal_ && seen_above_diagonal_) {
      refuse("the first line says symmetric, but there are entries on both sides of the diagonal");
    }
    // NOLINTNEXTLINE(readability-suspicious-call-argument): the swap is the point.
    if (row != column) add_cell(column, row, count);
  }

  // Rows and columns are the file's, counted from 1.
  void add_cell(std::uint64_t row, std::uint64_t column, float count) {
    const std::uint64_t document = transposed_ ? column : row;
    const std::uint64_t word = transposed_ ? row : column;
    if (document < 1 || document > documents_) {
      refuse("document " + to_string(document) + " is outside the header's 1 to " +
             to_string(documents_));
    }
    if (word < 1 || word > columns_) {
      refuse("word " + to_string(word) + " is outside the " +
             (options_.words > 0 ? "vocabulary" : "header") + "'s 1 to " + to_string(columns_));
    }
    add(document - 1, word - 1, count);
  }

  void parse_document(Fields fields) {
    const auto promised = number<std::uint64_t>(fields.take(), "the number of pairs");
    const std::uint64_t limit = options_.words > 0 ? options_.words : Counts::kMaxVocabulary;
    std::uint64_t pairs = 0;
    for (; !fields.empty(); ++pairs) {
      const std::string_view pair = fields.take();
      const std::size_t colon = pair.find(':');
      if (colon == std::string_view::npos) refuse("expected pairs of the form word:count");
      const auto word = number<std::uint64_t>(pair.substr(0, colon), "a word's number");
      if (word >= limit) {
        refuse("word " + to_string(word) + " is outside the vocabulary's 0 to " +
               to_string(limit - 1));
      }
      add(documents_, word, count_in(pair.substr(colon + 1)));
      columns_ = std::max<std::uint64_t>({columns_, options_.words, word + 1});
    }
    if (pairs != promised) {
      const std::string problem =
          to_string(pairs) + " pairs, where the line says " + to_string(promised);
      if (pairs < promised && cut_short()) refuse(problem + "; the file is truncated");
      // gensim counts the tiny values that it leaves out.
      if (notes_.empty())
        notes_.push_back("line " + to_string(line_number()) + " has " + problem +
                         "; every pair was read");
    }
    if (++documents_ > entries_.size() + CountFileOptions::kMaxEmptyDocuments) {
      refuse("there are more than the limit of 10 million empty documents");
    }
  }

  void add(std::uint64_t document, std::uint64_t word, float count) {
    entries_.add(static_cast<std::uint32_t>(document), static_cast<std::uint32_t>(word), count);
  }

  void check_against_header() {
    if (sizes_.size() < 3) refuse("the file ends inside its header");
    const std::string entries = "the header says " + to_string(sizes_[2]) +
                                " entries, but there are " + to_string(entries_read_);
    if (entries_read_ < sizes_[2])
      refuse(entries + "; the file is truncated, or its header needs correcting");
    if (entries_read_ > sizes_[2]) notes_.push_back(entries + "; all were read");
    if (header_words_ != columns_) {
      notes_.push_back("the header says " + to_string(header_words_) +
                       " words and the vocabulary has " + to_string(columns_) +
                       "; every word that is used is in the vocabulary");
    }
  }

  CountFileOptions options_;
  bool seen_banner_ = false;
  bool valued_ = true;
  bool dense_ = false;
  bool symmetric_ = false;
  bool seen_below_diagonal_ = false;
  bool seen_above_diagonal_ = false;
  bool transposed_ = false;
  Orientation mark_ = Orientation::kUnknown;  // Cell Ranger writes metadata; gensim pads its sizes.
  std::vector<std::uint64_t> sizes_;
  std::uint64_t entries_read_ = 0;
  std::uint64_t dense_row_ = 1;
  std::uint64_t dense_column_ = 1;
  std::uint64_t documents_ = 0;
  std::uint64_t header_words_ = 0;
  std::uint64_t columns_ = 0;
  EntrySorter entries_;
  std::vector<std::string> notes_;
};

CountReader::CountReader(const CountFileOptions& options)
    : parser_(std::make_unique<Parser>(options)) {}
CountReader::~CountReader() = default;
void CountReader::feed(std::string_view bytes) { parser_->feed(bytes); }
CountFile CountReader::finish() { return parser_->finish(); }

}  // namespace killick
