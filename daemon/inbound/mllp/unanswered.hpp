#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <functional>
#include <string>

#include "daemon/inbound/mllp/reception.hpp"

namespace reflexd::daemon {

// The frames that a connection has taken and not yet answered. Those of a sender who does not wait share
// commits in this way, and are still answered in turn.
class Unanswered {
 public:
  // Starts the frame on its way to its commit.
  void add(hl7::Frame frame, bool at_once, const std::string& peer, Services& services);

  std::size_t frames() const { return frames_.size(); }
  std::size_t bytes() const { return bytes_; }

  // Calls `done`, on any thread, with all their answers once the last is committed. Nothing may be added, and
  // this object must live, until then; clear() comes next.
  void when_answered(std::function<void(std::string)> done);
  void clear();

 private:
  struct Taken {
    Taken(hl7::Frame taken, const std::string& peer, Services& services)
        : frame(std::move(taken)), reception(frame, peer, services) {}

    hl7::Frame frame;
    std::string answer;
    Reception reception;
  };

  void count_down();

  std::deque<Taken> frames_;
  std::size_t bytes_ = 0;
  std::atomic<std::size_t> awaited_ = 1;  // the frames' answers, and the call of when_answered()
  std::function<void(std::string)> done_;
};

}  // namespace reflexd::daemon
