#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "engine/base/strings.hpp"
#include "hl7/syntax/encoding.hpp"

// The parser. It copies and allocates nothing: each type here is a view of the message's text and of its
// Encoding, which must outlive it. Positions count from 1, and what was not sent is empty.
namespace reflexd::hl7 {

// A field, or a repetition, component or subcomponent of one.
class Field {
 public:
  Field(std::string_view raw, const Encoding& encoding) : raw_(raw), encoding_(&encoding) {}

  std::string_view raw() const { return raw_; }
  const Encoding& encoding() const { return *encoding_; }
  // The two quotation marks that tell a receiver to delete its value.
  bool is_null() const { return raw_ == R"("")"; }
  bool empty() const { return raw_.empty() || is_null(); }

  // Of the first repetition.
  Field component(std::size_t position) const { return piece(encoding_->component, position); }
  Field subcomponent(std::size_t position) const { return piece(encoding_->subcomponent, position); }

  // Each removes the first piece from this view and returns it.
  Field take_repetition() { return take(encoding_->repetition); }
  Field take(char delimiter) {
    const std::string_view first = raw_.substr(0, raw_.find(delimiter));
    raw_.remove_prefix(first.size() < raw_.size() ? first.size() + 1 : first.size());
    return {first, *encoding_};
  }

  // Unescaped and trimmed. Delimiters within it stay as they are.
  std::string text() const {
    if (empty()) return {};
    const std::string_view trimmed = trim(raw_);
    const bool is_plain = trimmed.find(encoding_->escape) == std::string_view::npos;
    return is_plain ? std::string(trimmed) : unescape(trimmed, *encoding_);
  }

 private:
  Field piece(char delimiter, std::size_t position) const;

  std::string_view raw_;
  const Encoding* encoding_;
};

class Segment {
 public:
  // No field that reflexd reads lies further on.
  static constexpr std::size_t kMostFields = 40;

  Segment(std::string_view line, const Encoding& encoding);

  std::string_view line() const { return line_; }
  std::string_view name() const { return line_.substr(0, ends_[0]); }

  // Numbered as the standard does, so that MSH-2 follows the name. MSH-1 is empty.
  Field operator[](std::size_t position) const {
    const std::size_t index = position - unsplit_fields_;
    if (index == 0 || index >= count_) return {{}, *encoding_};
    const std::size_t begin = ends_[index - 1] + 1;
    return {{line_.data() + begin, ends_[index] - begin}, *encoding_};
  }

 private:
  std::string_view line_;
  const Encoding* encoding_;
  std::size_t unsplit_fields_ = 0;  // MSH-1 is the separator itself
  std::size_t count_ = 0;
  std::array<std::size_t, kMostFields + 1> ends_;
};

// Whether the line starts with a segment's name, followed by the separator or by nothing.
bool starts_segment(std::string_view line, char field_separator);

// Cuts text into lines that end in CR, LF or both, skipping blank lines, indentation and framing bytes.
// Where the first line ends in CR, a later LF that no segment follows is a line break within a value.
class Lines {
 public:
  Lines(std::string_view text, char field_separator);

  // Empty at the end.
  std::string_view next();

 private:
  std::size_t line_end();

  std::string_view text_;
  char field_separator_;
  std::size_t position_ = 0;
  std::size_t next_return_;  // remembered, so that text without any CR is searched only once
  bool ends_in_returns_;
};

// The text without a byte-order mark, white space, NULs and framing bytes at its start.
std::string_view skip_padding(std::string_view text);

}  // namespace reflexd::hl7
