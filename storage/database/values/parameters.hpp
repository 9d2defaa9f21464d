#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/time.hpp"

namespace reflexd::storage {

// A statement's parameter, in PostgreSQL's text form. Values never enter the SQL itself.
class Parameter {
 public:
  Parameter(std::nullopt_t /*null*/) {}
  Parameter(std::string text) : text_(std::move(text)) {}
  Parameter(std::string_view text) : text_(text) {}
  Parameter(const char* text) : text_(text) {}
  Parameter(bool truth) : text_(truth ? "true" : "false") {}
  Parameter(std::integral auto number) : text_(std::to_string(number)) {}
  Parameter(Instant time) : text_(to_iso8601(time)) {}
  Parameter(const std::vector<std::string>& array);
  template <typename T>
  Parameter(const std::optional<T>& value) : Parameter(value ? Parameter(*value) : Parameter(std::nullopt)) {}

  static Parameter bytes(std::string_view bytes);
  static Parameter null_if_empty(std::string_view text) {
    return text.empty() ? Parameter(std::nullopt) : text;
  }

  const std::optional<std::string>& text() const { return text_; }

 private:
  std::optional<std::string> text_;
};

using Parameters = std::vector<Parameter>;

// Assembles a statement whose conditions depend on the caller, so that the planner sees only those that
// apply.
class Statement {
 public:
  explicit Statement(std::string_view sql, const Parameters& values = {}) { add(sql, values); }

  // Appends SQL in which each ? stands for the next of `values`.
  Statement& add(std::string_view sql, const Parameters& values = {});

  // Appends "AND condition", in which ? stands for the value, unless the value is null or empty.
  Statement& and_if(std::string_view condition, const Parameter& value);

  const std::string& sql() const { return sql_; }
  const Parameters& parameters() const { return parameters_; }

 private:
  std::string sql_;
  Parameters parameters_;
};

}  // namespace reflexd::storage
