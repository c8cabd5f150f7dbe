#include "model/options_json.h"

#include <nlohmann/json.hpp>

namespace killick {
namespace {

using Json = nlohmann::json;

Json object_of(const NamedValues& values) {
  Json object;
  for (const auto& [name, value] : values) {
    object[name] = std::visit([](const auto& held) { return Json(held); }, value);
  }
  return object;
}

OptionValue value_of(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number()) return json.get<double>();
  return json.get<std::string>();
}

}  // namespace

void to_json(Json& json, const FitOptions& options) {
  json = object_of(options.values());
  json["tuning"] = object_of(options.tuning_values());
}

void from_json(const Json& json, FitOptions& options) {
  for (const auto& [name, unused] : options.values()) {
    if (json.contains(name)) options.set(name, value_of(json.at(name)));
  }
  const Json tuning = json.value("tuning", Json::object());
  for (const auto& [name, unused] : options.tuning_values()) {
    if (tuning.contains(name)) options.set_tuning(name, value_of(tuning.at(name)));
  }
}

void to_json(Json& json, const std::optional<Plan>& plan) {
  if (!plan) return;
  for_each_plan_field(*plan, [&](const char* name, const auto& value) { json[name] = value; });
}

void from_json(const Json& json, std::optional<Plan>& plan) {
  if (json.is_null()) return;
  const auto read = [&](const char* name, auto& value) { value = json.value(name, value); };
  for_each_plan_field(plan.emplace(), read);
}

FitOptions options_of_format_3(const Json& settings) {
  Json typed = Json::object();
  for (const auto& [name, text] : settings.items()) {
    const Json parsed = Json::parse(text.get<std::string>(), nullptr, /*allow_exceptions=*/false);
    typed[name] = parsed.is_discarded() ? text : parsed;
  }
  // C++ callers could give any tolerance, but no epoch moves more than all of the tokens.
  if (typed.contains("tolerance") && typed["tolerance"] > 1) typed["tolerance"] = 1;
  return typed.get<FitOptions>();
}

}  // namespace killick
