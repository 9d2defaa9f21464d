#pragma once

#include <functional>
#include <thread>
#include <vector>

#include "daemon/pipeline/case_cache.hpp"
#include "daemon/pipeline/job_queue.hpp"

namespace reflexd::storage {
class SessionPool;
}

namespace reflexd::daemon {

class KnowledgeStore;

// The one path by which cases change. Jobs that wait at the same moment share a commit; there is no timer.
// Thread-safe. A caller that needs its messages kept in order submits the next when the last is done.
class Pipeline {
 public:
  // Told of every job, on a writer's thread, before the job's own completion.
  using Observer = std::function<void(const Change&, const Result<Committed>&)>;

  Pipeline(storage::SessionPool& sessions, KnowledgeStore& knowledge, Observer observer);
  ~Pipeline();  // finishes what was submitted
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  // Plans on the caller's thread, and calls `done` on a writer's once the outcome is durable.
  void submit(Planner plan, Completion done);

  // The same, waiting for the outcome.
  Result<Committed> commit(Planner plan);

 private:
  void run_writer(std::size_t number);

  storage::SessionPool& sessions_;
  KnowledgeStore& knowledge_;
  Observer observer_;
  CaseCache cache_;
  JobQueue queue_;
  std::vector<std::jthread> writers_;
};

}  // namespace reflexd::daemon
