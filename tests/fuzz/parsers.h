// What must hold of the C++ parsers for any bytes. libFuzzer and the seeded tests both call it.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "killick/killick.h"

namespace killick::test {

/// What the reader makes of the bytes, fed in pieces of that size: its result, or its error.
template <class Reader, class Describe>
std::string outcome(Reader& reader, std::string_view bytes, std::size_t piece, Describe describe) {
  try {
    for (std::size_t at = 0; at < bytes.size(); at += piece) reader.feed(bytes.substr(at, piece));
    return "read " + describe(reader.finish());
  } catch (const Error& error) {
    return error.what();
  }
}

inline std::string parse(unsigned kind, std::string_view bytes, std::size_t piece) {
  if (kind % 4 == 3) {
    MalletStateReader reader;
    return outcome(reader, bytes, piece, [](const Model& model) {
      model.check();
      return std::to_string(model.totals.tokens);
    });
  }
  CountReader reader({.format = static_cast<CountFormat>(kind % 4), .words = kind / 4 % 8});
  return outcome(reader, bytes, piece, [](const CountFile& file) {
    return std::to_string(file.counts.read(0).fingerprint(0) + file.counts.entries());
  });
}

/// Returns whether the bytes were accepted. Throws if how they are cut changes the outcome.
inline bool check_parser(unsigned kind, std::string_view bytes) {
  const std::string whole = parse(kind, bytes, bytes.size() + 1);
  if (whole != parse(kind, bytes, 3)) throw std::logic_error("the pieces changed: " + whole);
  return whole.starts_with("read ");
}

}  // namespace killick::test
