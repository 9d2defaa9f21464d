#include "hl7/syntax/segment.hpp"

#include <algorithm>

#include "engine/base/strings.hpp"

namespace reflexd::hl7 {

Field Field::piece(char delimiter, std::size_t position) const {
  // Pieces are a few bytes long, so one plain pass beats a search for each delimiter.
  const char* begin = raw_.begin();
  const char* end = begin;
  for (; end != raw_.end() && *end != encoding_->repetition; ++end) {
    if (*end != delimiter) continue;
    if (--position == 0) return {{begin, end}, *encoding_};
    begin = end + 1;
  }
  return {{position == 1 ? begin : end, end}, *encoding_};
}

Segment::Segment(std::string_view line, const Encoding& encoding) : line_(line), encoding_(&encoding) {
  for (std::size_t at = 0; at <= line.size() && count_ < ends_.size(); ++at) {
    // Most fields are empty, and need no search.
    if (at < line.size() && line[at] != encoding.field) {
      at = std::min(line.find(encoding.field, at), line.size());
    }
    ends_[count_++] = at;
  }
  if (name() == "MSH") unsplit_fields_ = 1;
}

bool starts_segment(std::string_view line, char field_separator) {
  const auto continues_name = [](char c) { return is_upper(c) || is_digit(c); };
  return line.size() >= 3 && is_upper(line[0]) && continues_name(line[1]) && continues_name(line[2]) &&
         (line.size() == 3 || line[3] == field_separator);
}

std::string_view skip_padding(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  while (!text.empty()) {
    if (static_cast<unsigned char>(text.front()) <= ' ') {
      text.remove_prefix(1);
    } else if (text.starts_with(kByteOrderMark)) {
      text.remove_prefix(kByteOrderMark.size());
    } else {
      break;
    }
  }
  return text;
}

Lines::Lines(std::string_view text, char field_separator)
    : text_(skip_padding(text)),
      field_separator_(field_separator),
      next_return_(std::min(text_.find('\r'), text_.size())),
      ends_in_returns_(text_.substr(0, next_return_).find('\n') == std::string_view::npos) {}

std::size_t Lines::line_end() {
  if (next_return_ < position_) next_return_ = std::min(text_.find('\r', position_), text_.size());
  const std::string_view candidate = text_.substr(0, next_return_);
  for (std::size_t feed = position_; (feed = candidate.find('\n', feed)) != std::string_view::npos;) {
    const std::string_view following = skip_padding(candidate.substr(feed));
    if (!ends_in_returns_ || following.empty() || starts_segment(following, field_separator_)) return feed;
    feed = candidate.size() - following.size();
  }
  return next_return_;
}

std::string_view Lines::next() {
  // Implementation guides print the terminator, and files copied from them keep it.
  constexpr std::string_view kPrintedReturn = "<CR>";
  position_ = text_.size() - skip_padding(text_.substr(position_)).size();
  std::string_view line = text_.substr(position_, line_end() - position_);
  position_ += line.size();
  if (line.size() > kPrintedReturn.size() && line.ends_with(kPrintedReturn)) {
    line.remove_suffix(kPrintedReturn.size());
  }
  return line;
}

}  // namespace reflexd::hl7
