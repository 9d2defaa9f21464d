#include "daemon/pipeline/job_queue.hpp"

#include <algorithm>
#include <utility>

namespace reflexd::daemon {
namespace {

constexpr std::size_t kJobsWorthOwnCommit = 12;
constexpr std::size_t kMaxBatchJobs = 64;
constexpr std::size_t kMaxBatchBytes = std::size_t{1} << 20U;

// What no other job in flight may touch. A message with no case can still meet its own resend.
std::vector<CaseKey> claims_of(const Change& change) {
  std::vector<CaseKey> keys;
  keys.reserve(change.updates.size());
  for (const Case& update : change.updates) keys.push_back(update.key);
  if (keys.empty()) keys.push_back({.accession = change.digest});
  return keys;
}

// Its cases are not known until the database is read, or its rows could clash with a neighbour's.
bool must_go_alone(const Change& change) {
  return !change.demographics.empty() || !change.aliases.empty() || !change.holds.empty();
}

}  // namespace

JobQueue::JobQueue(std::size_t writers) : seats_(writers) {
  for (Seat& seat : seats_) idle_.push_back(&seat);
}

void JobQueue::push(Job job) {
  std::list<Job> node;
  node.push_back(std::move(job));
  std::unique_lock lock(mutex_);
  waiting_.splice(waiting_.end(), node);
  unlock_and_call_writer(lock);
}

std::vector<Job> JobQueue::take(std::size_t writer) {
  Seat& seat = seats_[writer];
  while (true) {
    std::unique_lock lock(mutex_);
    // Whatever is left waiting at the close is held up by another writer, which will take it next.
    if (std::vector<Job> batch = claim_batch(seat); !batch.empty() || closed_) {
      std::erase(idle_, &seat);
      unlock_and_call_writer(lock);
      return batch;
    }
    seat.calls = 0;
    const bool is_alone = in_flight_ == 0 && idle_.back() == &seat;
    lock.unlock();
    const auto sleep = [&] { seat.calls.wait(0); };
    if (is_alone) {
      seat.vigil.wait([&] { return seat.calls > 0; }, sleep);
    } else {
      sleep();
    }
  }
}

void JobQueue::finish(std::size_t writer) {
  Seat& seat = seats_[writer];
  const std::scoped_lock lock(mutex_);
  for (const CaseKey& key : seat.claimed) busy_.erase(key);
  seat.claimed.clear();
  in_flight_ -= std::exchange(seat.jobs, 0);
  idle_.push_back(&seat);
}

void JobQueue::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  for (Seat& seat : seats_) seat.call();
}

void JobQueue::Seat::call() {
  if (calls++ == 0) calls.notify_one();
}

// A commit costs as much as several jobs, so under load they gather until they are one writer's share.
bool JobQueue::is_batch_due() const {
  return !waiting_.empty() && waiting_.size() >= share();
}

// Batches of equal size keep every processor busy; one writer with most of the jobs would use only one.
std::size_t JobQueue::share() const {
  return std::min((waiting_.size() + in_flight_ + seats_.size() - 1) / seats_.size(), kMaxBatchJobs);
}

void JobQueue::unlock_and_call_writer(std::unique_lock<std::mutex>& lock) {
  Seat* next = is_batch_due() && !idle_.empty() ? idle_.back() : nullptr;
  lock.unlock();
  if (next != nullptr) next->call();
}

std::vector<Job> JobQueue::claim_batch(Seat& seat) {
  std::vector<Job> batch;
  if (!is_batch_due()) return batch;
  const std::size_t most = std::max(share(), kJobsWorthOwnCommit);
  batch.reserve(std::min(waiting_.size(), most));
  std::size_t bytes = 0;
  for (auto job = waiting_.begin(); job != waiting_.end() && batch.size() < most && bytes < kMaxBatchBytes;) {
    const bool alone = must_go_alone(job->change);
    const std::vector<CaseKey> wanted = claims_of(job->change);
    if ((alone && !batch.empty()) ||
        std::ranges::any_of(wanted, [&](const CaseKey& key) { return busy_.contains(key); })) {
      ++job;
      continue;
    }
    busy_.insert(wanted.begin(), wanted.end());
    seat.claimed.insert(seat.claimed.end(), wanted.begin(), wanted.end());
    bytes += job->change.message.raw.size();
    batch.push_back(std::move(*job));
    job = waiting_.erase(job);
    if (alone) break;
  }
  seat.jobs = batch.size();
  in_flight_ += seat.jobs;
  return batch;
}

}  // namespace reflexd::daemon
