#include "engine/case/terminology/phrase_index.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <utf8proc.h>

#include "engine/base/strings.hpp"

namespace reflexd::terminology {
namespace {

constexpr char kDigitBreak = '/';
constexpr std::size_t kLongestGap = 4;

// Each ASCII letter in lower case, each digit as itself, and zero for the rest.
constexpr std::array<char, 0x80> kAsciiKeys = [] {
  std::array<char, 0x80> keys{};
  for (std::size_t code = 0; code < keys.size(); ++code) {
    const auto c = static_cast<char>(code);
    if (is_letter(c) || is_digit(c)) keys[code] = to_lower(c);
  }
  return keys;
}();

constexpr bool is_ascii(char c) {
  return static_cast<unsigned char>(c) < kAsciiKeys.size();
}

constexpr std::string_view ascii_key(char c) {
  const char& key = kAsciiKeys[static_cast<unsigned char>(c)];
  return {&key, key == '\0' ? 0U : 1U};
}

[[gnu::cold]] FoldedCharacter fold_beyond_ascii(std::string_view rest) {
  utf8proc_int32_t character = 0;
  const auto length =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()), std::ssize(rest), &character);
  if (length < 0) return {};
  const auto size = static_cast<std::size_t>(length);
  switch (utf8proc_tolower(character)) {
    case U'α':
      return {"alpha", size};
    case U'β':
    case U'ß':
      return {"beta", size};
    case U'κ':
      return {"kappa", size};
    case U'λ':
      return {"lambda", size};
    case U'µ':
    case U'μ':
      return {"u", size};
    case U'²':
      return {"2", size};
    default:
      break;
  }
  std::array<utf8proc_int32_t, 4> parts{};
  utf8proc_decompose_char(character, parts.data(), parts.size(), UTF8PROC_DECOMPOSE, nullptr);
  const bool is_latin = parts[0] < 0x80 && is_letter(static_cast<char>(parts[0]));
  return {is_latin ? ascii_key(static_cast<char>(parts[0])) : "", size};
}

[[gnu::always_inline]] inline FoldedCharacter fold(std::string_view text, std::size_t at) {
  return is_ascii(text[at]) ? FoldedCharacter{ascii_key(text[at])} : fold_beyond_ascii(text.substr(at));
}

// Calls `take` with each character of the text's key, until it returns false.
template <typename Take>
bool for_each_key(std::string_view text, Take take) {
  bool after_digit = false;
  bool broken = false;
  for (std::size_t at = 0; at < text.size();) {
    const auto [key, size] = fold(text, at);
    at += size;
    if (key.empty()) {
      broken = true;
      continue;
    }
    if (std::exchange(broken, false) && after_digit && is_digit(key[0]) && !take(kDigitBreak)) return false;
    if (!std::ranges::all_of(key, take)) return false;
    after_digit = is_digit(key[0]);
  }
  return true;
}

// Whether a phrase may end at `end`, a place where a run of letters or digits does. "CK" is no phrase in
// "CK16", nor "S100" in "S100A1"; but "ER90%" and "CK7positive" have only lost a space.
bool may_end_phrase(std::string_view text, std::size_t end) {
  const std::size_t next_end = word_end(text, end);
  if (next_end == end) return true;
  if (!is_digit(text[end])) return next_end - end > 2;
  return next_end < text.size() && (text[next_end] == '%' || (text[next_end] == '+' && next_end - end == 1));
}

// Where the next word of a phrase starts, if only joining punctuation lies between `end` and it.
std::optional<std::size_t> next_word(std::string_view text, std::size_t end) {
  const bool after_digit = is_digit(text[end - 1]);
  for (std::size_t at = end; at < text.size() && at - end <= kLongestGap;) {
    const auto [key, size] = fold(text, at);
    if (!key.empty()) {
      // "CK5 6%" is not CK5/6.
      const bool spaced_numbers = after_digit && is_digit(key[0]) && at == end + 1 && is_space(text[end]);
      return spaced_numbers ? std::nullopt : std::optional(at);
    }
    const char c = text[at];
    const bool tight = after_digit && at == end && word_end(text, at + 1) > at + 1;
    const bool joins =
        size > 1 || is_space(c) || std::string_view("-./_'?").find(c) != std::string_view::npos;
    const bool joins_tightly = tight && (c == ':' || c == ',' || c == '+');  // "AE1:AE3", "CAM 5,2"
    if (!joins && !joins_tightly) break;
    at += size;
  }
  return std::nullopt;
}

}  // namespace

