#pragma once

#include <stdexcept>

namespace killick {

/// Input or a request that cannot be served. The message names the cause and is fit to show a user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace killick
