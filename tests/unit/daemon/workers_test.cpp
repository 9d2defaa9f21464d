#include "daemon/system/workers.hpp"

#include <atomic>
#include <latch>

#include <gtest/gtest.h>

namespace reflexd::daemon {
namespace {

using namespace std::chrono_literals;

TEST(Workers, StartOnlyAsManyThreadsAsAllowedAndFinishAllTheWork) {
  std::latch gate(1);
  std::atomic<int> done = 0;
  Workers workers(3, 1h);
  for (int i = 0; i < 10; ++i) {
    workers.post([&] {
      gate.wait();
      workers.post([&] { ++done; });
    });
  }
  EXPECT_EQ(workers.threads(), 3);
  gate.count_down();
  workers.finish();
  EXPECT_EQ(done, 10);
}

TEST(Workers, EndWhenIdleAndStartAgain) {
  Workers workers(3, 1ms);
  int done = 0;
  for (int round = 1; round <= 20; ++round) {
    workers.post([&] { ++done; });
    while (workers.threads() > 0) std::this_thread::sleep_for(1ms);
    EXPECT_EQ(done, round);
  }
}

}  // namespace
}  // namespace reflexd::daemon