FoldedCharacter fold_character(std::string_view text, std::size_t at) {
  return fold(text, at);
}

std::size_t word_end(std::string_view text, std::size_t at) {
  if (at < text.size() && is_digit(text[at])) {
    while (at < text.size() && is_digit(text[at])) ++at;
    return at;
  }
  while (at < text.size() && !is_digit(text[at])) {
    const auto [key, size] = fold(text, at);
    if (key.empty()) break;
    at += size;
  }
  return at;
}

inline std::size_t PhraseIndex::slot_of(std::uint32_t label) const {
  const std::size_t mask = edges_.size() - 1;
  std::size_t slot = (label * 0x9E3779B97F4A7C15ULL >> 40U) & mask;
  while (edges_[slot].label != 0 && edges_[slot].label != label) slot = (slot + 1) & mask;
  return slot;
}

// Gives the root, which is nobody's child, if there is no such edge.
inline std::uint32_t PhraseIndex::step(std::uint32_t node, char key) const {
  if (nodes_[node].to_next == key) return node + 1;
  return nodes_[node].has_edges ? edges_[slot_of(node << 8U | static_cast<unsigned char>(key))].child : 0;
}

std::uint32_t PhraseIndex::grow(std::uint32_t node, char key) {
  if (const std::uint32_t known = step(node, key); known != 0) return known;
  const auto child = static_cast<std::uint32_t>(nodes_.size());
  nodes_.emplace_back();
  if (child == node + 1) {
    nodes_[node].to_next = key;
    return child;
  }
  if (++edge_count_ * 2 > edges_.size()) {
    for (const Edge& edge : std::exchange(edges_, std::vector<Edge>(edges_.size() * 2))) {
      if (edge.label != 0) edges_[slot_of(edge.label)] = edge;
    }
  }
  const std::uint32_t label = node << 8U | static_cast<unsigned char>(key);
  edges_[slot_of(label)] = {label, child};
  nodes_[node].has_edges = true;
  return child;
}

void PhraseIndex::add(std::string_view phrase, std::size_t value) {
  std::uint32_t node = 0;
  for_each_key(phrase, [&](char key) { return (node = grow(node, key)) != 0; });
  if (node != 0 && nodes_[node].value == kNone) nodes_[node].value = static_cast<std::uint32_t>(value);
}

std::optional<std::uint32_t> PhraseIndex::find(std::string_view text) const {
  std::uint32_t node = 0;
  for_each_key(text, [&](char key) { return (node = step(node, key)) != 0; });
  return nodes_[node].value == kNone ? std::nullopt : std::optional(nodes_[node].value);
}

std::optional<PhraseIndex::Match> PhraseIndex::longest_at(std::string_view text, std::size_t at) const {
  const std::size_t start = at;
  std::optional<Match> longest;
  std::uint32_t node = 0;
  while (true) {
    const bool digits = is_digit(text[at]);
    while (at < text.size() && is_digit(text[at]) == digits) {
      const auto [key, size] = fold(text, at);
      if (key.empty()) break;
      for (const char c : key) {
        node = step(node, c);
        if (node == 0) return longest;
      }
      at += size;
    }
    if (node == 0) return longest;
    if (nodes_[node].value != kNone && may_end_phrase(text, at)) longest = Match{nodes_[node].value, at};
    // "B. Right colon" starts with a label, and not with "bright".
    const bool is_label = at == start + 1 && !digits && text.substr(at, 2) == ". ";
    const auto next = next_word(text, at);
    if (!next || is_label) return longest;
    at = *next;
    if (digits && is_digit(text[at])) node = step(node, kDigitBreak);
    if (node == 0) return longest;
  }
}

}  // namespace reflexd::terminology
