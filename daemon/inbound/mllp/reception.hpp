#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "daemon/inbound/documents/texts.hpp"
#include "daemon/pipeline/change.hpp"
#include "daemon/runtime/services.hpp"
#include "hl7/ack.hpp"
#include "hl7/mllp.hpp"

namespace reflexd::daemon {

// One frame's way from the wire, through the pipeline, to its acknowledgement.
class Reception {
 public:
  Reception(const hl7::Frame& frame, const std::string& peer, Services& services);

  // Calls `done`, on any thread, with the bytes to send back: only after the commit, and empty if the sender
  // asked for no answer. This object and the frame must live until then. `at_once` is what
  // is_read_at_once() says of it.
  void receive(bool at_once, const std::function<void(std::string)>& done);

 private:
  void take_turn_if_huge();
  Change plan(const Knowledge& knowledge);
  std::string acknowledge(const Result<Committed>& committed) const;
  // Stores what goes on a connection of its own, and returns the rest.
  std::string route(hl7::Acknowledgements due) const;

  Services& services_;
  Arrival arrival_;
  hl7::Damage damage_;
  std::optional<Error> frame_fault_;
  hl7::Header header_;
  std::vector<Error> warnings_;
  AckMode mode_ = AckMode::kAsRequested;
  std::string sender_;
  documents::Texts texts_;
  std::unique_lock<std::mutex> turn_;
  std::jthread own_thread_;  // last, so that it ends before the rest goes
};

// Whether receive() has handed the message to the pipeline by the time it returns.
bool is_read_at_once(std::string_view message);

// The frames that refuse a message of which only the beginning, or nothing, was read. The sender may try
// again.
std::string refuse_unread(std::string_view beginning, const Error& reason, Services& services);

}  // namespace reflexd::daemon
