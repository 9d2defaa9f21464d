#pragma once

#include <chrono>
#include <thread>

namespace reflexd::daemon {

// Spends a run of short waits awake, because waking a thread takes longer than reading a message.
// It yields to any other work meanwhile, and goes back to sleeping after one long wait. For one thread.
class Vigil {
 public:
  // Returns once `poll` has said true, or `sleep` has returned.
  template <typename Poll, typename Sleep>
  void wait(const Poll& poll, const Sleep& sleep) {
    const Clock::time_point deadline = Clock::now() + kShortWait;
    while (stays_awake_ && Clock::now() < deadline) {
      if (poll()) return;
      std::this_thread::yield();
    }
    sleep();
    stays_awake_ = has_processor_to_spare_ && Clock::now() < deadline;
  }

 private:
  using Clock = std::chrono::steady_clock;

  static constexpr std::chrono::milliseconds kShortWait{1};

  bool has_processor_to_spare_ = std::thread::hardware_concurrency() > 1;
  bool stays_awake_ = false;
};

}  // namespace reflexd::daemon
