#include "parsers.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  if (size > 0)
    killick::test::check_parser(static_cast<unsigned char>(data[0]), {data + 1, size - 1});
  return 0;
}
