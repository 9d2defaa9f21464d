#include "engine/base/strings.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <memory>

#include <iconv.h>
#include <utf8proc.h>

#include "engine/base/wording.hpp"

namespace reflexd {
namespace {

template <typename Number>
std::optional<Number> parse_whole(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

bool starts_with_ascii_word(std::string_view bytes) {
  std::uint64_t word = 0;
  if (bytes.size() < sizeof word) return false;
  std::memcpy(&word, bytes.data(), sizeof word);
  return (word & 0x8080'8080'8080'8080) == 0;
}

}  // namespace

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = to_lower(c);
  return lower;
}

std::string to_upper(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) c = to_upper(c);
  return upper;
}

std::string concatenate(std::initializer_list<std::string_view> pieces) {
  std::size_t size = 0;
  for (const std::string_view piece : pieces) size += piece.size();
  std::string whole(size, '\0');
  char* end = whole.data();
  for (const std::string_view piece : pieces) end += piece.copy(end, piece.size());
  return whole;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  if (text.empty()) return pieces;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  std::string joined;
  for (const std::string& piece : pieces) {
    if (&piece != &pieces.front()) joined += separator;
    joined += piece;
  }
  return joined;
}

std::string abbreviate(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  while (limit > 0 && continues_character(text[limit])) --limit;
  return std::string(text.substr(0, limit)) + "...";
}

std::optional<double> parse_number(std::string_view text) {
  const auto number = parse_whole<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  return parse_whole<std::int64_t>(text);
}

std::size_t utf8_prefix_size(std::string_view bytes) {
  std::string_view rest = bytes;
  while (!rest.empty()) {
    utf8proc_int32_t character = 0;
    const auto length = starts_with_ascii_word(rest)
                            ? utf8proc_ssize_t{sizeof(std::uint64_t)}
                            : utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()),
                                               std::ssize(rest), &character);
    if (length < 0) break;
    rest.remove_prefix(static_cast<std::size_t>(length));
  }
  return bytes.size() - rest.size();
}

Result<std::string> to_utf8(std::string_view bytes, const std::string& charset) {
  iconv_t opened = iconv_open("UTF-8", charset.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    return fail(Fault::kUnsupported, "", "unknown character set " + charset);
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);

  std::string text(bytes.size(), '\0');
  char* in = const_cast<char*>(bytes.data());
  std::size_t in_left = bytes.size();
  std::size_t written = 0;
  while (in_left > 0) {
    char* out = text.data() + written;
    std::size_t out_left = text.size() - written;
    const bool stopped = iconv(opened, &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1);
    written = text.size() - out_left;
    if (stopped && errno != E2BIG) {
      return fail(Fault::kMalformed, "byte " + std::to_string(bytes.size() - in_left),
                  "not valid " + charset);
    }
    if (stopped) text.resize(text.size() + 2 * in_left + 4);
  }
  text.resize(written);
  return text;
}

}  // namespace reflexd
