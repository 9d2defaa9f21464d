#include "daemon/system/workers.hpp"

#include <algorithm>
#include <utility>

namespace reflexd::daemon {

void Workers::post(std::function<void()> work) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(std::move(work));
  if (!idle_.empty()) {
    idle_.back()->notify_one();
    idle_.pop_back();
  } else if (running_.size() < most_) {
    Threads started(1);
    started.front() = std::jthread(&Workers::run, this, started.begin());
    running_.splice(running_.end(), started);
  }
}

void Workers::run(Threads::iterator self) {
  Threads earlier;  // joined once the lock is free
  std::condition_variable called;
  const auto is_called = [&] { return std::ranges::find(idle_, &called) == idle_.end(); };
  std::unique_lock lock(mutex_);
  while (true) {
    while (!waiting_.empty()) {
      std::function<void()> work = std::move(waiting_.front());
      waiting_.pop_front();
      lock.unlock();
      std::exchange(work, nullptr)();
      lock.lock();
    }
    if (is_finishing_) break;
    idle_.push_back(&called);
    if (!called.wait_for(lock, quiet_spell_, is_called)) break;
  }
  std::erase(idle_, &called);
  earlier.swap(ended_);
  ended_.splice(ended_.end(), running_, self);
  one_ended_.notify_all();
}

void Workers::finish() {
  Threads last;
  std::unique_lock lock(mutex_);
  is_finishing_ = true;
  for (std::condition_variable* worker : std::exchange(idle_, {})) worker->notify_one();
  one_ended_.wait(lock, [&] { return running_.empty(); });
  last.swap(ended_);
}

std::size_t Workers::threads() const {
  const std::scoped_lock lock(mutex_);
  return running_.size();
}

}  // namespace reflexd::daemon
