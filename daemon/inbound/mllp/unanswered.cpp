#include "daemon/inbound/mllp/unanswered.hpp"

#include <utility>

namespace reflexd::daemon {

void Unanswered::add(hl7::Frame frame, bool at_once, const std::string& peer, Services& services) {
  bytes_ += frame.payload.size();
  Taken& taken = frames_.emplace_back(std::move(frame), peer, services);
  ++awaited_;
  taken.reception.receive(at_once, [this, &taken](std::string answer) {
    taken.answer = std::move(answer);
    count_down();
  });
}

void Unanswered::when_answered(std::function<void(std::string)> done) {
  done_ = std::move(done);
  count_down();
}

void Unanswered::count_down() {
  if (--awaited_ > 0) return;
  std::string answers;
  for (const Taken& taken : frames_) answers += taken.answer;
  std::exchange(done_, {})(std::move(answers));
}

void Unanswered::clear() {
  frames_.clear();
  bytes_ = 0;
  awaited_ = 1;
}

}  // namespace reflexd::daemon
