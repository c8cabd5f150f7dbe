// Paths in messages.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "killick/error.h"

namespace killick {

/// On Windows, path::string would give a code page that lacks most characters.
inline std::string utf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

/// "cannot VERB NAME: REASON"
inline Error file_error(std::string_view verb, const std::string& name, const std::string& reason) {
  return {ErrorCode::kFileAccess, "cannot " + std::string(verb) + " " + name + ": " + reason};
}

}  // namespace killick
