#include "daemon/inbound/mllp/reception.hpp"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "daemon/inbound/documents/attachments.hpp"
#include "daemon/inbound/formats.hpp"
#include "daemon/pipeline/pipeline.hpp"
#include "daemon/runtime/knowledge.hpp"
#include "daemon/system/clock.hpp"
#include "daemon/system/ids.hpp"
#include "hl7/inbound.hpp"
#include "storage/queries/acknowledgements.hpp"

namespace reflexd::daemon {
namespace {

// Reading a larger message on the I/O thread would delay every other connection.
constexpr std::size_t kInlineBytes = std::size_t{64} << 10U;

// Reading or writing a message takes several copies of it, so the largest take turns at each.
constexpr std::size_t kHugeBytes = std::size_t{4} << 20U;

std::string ack_control_id(std::string uuid) {
  std::erase(uuid, '-');
  return uuid;
}

std::optional<Error> fault_of_frame(hl7::Damage damage, const Limits& limits) {
  switch (damage) {
    case hl7::Damage::kOversized:
      return Error{Fault::kTooLarge, "",
                   fmt::format("the message is larger than {} bytes; only its beginning was kept",
                               limits.message_bytes)};
    case hl7::Damage::kNoStart:
      return Error{Fault::kMalformed, "", "the MLLP frame has no start byte, 0B"};
    case hl7::Damage::kNoEnd:
      return Error{Fault::kMalformed, "",
                   "the MLLP frame has no end, 1C 0D, so the message may be cut short"};
    case hl7::Damage::kNone:
      break;
  }
  return std::nullopt;
}

}  // namespace

bool is_read_at_once(std::string_view message) {
  return message.size() <= kInlineBytes && !documents::may_hold_document(message);
}

Reception::Reception(const hl7::Frame& frame, const std::string& peer, Services& services)
    : services_(services),
      arrival_{.time = now(), .raw = frame.payload, .peer = peer},
      damage_(frame.damage),
      frame_fault_(fault_of_frame(damage_, services.limits)) {
  if (frame_fault_) spdlog::warn("a frame from {} is refused: {}", peer, frame_fault_->cause);
  if (frame_fault_ && damage_ != hl7::Damage::kNoStart) arrival_.options = kPartialMessage;
  arrival_.id = new_uuid(arrival_.time);
}

void Reception::receive(bool at_once, const std::function<void(std::string)>& done) {
  const auto planner = [this](const Knowledge& knowledge) { return plan(knowledge); };
  if (at_once) {
    texts_.forbid_converting();
    services_.pipeline.submit(
        planner, [this, done](const Result<Committed>& committed) { done(acknowledge(committed)); });
    return;
  }
  // Not a worker's, since one sender's slow documents could then take them all.
  own_thread_ = std::jthread([this, planner, done] {
    const Result<Committed> committed = services_.pipeline.commit(planner);
    turn_ = {};
    done(acknowledge(committed));
  });
}

void Reception::take_turn_if_huge() {
  static std::mutex huge_messages;
  if (arrival_.raw.size() >= kHugeBytes && !turn_) turn_ = std::unique_lock(huge_messages);
}

Change Reception::plan(const Knowledge& knowledge) {
  take_turn_if_huge();
  hl7::Inbound inbound = hl7::read(arrival_.raw, knowledge.settings());
  turn_ = {};  // a slow document must not keep it
  header_ = std::move(inbound.header);
  warnings_ = frame_fault_ ? std::vector<Error>() : std::move(inbound.submission.warnings);
  sender_ = inbound.submission.sender;
  mode_ = knowledge.settings().sender(sender_).ack_mode;
  if (frame_fault_) inbound.refusal = frame_fault_;
  Parsed parsed{std::move(inbound.submission), std::move(inbound.refusal), std::move(inbound.digest)};
  Change change = plan_message(
      arrival_, with_documents(std::move(parsed), arrival_, knowledge.settings(), texts_), knowledge);
  take_turn_if_huge();
  return change;
}

std::string Reception::acknowledge(const Result<Committed>& committed) const {
  // The sender has moved on, and would take an answer for that of its next message.
  if (damage_ == hl7::Damage::kNoEnd) return {};
  const std::string control_id = ack_control_id(arrival_.id);
  hl7::Answer answer{
      .outcome = hl7::Outcome::kUnavailable, .mode = mode_, .time = now(), .control_id = control_id};
  std::vector<Error> warnings = warnings_;
  if (!committed) {
    answer.errors = {&committed.error(), 1};
    if (mode_ == AckMode::kSeparate) answer.mode = AckMode::kAsRequested;  // nothing can be queued
    return hl7::acknowledge(header_, answer).frames();
  }
  if (committed->hold) warnings.push_back(*committed->hold);
  answer.warnings = warnings;
  answer.errors = committed->errors;
  answer.outcome = answer.errors.empty() ? hl7::Outcome::kCommitted : hl7::Outcome::kCommittedWithErrors;
  if (committed->outcome == storage::Outcome::kRefused) {
    answer.outcome = damage_ == hl7::Damage::kOversized ? hl7::Outcome::kTooLarge : hl7::Outcome::kRefused;
  }
  return route(hl7::acknowledge(header_, answer));
}

std::string Reception::route(hl7::Acknowledgements due) const {
  if (!due.separate || due.application.empty()) return due.frames();
  try {
    storage::queue_acknowledgement(*services_.sessions.lease(), sender_, due.application);
  } catch (const storage::DatabaseError& error) {
    spdlog::warn("an application acknowledgement goes on its sender's own connection: {}", error.what());
    due.separate = false;
  }
  return due.frames();
}

std::string refuse_unread(std::string_view beginning, const Error& reason, Services& services) {
  const hl7::Inbound inbound = hl7::read(beginning, services.knowledge.current()->settings());
  const std::string control_id = ack_control_id(new_uuid(now()));
  return hl7::acknowledge(inbound.header, {.outcome = hl7::Outcome::kUnavailable,
                                           .errors = {&reason, 1},
                                           .time = now(),
                                           .control_id = control_id})
      .frames();
}

}  // namespace reflexd::daemon
