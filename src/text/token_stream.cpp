#include "text/token_stream.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <tuple>

#include "base/bytes.h"
#include "base/in_order.h"
#include "killick/error.h"
#include "text/pieces.h"

namespace killick {
namespace {

// What a distinct piece or word costs, in all the tables that come to hold it.
constexpr std::size_t kBytesOfAWord = 400;

// Addresses and boilerplate are taken out after splitting.
bool split_alike(Cleaning one, const Cleaning& other) {
  one.addresses = other.addresses;
  one.boilerplate = other.boilerplate;
  return one == other;
}

}  // namespace

TokenStream::TokenStream(Workers& workers, const Storage& storage,
                         const std::optional<Cleaning>& cleaning)
    : workers_(workers),
      storage_(storage),
      store_(storage.for_one_store(), storage.folder),
      cleaning_(cleaning.value_or(Cleaning())),
      holds_text_(!cleaning),
      pieces_(workers.size()) {}

void TokenStream::settle_kind(bool tokens) {
  if (!blank_.empty() && tokens != of_tokens_) {
    throw Error("some documents are texts and some are lists of tokens; give one kind");
  }
  of_tokens_ = tokens;
  most_found_ = 0;
}

template <class Document, class Split>
void TokenStream::add_runs(std::span<const Document> documents, std::size_t run_size, Split split) {
  constexpr std::size_t kRunsAtOnce = 64;
  constexpr std::size_t kLeastPieces = 1000;
  const std::size_t most_pieces =
      std::max(kLeastPieces, 2 * storage_.for_one_store() / kBytesOfAWord);
  std::vector<Run> runs(workers_.size());
  for (std::size_t d = 0; d < documents.size();) {
    std::vector<std::size_t> cuts{d};
    for (std::size_t size = 0; d < documents.size() && cuts.size() <= kRunsAtOnce;) {
      size += documents[d++].size() + 1;
      if (size < run_size && d < documents.size()) continue;
      cuts.push_back(d);
      size = 0;
    }
    const auto make = [&](std::size_t task, std::size_t worker) {
      Run& run = runs[worker];
      run.starts.resize(1);
      run.pieces.clear();
      WordList& own = pieces_[worker];
      split(documents.subspan(cuts[task], cuts[task + 1] - cuts[task]), own.words, run.pieces,
            run.starts);
      own.tokens.resize(own.words.size());
      for (const auto piece : run.pieces) ++own.tokens[piece & ~kAfterBreak];
      std::string bytes;
      append_value(bytes, worker);
      append_vector(bytes, run.starts);
      append_vector(bytes, run.pieces);
      return bytes;
    };
    in_order(workers_, cuts.size() - 1, make, [&](std::size_t, std::string bytes) {
      open_runs_.push_back(store_.add(std::move(bytes)));
    });
    std::size_t pieces = 0;
    for (const WordList& own : pieces_) pieces += own.words.size();
    if (pieces > most_pieces) end_epoch();
  }
}

void TokenStream::split(std::span<const std::string_view> documents) {
  add_runs(documents, std::size_t{1} << 18U, [&](auto texts, auto& pieces, auto& ids, auto& ends) {
    intern_pieces(texts, cleaning_, pieces, ids, ends);
  });
}

void TokenStream::hold(std::span<const std::string_view> documents) {
  constexpr std::size_t kLargestBatch = std::size_t{1} << 24U;
  const std::size_t batch_size = std::min(kLargestBatch, storage_.for_one_store() / 4);
  std::string batch;
  for (const auto text : documents) {
    append_value(batch, text.size());
    batch.append(text);
    if (batch.size() >= batch_size) held_.push_back(store_.add(std::exchange(batch, {})));
  }
  if (!batch.empty()) held_.push_back(store_.add(std::move(batch)));
}

void TokenStream::settle_cleaning(const Cleaning& cleaning) {
  if (of_tokens_ || blank_.empty()) return;
  if (!holds_text_) {
    if (split_alike(cleaning, cleaning_)) return;
    throw Error("the counter was made with one cleaning, and is asked to count with another");
  }
  if (cleaning != cleaning_) {
    cleaning_ = cleaning;
    held_and_split_ = most_found_ = 0;
    epochs_.clear();
  }
  std::string buffer;
  for (; held_and_split_ < held_.size(); ++held_and_split_) {
    // A copy, because splitting adds to the store.
    const std::string batch(store_.get(held_[held_and_split_], buffer));
    std::vector<std::string_view> documents;
    for (ByteReader reader(batch); !reader.rest().empty();) {
      documents.push_back(reader.take(reader.value<std::size_t>()));
    }
    split(documents);
  }
}

void TokenStream::add(std::span<const std::string_view> documents) {
  if (documents.empty()) return;
  settle_kind(false);
  if (holds_text_) {
    hold(documents);
  } else {
    split(documents);
  }
  for (const auto text : documents) {
    blank_.push_back(text.find_first_not_of(" \t\r\n\f\v") == std::string_view::npos);
  }
}

void TokenStream::add_tokens(std::span<const std::vector<std::string_view>> documents) {
  if (documents.empty()) return;
  settle_kind(true);
  add_runs(documents, std::size_t{1} << 15U, intern_tokens);
  for (const auto& tokens : documents) blank_.push_back(tokens.empty());
}

void TokenStream::end_epoch() {
  Epoch& epoch = epochs_.emplace_back();
  epoch.runs = std::exchange(open_runs_, {});
  for (WordList& own : pieces_) epoch.pieces.push_back(store_.add(std::exchange(own, {}).pack()));
}

// Returns the epoch's words, and stores them.
WordList TokenStream::ask_language(Epoch& epoch, std::vector<WordList> pieces,
                                   const Language& language, const Cleaning& cleaning) {
  WordList distinct = std::move(pieces.front());
  std::vector<std::vector<std::uint32_t>> distinct_ids(pieces.size());
  distinct_ids.front().resize(distinct.tokens.size());
  std::iota(distinct_ids.front().begin(), distinct_ids.front().end(), 0);
  for (std::size_t worker = 1; worker < pieces.size(); ++worker) {
    const WordList own = std::move(pieces[worker]);
    distinct_ids[worker] = distinct.add(own.words.strings(), own.tokens);
  }
  auto spellings = distinct.words.strings();
  std::deque<std::string> unmarked;
  for (auto& spelling : spellings) {
    // A given token may hold any byte, but is marked only as a whole.
    const bool marked = of_tokens_
                            ? spelling.starts_with(kAddressMark) && spelling.ends_with(kAddressMark)
                            : spelling.find(kAddressMark) != std::string_view::npos;
    if (marked) spelling = unmarked.emplace_back(cleaned(spelling, cleaning));
  }
  const auto answers = of_tokens_ ? std::vector<std::string>(spellings.begin(), spellings.end())
                                  : language.words(spellings);
  if (answers.size() != spellings.size()) throw Error("a Language must answer for every piece");

  std::vector<std::string_view> said;
  std::vector<double> times;
  Expansion all;
  for (std::size_t id = 0; id < answers.size(); ++id) {
    if (!of_tokens_) {
      for_each_word(answers[id], [&](std::string_view word) { said.push_back(word); });
    } else if (!answers[id].empty()) {
      said.push_back(answers[id]);
    }
    times.resize(said.size(), distinct.tokens[id]);
    all.starts.push_back(static_cast<std::uint32_t>(said.size()));
  }
  distinct = {};
  WordList words;
  all.words = words.add(said, times);
  std::string bytes;
  for (const auto& ids : distinct_ids) {
    Expansion own;
    for (const auto id : ids) {
      std::ranges::copy(all.of(id), std::back_inserter(own.words));
      own.starts.push_back(static_cast<std::uint32_t>(own.words.size()));
    }
    append_vector(bytes, own.words);
    append_vector(bytes, own.starts);
  }
  epoch.words = store_.add(words.pack());
  epoch.expansions = store_.add(std::move(bytes));
  epoch.listed = words.tokens.size();
  epoch.asked = true;
  return words;
}

void TokenStream::find_words(const Language& language, const Cleaning& cleaning, std::size_t most) {
  settle_cleaning(cleaning);
  if (most_found_ == most) return;
  left_out_ = nullptr;
  found_ = {};
  // Most text is one epoch, whose pieces and words never have to be read back.
  found_are_epochs_ = epochs_.empty();
  if (!open_runs_.empty()) {
    workers_.report("counting words", 0);
    Epoch last;
    last.runs = open_runs_;
    for (const WordList& own : pieces_) last.pieces.push_back(store_.add(own.pack()));
    found_ = ask_language(last, std::exchange(pieces_, std::vector<WordList>(workers_.size())),
                          language, cleaning);
    epochs_.push_back(std::move(last));
    open_runs_.clear();
  }
  if (found_.tokens.size() > most) found_are_epochs_ = false;
  if (!found_are_epochs_) find_commonest_words(language, cleaning, most);
  std::ignore = storage_.left_after(static_cast<double>(found_.tokens.size() * kBytesOfAWord));
  most_found_ = most;
}

void TokenStream::forget_words() {
  for (Epoch& epoch : epochs_) epoch.asked = false;
  most_found_ = 0;
}

void TokenStream::find_commonest_words(const Language& language, const Cleaning& cleaning,
                                       std::size_t most) {
  found_ = {};
  std::string buffer;
  std::size_t listed = 0;
  for (Epoch& epoch : epochs_) {
    workers_.report("counting words", 0);
    if (!epoch.asked) {
      std::vector<WordList> pieces;
      pieces.reserve(epoch.pieces.size());
      for (const auto number : epoch.pieces)
        pieces.push_back(WordList::unpack(store_.get(number, buffer)));
      ask_language(epoch, std::move(pieces), language, cleaning);
    }
    listed += epoch.listed;
  }
  const auto source = [&](const WordVisit& visit) {
    workers_.report("counting words", 0);
    for (const Epoch& epoch : epochs_) for_each_packed(store_.get(epoch.words, buffer), visit);
  };
  found_ = commonest_words(source, listed, most);
}

}  // namespace killick
