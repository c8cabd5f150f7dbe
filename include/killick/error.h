#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace killick {

/// What kind of thing went wrong, for a program that wants to react without reading the message.
enum class ErrorCode : std::uint8_t {
  kInvalidInput,     // The documents, the model or the request cannot be used as they are.
  kInvalidOption,    // An option is out of range, or does not go with the others.
  kFileAccess,       // The operating system would not read or write a file.
  kUnreadableFile,   // A stored file is damaged, of another kind, or from a newer version.
  kMemoryLimit,      // The job needs more memory than it is allowed.
  kUnknownTopic,     // No visible topic has the id.
  kDependentTopics,  // The method needs topics that no mixture of the others equals.
};

/// The code as hosts spell it, such as "invalid_option".
std::string_view code_name(ErrorCode code);

/// Input or a request that cannot be served. The message names the cause and is fit to show a user.
///
/// A message writes an option or a function of this library between backticks, by its C++ name:
/// `memory`, `rows="words"`, `merge()`. A host may replace those with its own keywords or flags.
class Error : public std::runtime_error {
 public:
  /// With a message alone, the code is kInvalidInput.
  using std::runtime_error::runtime_error;

  /// `option` must outlive the error, as a string literal does.
  Error(ErrorCode code, const std::string& message, std::string_view option = {})
      : std::runtime_error(message), code_(code), option_(option) {}

  [[nodiscard]] ErrorCode code() const { return code_; }

  /// The option whose value would settle the matter, or nothing.
  [[nodiscard]] std::string_view option() const { return option_; }

  /// The same error, with the place where it arose, such as a file's path, before its message.
  [[nodiscard]] Error prefixed_with(const std::string& place) const {
    return {code_, place + ": " + what(), option_};
  }

 private:
  ErrorCode code_ = ErrorCode::kInvalidInput;
  std::string_view option_;
};

/// An error that gives the name of the option, then "must be", then the requirement.
Error invalid_option(std::string_view option, const std::string& requirement);

}  // namespace killick
