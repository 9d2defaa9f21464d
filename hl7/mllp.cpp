#include "hl7/mllp.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

namespace reflexd::hl7 {
namespace {

constexpr char kStartByte = '\x0b';
constexpr char kEndByte = '\x1c';
constexpr std::string_view kHeaderStart = "MSH|";

constexpr std::array<std::string_view, 2> kMarksBetweenFrames{"\x0b", kHeaderStart};
// A start byte alone is a word processor's line break; before a header, the sender has begun again. Ending
// the frame at an end byte alone would accept half a message.
constexpr std::array<std::string_view, 3> kMarksWithinFrame{"\x0bMSH|", "\x1c\r", "\x1c\n"};

}  // namespace

std::optional<Frame> Framer::next(std::string_view& input) {
  while (!input.empty()) {
    const auto marks =
        mid_frame() ? std::span<const std::string_view>(kMarksWithinFrame) : kMarksBetweenFrames;
    const std::string longer = possible_mark_ + input.front();
    const auto mark = std::ranges::find_if(marks, [&](auto each) { return each.starts_with(longer); });
    std::optional<Frame> found;
    if (mark == marks.end()) {
      found =
          possible_mark_.empty() ? collect(take_plain(input)) : collect(std::exchange(possible_mark_, {}));
    } else {
      input.remove_prefix(1);
      possible_mark_ = longer == *mark ? "" : longer;
      if (longer == *mark) found = follow_mark(*mark);
    }
    if (found) return found;
  }
  return std::nullopt;
}

// The first byte, and those after it that can begin no mark.
std::string_view Framer::take_plain(std::string_view& input) const {
  const char other = mid_frame() ? kEndByte : kHeaderStart.front();
  // A stretch at a time, so that input made of marks is not searched to its end for each of them.
  constexpr std::size_t kStretch = 4096;
  std::string_view plain = input.substr(0, kStretch);
  for (const char mark : {other, kStartByte}) plain = plain.substr(0, plain.find(mark, 1));
  input.remove_prefix(plain.size());
  return plain;
}

std::optional<Frame> Framer::follow_mark(std::string_view mark) {
  if (mark.front() == kEndByte) {
    if (std::exchange(state_, State::kBetween) == State::kSkipping) return std::nullopt;
    return Frame{std::exchange(payload_, {}), has_start_byte_ ? Damage::kNone : Damage::kNoStart};
  }
  std::optional<Frame> abandoned = abandon();
  state_ = State::kCollecting;
  has_start_byte_ = mark.front() == kStartByte;
  if (mark.ends_with(kHeaderStart)) payload_ = kHeaderStart.substr(0, limit_);
  return abandoned;
}

std::optional<Frame> Framer::abandon() {
  state_ = State::kBetween;
  possible_mark_.clear();
  if (payload_.empty()) return std::nullopt;
  return Frame{std::exchange(payload_, {}), Damage::kNoEnd};
}

std::optional<Frame> Framer::collect(std::string_view bytes) {
  if (state_ != State::kCollecting) return std::nullopt;
  if (bytes.size() <= limit_ - payload_.size()) {
    payload_ += bytes;
    return std::nullopt;
  }
  const std::size_t kept = std::min(limit_, kKeptOfOversized);
  Frame oversized{payload_.substr(0, kept), Damage::kOversized};
  oversized.payload += bytes.substr(0, kept - oversized.payload.size());
  std::string().swap(payload_);
  state_ = State::kSkipping;
  return oversized;
}

std::string frame(std::string_view payload) {
  std::string framed;
  framed.reserve(payload.size() + 3);
  framed += kStartByte;
  framed += payload;
  framed += kEndByte;
  framed += '\r';
  return framed;
}

}  // namespace reflexd::hl7
