#include "killick/error.h"

namespace killick {

std::string_view code_name(ErrorCode code) {
  switch (code) {
    case ErrorCode::kInvalidInput:
      break;
    case ErrorCode::kInvalidOption:
      return "invalid_option";
    case ErrorCode::kFileAccess:
      return "file_access";
    case ErrorCode::kUnreadableFile:
      return "unreadable_file";
    case ErrorCode::kMemoryLimit:
      return "memory_limit";
    case ErrorCode::kUnknownTopic:
      return "unknown_topic";
    case ErrorCode::kDependentTopics:
      return "dependent_topics";
  }
  return "invalid_input";
}

Error invalid_option(std::string_view option, const std::string& requirement) {
  return {ErrorCode::kInvalidOption, std::string(option) + " must be " + requirement, option};
}

}  // namespace killick
