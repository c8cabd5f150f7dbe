#include "base/decimals.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>

namespace killick {
namespace {

TEST(Decimals, ReadAsTheCLibraryDoes) {
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp,bugprone-random-generator-seed)
  for (int trial = 0; trial < 3000; ++trial) {
    const double number = std::ldexp(static_cast<double>(random()) - 1e9, (trial % 150) - 100);
    std::array<char, 80> text{};
    const int digits = trial % 19;
    ASSERT_GT(
        std::snprintf(text.data(), text.size(), trial % 2 == 0 ? "%.*f" : "%.*E", digits, number),
        0);
    EXPECT_EQ(parse_decimal(text.data()), std::strtod(text.data(), nullptr)) << text.data();
    EXPECT_EQ(parse_decimal(decimal_text(number)), number);
  }
  EXPECT_EQ(parse_decimal(".5"), 0.5);
  EXPECT_EQ(parse_decimal("5."), 5);
  EXPECT_EQ(decimal_text(3), "3");
  EXPECT_EQ(decimal_text(0.1), "0.1");
}

TEST(Decimals, RefuseAnythingElse) {
  for (const char* text : {"", "-", ".", "e3", "1e", "1e+", "1e+-3", "1,5", "1.2.3", "--1", "0x10",
                           "nan", "1e999", " 1"}) {
    EXPECT_FALSE(parse_decimal(text)) << text;
  }
}

}  // namespace
}  // namespace killick
