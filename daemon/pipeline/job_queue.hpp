#pragma once

#include <atomic>
#include <cstddef>
#include <list>
#include <mutex>
#include <unordered_set>
#include <vector>

#include "daemon/pipeline/case_cache.hpp"
#include "daemon/pipeline/job.hpp"
#include "daemon/system/vigil.hpp"

namespace reflexd::daemon {

// Deals waiting jobs to writers in batches. No case is in two batches, or twice in one. Thread-safe.
class JobQueue {
 public:
  // Writers are numbered from zero. Each calls take() and finish() in turn.
  explicit JobQueue(std::size_t writers);

  void push(Job job);

  // Waits for a batch. Empty once the queue is closed and has nothing more for this writer.
  std::vector<Job> take(std::size_t writer);

  // Frees the batch's cases, and puts the writer first in line: its caches and its server's are the warmest.
  void finish(std::size_t writer);

  void close();

 private:
  struct Seat {
    void call();

    std::atomic<int> calls = 0;  // an int, which the kernel can wait on
    Vigil vigil;
    std::vector<CaseKey> claimed;
    std::size_t jobs = 0;
  };

  bool is_batch_due() const;
  std::size_t share() const;
  void unlock_and_call_writer(std::unique_lock<std::mutex>& lock);
  std::vector<Job> claim_batch(Seat& seat);

  std::vector<Seat> seats_;
  std::mutex mutex_;
  std::list<Job> waiting_;
  std::size_t in_flight_ = 0;
  std::unordered_set<CaseKey, CaseKeyHash> busy_;  // the cases of the jobs in flight
  std::vector<Seat*> idle_;                        // the last is first in line
  bool closed_ = false;
};

}  // namespace reflexd::daemon
