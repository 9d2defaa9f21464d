#include "hl7/syntax/encoding.hpp"

#include <algorithm>

#include "engine/base/digest.hpp"
#include "engine/base/strings.hpp"

namespace reflexd::hl7 {
namespace {

constexpr std::int64_t kMostSkippedSpaces = 16;

bool can_delimit(char c) {
  return c > ' ' && c < '\x7f' && !is_letter(c) && !is_digit(c);
}

// The name between the escape characters, if `raw` starts with a closed sequence.
std::optional<std::string_view> leading_sequence(std::string_view raw, char escape) {
  if (!raw.starts_with(escape)) return std::nullopt;
  const std::size_t close = raw.find(escape, 1);
  if (close == std::string_view::npos) return std::nullopt;
  return raw.substr(1, close - 1);
}

// Highlighting, layout commands, charset switches and the sender's own sequences.
bool is_formatting(std::string_view name) {
  if (name == "H" || name == "N") return true;
  if (name.starts_with('.')) {
    return is_one_of(name.substr(1, 2), {"fi", "nf", "in", "ti"}) && name.size() < 10;
  }
  if (name.starts_with('C') || name.starts_with('M')) return name.size() >= 5 && from_hex(name.substr(1));
  return name.starts_with('Z') &&
         std::ranges::all_of(name, [](char c) { return is_upper(c) || is_digit(c); });
}

std::optional<std::string> meaning_of(std::string_view name, const Encoding& encoding) {
  const auto character = [](char c) { return std::string(1, c); };
  if (name == "F") return character(encoding.field);
  if (name == "S") return character(encoding.component);
  if (name == "R") return character(encoding.repetition);
  if (name == "E") return character(encoding.escape);
  if (name == "P") return character(encoding.truncation);
  if (name == "T") return character(encoding.subcomponent == '\0' ? '&' : encoding.subcomponent);
  if (name.size() < 10) {
    const std::string command = to_lower(name.substr(0, 3));
    if (is_one_of(command, {".br", ".sp", ".ce"})) return "\n";
    if (command == ".sk") {
      const std::int64_t count = parse_integer(trim(name.substr(3))).value_or(1);
      return std::string(static_cast<std::size_t>(std::clamp<std::int64_t>(count, 1, kMostSkippedSpaces)),
                         ' ');
    }
  }
  if (is_formatting(name)) return "";
  return std::nullopt;
}

// Consumes adjacent \X..\ sequences together, because one character's bytes may be spread over several.
bool consume_hexadecimal(std::string_view& raw, const Encoding& encoding, std::string& text) {
  const std::string_view start = raw;
  std::string bytes;
  while (const auto name = leading_sequence(raw, encoding.escape)) {
    const auto more = name->size() > 1 && name->starts_with('X') ? from_hex(name->substr(1)) : std::nullopt;
    if (!more) break;
    bytes += *more;
    raw.remove_prefix(name->size() + 2);
  }
  if (bytes.empty()) return false;
  const auto decoded = to_utf8(bytes, encoding.charset);
  if (!decoded) {
    text += start.substr(0, start.size() - raw.size());
    return true;
  }
  char previous = '\0';
  for (const char c : *decoded) {
    if (c != '\0' && (c != '\n' || previous != '\r')) text += c == '\r' ? '\n' : c;
    previous = c;
  }
  return true;
}

void append_escaped(std::string& out, char c) {
  constexpr std::string_view kDelimiters = "|^~\\&";
  constexpr std::string_view kLetters = "FSRET";
  const std::size_t at = is_letter(c) || is_digit(c) ? std::string_view::npos : kDelimiters.find(c);
  if (at != std::string_view::npos) {
    out += {'\\', kLetters[at], '\\'};
  } else if (static_cast<unsigned char>(c) < ' ') {
    out += "\\X" + to_upper(to_hex({&c, 1})) + '\\';
  } else {
    out += c;
  }
}

}  // namespace

std::optional<Encoding> read_encoding(std::string_view text) {
  if (text.size() < 8 || !text.starts_with("MSH") || !can_delimit(text[3])) return std::nullopt;
  const std::string_view declared =
      text.substr(4, text.substr(4, 6).find_first_of(std::string{text[3], '\r', '\n'}));
  const auto is_usable = [&](char c) { return can_delimit(c) && declared.find(c) == declared.rfind(c); };
  if (declared.size() < 3 || declared.size() > 5 || !std::ranges::all_of(declared, is_usable)) {
    return std::nullopt;
  }
  Encoding encoding{.field = text[3], .component = declared[0], .repetition = declared[1]};
  // In "^~&" it is the backslash that was lost on the way, not the last delimiter.
  const bool lacks_escape = declared.substr(2) == "&";
  encoding.escape = lacks_escape ? '\0' : declared[2];
  if (!lacks_escape) encoding.subcomponent = declared.size() > 3 ? declared[3] : '\0';
  if (declared.size() == 5) encoding.truncation = declared[4];
  return encoding;
}

std::string unescape(std::string_view raw, const Encoding& encoding) {
  std::string text;
  for (std::size_t open = 0; (open = raw.find(encoding.escape)) != std::string_view::npos;) {
    text += raw.substr(0, open);
    raw.remove_prefix(open);
    if (consume_hexadecimal(raw, encoding, text)) continue;
    const auto name = leading_sequence(raw, encoding.escape);
    const auto meaning = name ? meaning_of(*name, encoding) : std::nullopt;
    text += meaning ? std::string_view(*meaning) : raw.substr(0, 1);
    raw.remove_prefix(meaning ? name->size() + 2 : 1);
  }

  text += raw;
  return text;
}

std::string escape(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (const char c : text) append_escaped(out, c);
  return out;
}

std::string to_standard_delimiters(std::string_view raw, const Encoding& encoding) {
  std::string out;
  for (const char c : raw) {
    if (c == encoding.component) {
      out += '^';
    } else if (c == encoding.repetition) {
      out += '~';
    } else if (c == encoding.escape) {
      out += '\\';
    } else if (c == encoding.subcomponent) {
      out += '&';
    } else {
      append_escaped(out, c);
    }
  }
  return out;
}

}  // namespace reflexd::hl7
