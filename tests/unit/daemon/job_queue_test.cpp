#include "daemon/pipeline/job_queue.hpp"

#include <map>
#include <random>
#include <thread>

#include <gmock/gmock.h>

namespace reflexd::daemon {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Job job_for(const std::string& accession, std::int64_t number = 0) {
  Job job{.generation = number};
  job.change.updates.emplace_back().key.accession = accession;
  return job;
}

std::vector<std::string> accessions_in(const std::vector<Job>& batch) {
  std::vector<std::string> accessions;
  accessions.reserve(batch.size());
  for (const Job& job : batch) accessions.push_back(job.change.updates.front().key.accession);
  return accessions;
}

TEST(JobQueue, HoldsBackACaseUntilItsBatchIsFinished) {
  JobQueue queue(4);
  for (const char* accession : {"A", "B", "A", "C"}) queue.push(job_for(accession));
  EXPECT_THAT(accessions_in(queue.take(0)), ElementsAre("A", "B", "C"));

  queue.push(job_for("D"));
  EXPECT_THAT(accessions_in(queue.take(1)), ElementsAre("D"));
  queue.finish(0);
  EXPECT_THAT(accessions_in(queue.take(0)), ElementsAre("A"));
}

TEST(JobQueue, SharesABacklogAmongItsWriters) {
  JobQueue queue(4);
  for (int number = 0; number < 80; ++number) queue.push(job_for(std::to_string(number)));
  for (std::size_t writer = 0; writer < 4; ++writer) EXPECT_EQ(queue.take(writer).size(), 20U);
}

TEST(JobQueue, GivesAChangeOfPatientsABatchOfItsOwn) {
  JobQueue queue(1);
  Job merge = job_for("B");
  merge.change.aliases.emplace_back();
  queue.push(job_for("A"));
  queue.push(std::move(merge));
  queue.push(job_for("C"));
  EXPECT_THAT(accessions_in(queue.take(0)), ElementsAre("A", "C"));
  queue.finish(0);
  queue.push(job_for("D"));
  EXPECT_THAT(accessions_in(queue.take(0)), ElementsAre("B"));
}

TEST(JobQueue, DealsEveryJobOnceAndEachCasesInOrderEvenAfterItCloses) {
  constexpr std::size_t kWriters = 3;
  JobQueue queue(kWriters);
  std::map<std::string, std::vector<std::int64_t>> pushed{{"A", {}}, {"B", {}}, {"C", {}}, {"D", {}}};
  auto taken = pushed;  // with no lock, since the queue gives a case to one writer at a time
  std::vector<std::jthread> writers;
  writers.reserve(kWriters);
  for (std::size_t writer = 0; writer < kWriters; ++writer) {
    writers.emplace_back([&, writer] {
      for (auto batch = queue.take(writer); !batch.empty(); batch = queue.take(writer)) {
        for (const Job& job : batch) taken.at(job.change.updates[0].key.accession).push_back(job.generation);
        queue.finish(writer);
      }
    });
  }
  std::mt19937 random(1);
  for (std::int64_t number = 0; number < 500; ++number) {
    const std::string accession(1, static_cast<char>('A' + random() % pushed.size()));
    pushed[accession].push_back(number);
    queue.push(job_for(accession, number));
  }
  queue.close();
  writers.clear();
  EXPECT_EQ(taken, pushed);
  EXPECT_THAT(queue.take(0), IsEmpty());
}

}  // namespace
}  // namespace reflexd::daemon
