#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/result.hpp"

namespace reflexd::json {

inline constexpr std::size_t kMaxDepth = 64;
inline constexpr std::size_t kMaxValues = 2'000'000;
inline constexpr std::size_t kNoValueLimit =
    SIZE_MAX;  // for what reflexd stored, whose names are not checked

enum class Kind : std::uint8_t { kAbsent, kNull, kBoolean, kNumber, kString, kArray, kObject };

// A parsed JSON value. Reading never fails: a missing member, or a value of another kind, reads as absent
// or empty, so `bundle["entry"][0]["resource"]["id"].string()` needs no checks on the way.
struct Value {
  Kind kind = Kind::kAbsent;
  std::uint32_t begin = 0;  // for an object or an array, its bytes in the parsed text are [begin, end)
  std::uint32_t end = 0;
  std::string key;              // its name, if it is a member
  std::string text;             // a string's content; a number or a boolean as it was spelled
  std::vector<Value> children;  // elements or members, in order

  const Value& operator[](std::string_view name) const;
  const Value& operator[](std::size_t index) const;

  bool present() const { return kind != Kind::kAbsent && kind != Kind::kNull; }
  bool is_true() const { return kind == Kind::kBoolean && text == "true"; }
  const std::string& string() const;
  std::optional<double> number() const;
  std::optional<std::int64_t> integer() const;
  std::span<const Value> elements() const;
  std::span<const Value> members() const;
  std::vector<std::string> strings() const;
};

// Strict UTF-8 JSON, after an optional byte order mark, with no name twice in an object. The error names the
// line and the column.
Result<Value> parse(std::string_view text, std::size_t max_values = kMaxValues);

}  // namespace reflexd::json
