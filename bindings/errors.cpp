#include "errors.h"

#include <nanobind/stl/string_view.h>

#include <array>
#include <string>
#include <utility>

#include "killick/error.h"

namespace killick::python {
namespace {

namespace nb = nanobind;

constexpr const char* kDocstring = R"(Input or a request that killick cannot serve.

The message names the cause, and writes any keyword that would settle it between backticks.

Attributes
----------
code : str
    The kind of fault: "invalid_option", "file_access", "unreadable_file", "memory_limit",
    "unknown_topic", "dependent_topics", or "invalid_input" for any other.
option : str or None
    The keyword whose value would settle the fault, if killick can name one.
)";

// The names in the library's messages that Python spells differently.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kPythonNames{
    {{"topics", "n_components"},
     {"parents", "n_parents"},
     {"threads", "n_jobs"},
     {"top_words", "top"},
     {"ids", "topic_ids_"}}};

nb::object python_error(nb::handle type, const Error& error) {
  std::string message = error.what();
  std::string_view option = error.option();
  for (const auto& [name, python_name] : kPythonNames) {
    if (option == name) option = python_name;
    const std::size_t found = message.find("`" + std::string(name) + "`");
    if (found != std::string::npos) message.replace(found + 1, name.size(), python_name);
  }
  // A message may quote a path or a field that is not UTF-8.
  const nb::object text =
      nb::bytes(message.data(), message.size()).attr("decode")("utf-8", "replace");
  nb::object raised = type(text);
  raised.attr("code") = code_name(error.code());
  if (!option.empty()) raised.attr("option") = option;
  return raised;
}

}  // namespace

void bind_errors(nb::module_& m) {
  const nb::exception<Error> type(m, "KillickError", PyExc_ValueError);
  type.attr("__doc__") = kDocstring;
  type.attr("code") = code_name(ErrorCode::kInvalidInput);
  type.attr("option") = nb::none();
  // This is tried before the translator that the type came with, which knows only the message.
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* payload) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Error& error) {
          auto* raised_type = static_cast<PyObject*>(payload);
          PyErr_SetObject(raised_type, python_error(raised_type, error).ptr());
        }
      },
      type.ptr());
}

}  // namespace killick::python
