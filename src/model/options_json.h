// The options and the plan, as the model file holds them.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "killick/options.h"
#include "killick/plan.h"

namespace killick {

/// A field that is missing keeps its default, and one that is unknown is passed over.
void to_json(nlohmann::json& json, const FitOptions& options);
void from_json(const nlohmann::json& json, FitOptions& options);
void to_json(nlohmann::json& json, const std::optional<Plan>& plan);
void from_json(const nlohmann::json& json, std::optional<Plan>& plan);

/// Format 3 saved each option as text, in an object named "settings".
FitOptions options_of_format_3(const nlohmann::json& settings);

}  // namespace killick
