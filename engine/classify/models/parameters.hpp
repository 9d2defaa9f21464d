#pragma once

#include <string_view>

#include "engine/base/result.hpp"
#include "engine/formats/json.hpp"

namespace reflexd {

// A number that a model's document must have. The error names the member.
inline Result<double> number_parameter(const json::Value& object, std::string_view name) {
  if (const auto number = object[name].number()) return *number;
  return fail(Fault::kInvalid, object.key.empty() ? std::string(name) : object.key + "." + std::string(name),
              "the model needs a number here");
}

}  // namespace reflexd
