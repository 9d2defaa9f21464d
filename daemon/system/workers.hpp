#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

namespace reflexd::daemon {

// Threads for work that may block. One starts only when the others are busy, and ends after a quiet spell,
// since each keeps its stack and the allocator's caches. Thread-safe.
class Workers {
 public:
  Workers(std::size_t most, std::chrono::milliseconds quiet_spell) : most_(most), quiet_spell_(quiet_spell) {}
  ~Workers() { finish(); }
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  // The work must not throw.
  void post(std::function<void()> work);

  // Waits for all that was posted, and for whatever that posts.
  void finish();

  std::size_t threads() const;

 private:
  using Threads = std::list<std::jthread>;

  void run(Threads::iterator self);

  const std::size_t most_;
  const std::chrono::milliseconds quiet_spell_;
  mutable std::mutex mutex_;
  std::deque<std::function<void()>> waiting_;
  std::vector<std::condition_variable*> idle_;  // the last is called first, so that the others can end
  Threads running_;
  Threads ended_;  // the last to end, until another joins it
  std::condition_variable one_ended_;
  bool is_finishing_ = false;
};

}  // namespace reflexd::daemon
