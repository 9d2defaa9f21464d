#include "daemon/pipeline/pipeline.hpp"

#include <future>

#include "daemon/pipeline/writer.hpp"

namespace reflexd::daemon {
namespace {

// Enough to keep the classifiers and the server at work while some wait for the disk.
constexpr std::size_t kWriters = 4;
constexpr std::size_t kCacheBytes = std::size_t{6} << 20U;

}  // namespace

Pipeline::Pipeline(storage::SessionPool& sessions, KnowledgeStore& knowledge, Observer observer)
    : sessions_(sessions),
      knowledge_(knowledge),
      observer_(std::move(observer)),
      cache_(kCacheBytes),
      queue_(kWriters) {
  for (std::size_t i = 0; i < kWriters; ++i) writers_.emplace_back([this, i] { run_writer(i); });
}

Pipeline::~Pipeline() {
  queue_.close();
}

void Pipeline::submit(Planner plan, Completion done) {
  const std::shared_ptr<const Knowledge> knowledge = knowledge_.current();
  Change change;
  try {
    change = plan(*knowledge);
  } catch (const storage::DatabaseError&) {
    throw;
  } catch (const std::exception& defect) {
    // On a worker thread nothing else would catch it, and the sender must still be answered.
    done(fail(Fault::kInternal, "", defect.what()));
    return;
  }
  queue_.push({std::move(plan), std::move(done), std::move(change), knowledge->generation});
}

Result<Committed> Pipeline::commit(Planner plan) {
  // Shared, because the writer may still be inside set_value() when this thread wakes and returns.
  const auto outcome = std::make_shared<std::promise<Result<Committed>>>();
  std::future<Result<Committed>> ready = outcome->get_future();
  submit(std::move(plan),
         [outcome](Result<Committed> committed) { outcome->set_value(std::move(committed)); });
  return ready.get();
}

void Pipeline::run_writer(std::size_t number) {
  Writer writer(sessions_, knowledge_, cache_);
  while (true) {
    std::vector<Job> batch = queue_.take(number);
    if (batch.empty()) return;
    writer.write(batch);
    // Before the answers, so that a lone sender's next message finds this same writer first in line.
    queue_.finish(number);
    for (Job& job : batch) {
      observer_(job.change, *job.outcome);
      job.done(std::move(*job.outcome));
    }
  }
}

}  // namespace reflexd::daemon
