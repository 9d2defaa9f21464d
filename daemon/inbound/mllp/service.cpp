#include "daemon/inbound/mllp/service.hpp"

#include <array>
#include <utility>

#include <fmt/core.h>

#include "daemon/inbound/mllp/unanswered.hpp"
#include "daemon/net/completion.hpp"
#include "hl7/mllp.hpp"

namespace reflexd::daemon {
namespace {

// Of a run. A connection has two, so that the writers are at work on one while the other is answered.
constexpr std::size_t kMostFramesInRun = 192;
constexpr std::size_t kMostBytesInRun = std::size_t{1} << 19U;

class MllpConnection {
 public:
  MllpConnection(Link& link, Services& services)
      : link_(link), services_(services), framer_(link.limits().message_bytes) {}

  Task<> run() {
    bool open = true;
    while (open) {
      const Link::Wait wait = framer_.mid_frame() ? Link::Wait::kForRest : Link::Wait::kForever;
      std::string_view input = co_await link_.read(wait);
      const bool has_ended = input.empty();
      const bool filled_buffer = input.size() == Link::kReadBytes;
      while (open && !link_.is_closing()) {
        std::optional<hl7::Frame> frame = framer_.next(input);
        if (!frame) break;
        open = co_await take(*frame);
      }
      // A sender who has more on the way is not waiting for these answers.
      if (open && (!filled_buffer || !link_.has_unread())) open = co_await answer_all();
      if (has_ended) break;
      if (open && !link_.hold(unanswered_bytes() + framer_.held())) {
        co_await answer_all();
        const Error busy{Fault::kUnavailable, "",
                         "too many large messages are in progress; send it again later"};
        co_await give_up_frame(framer_.beginning(), busy);
        co_return;
      }
    }
    if (open && !link_.is_closing()) co_await keep_unfinished();
  }

 private:
  Task<> keep_unfinished() {
    std::optional<hl7::Frame> unfinished = framer_.abandon();
    if (!unfinished) co_return;
    const std::string beginning = unfinished->payload.substr(0, hl7::Framer::kKeptOfOversized);
    co_await take(*unfinished);
    co_await answer_all();
    if (!link_.timed_out()) co_return;
    const Error slow{Fault::kUnavailable, "",
                     fmt::format("the frame did not end within {} s", link_.limits().read_time.count())};
    co_await give_up_frame(beginning, slow);
  }

  // False if the peer has gone, and then no frame is left unanswered.
  Task<bool> take(hl7::Frame& frame) {
    // One that is read on another thread could overtake its neighbours, or be overtaken.
    const bool goes_alone = !is_read_at_once(frame.payload);
    if (goes_alone) {
      const bool open = co_await answer_all();
      if (!open) co_return false;
    }
    link_.hold(unanswered_bytes() + frame.payload.size());
    link_.end_message();
    newer_->add(std::move(frame), !goes_alone, link_.peer(), services_);
    if (!goes_alone) {
      if (newer_->frames() < kMostFramesInRun && newer_->bytes() < kMostBytesInRun) co_return true;
      const bool open = co_await answer_older();
      if (open) co_return true;
      co_await answer_all();
      co_return false;
    }
    co_return co_await answer_all();
  }

  Task<bool> answer_all() {
    const bool was_open = co_await answer_older();
    const bool is_open = co_await answer_older();
    co_return was_open&& is_open;
  }

  // The newer run then becomes the older.
  Task<bool> answer_older() {
    Unanswered& run = *older_;
    std::swap(older_, newer_);
    if (run.frames() == 0) co_return true;
    auto start = [&](const std::function<void(std::string)>& done) { run.when_answered(done); };
    const std::string acknowledgements = co_await completion_of<std::string>(start);
    run.clear();
    link_.end_message();
    if (acknowledgements.empty()) co_return true;
    co_return co_await link_.write(acknowledgements);
  }

  std::size_t unanswered_bytes() const { return older_->bytes() + newer_->bytes(); }

  Task<> give_up_frame(std::string_view beginning, const Error& reason) {
    const std::string refusal = refuse_unread(beginning, reason, services_);
    const bool written = co_await link_.write(refusal);
    if (written) co_await link_.linger();
  }

  Link& link_;
  Services& services_;
  hl7::Framer framer_;
  std::array<Unanswered, 2> runs_;
  Unanswered* older_ = &runs_.front();
  Unanswered* newer_ = &runs_.back();
};

Task<> serve_mllp(Link& link, Services& services) {
  MllpConnection connection(link, services);
  co_await connection.run();
}

}  // namespace

Service mllp_service(Services& services) {
  return {.name = "mllp",
          .allow_list_suffices = true,
          .serve = [&](Link& link) { return serve_mllp(link, services); },
          .busy =
              [&] {
                return refuse_unread(
                    "", {Fault::kUnavailable, "", "too many connections; connect again later"}, services);
              }};
}

}  // namespace reflexd::daemon
