#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/result.hpp"

namespace reflexd {

// Character classes and case are ASCII's, whatever the locale.
constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}
constexpr bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}
constexpr bool is_letter(char c) {
  return is_upper(c) || is_lower(c);
}
constexpr bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}
constexpr char to_lower(char c) {
  return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
}
constexpr char to_upper(char c) {
  return is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
}

std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);

constexpr bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return a.size() == b.size() &&
         std::equal(a.begin(), a.end(), b.begin(), [](char x, char y) { return to_lower(x) == to_lower(y); });
}

// Most words differ in length or in their first letter, which spares a call to compare the rest.
constexpr bool is_same_word(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.empty() || (a.front() == b.front() && a == b));
}

constexpr bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::any_of(choices, [&](std::string_view choice) { return is_same_word(text, choice); });
}

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

// The pieces as one string, allocated once.
std::string concatenate(std::initializer_list<std::string_view> pieces);

// Keeps empty pieces, except that empty text has none.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);

// At most `limit` bytes of the text, cut between characters, with "..." if it was cut.
std::string abbreviate(std::string_view text, std::size_t limit = 60);

// The whole text as a finite number; a sign, leading zeros and an exponent are allowed.
std::optional<double> parse_number(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);

// How many of the leading bytes are UTF-8.
std::size_t utf8_prefix_size(std::string_view bytes);
inline bool is_utf8(std::string_view bytes) {
  return utf8_prefix_size(bytes) == bytes.size();
}

// Decodes bytes in an iconv charset. The error gives the offset of the first byte that does not decode.
Result<std::string> to_utf8(std::string_view bytes, const std::string& charset);

}  // namespace reflexd
