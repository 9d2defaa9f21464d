#include "daemon/cli/server/server.hpp"

#include <csignal>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <malloc.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <systemd/sd-daemon.h>

#include "daemon/cli/server/housekeeper.hpp"
#include "daemon/cli/server/startup.hpp"
#include "daemon/inbound/folder/watcher.hpp"
#include "daemon/inbound/mllp/service.hpp"
#include "daemon/outbound/dispatcher.hpp"
#include "daemon/pipeline/monitoring/metrics.hpp"
#include "daemon/pipeline/pipeline.hpp"
#include "daemon/runtime/knowledge.hpp"
#include "daemon/runtime/logging.hpp"
#include "daemon/runtime/shared_settings.hpp"
#include "daemon/system/workers.hpp"
#include "daemon/web/api/routes.hpp"
#include "daemon/web/router.hpp"
#include "daemon/web/service.hpp"

namespace reflexd::daemon {
namespace {

// A request keeps its worker while it waits for a commit, so this bounds how many can share one.
constexpr std::size_t kWorkerThreads = 48;
constexpr std::chrono::milliseconds kTick{100};

void prepare_process() {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  // Each heap keeps its peak, and glibc would allow eight of them for every processor.
  constexpr int kMostHeaps = 8;
  mallopt(M_ARENA_MAX, kMostHeaps);  // NOLINT(concurrency-mt-unsafe): no other thread has started.
  // Left to itself, glibc raises this to 32 MB, and the heaps then keep what large messages have freed.
  constexpr int kLargestInHeap = 1 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestInHeap);  // NOLINT(concurrency-mt-unsafe)
  // That also fixes this at 128 KB, which would give back and fault in the memory of every batch.
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestInHeap);  // NOLINT(concurrency-mt-unsafe)
  // A message is read on one thread and freed on another, and tidying the "fast" bins cost more than they
  // saved.
  mallopt(M_MXFAST, 0);  // NOLINT(concurrency-mt-unsafe)
  // The usual soft limit of 1024 descriptors is below the limits on connections.
  rlimit descriptors{};
  if (getrlimit(RLIMIT_NOFILE, &descriptors) != 0) return;
  descriptors.rlim_cur = descriptors.rlim_max;
  setrlimit(RLIMIT_NOFILE, &descriptors);
}

void log_outcome(const Change& change, const Result<Committed>& committed) {
  if (!committed || change.digest.empty()) return;
  const bool needs_attention = !committed->errors.empty() || committed->hold;
  spdlog::log(needs_attention ? spdlog::level::warn : spdlog::level::debug, "message {} from {}: {}",
              committed->message_id, change.message.peer, name_of(committed->outcome));
}

// Members are declared in the order of their need for each other, and so stop in the reverse.
class Server {
 public:
  Server(const Invocation& invocation, const Configuration& configuration, const Database& database)
      : invocation_(invocation),
        allowance_{configuration.limits},
        sessions_(database.serving_url, configuration.limits.database_time) {}

  Result<> run(const Configuration& configuration) {
    REFLEXD_CHECK(mllp_.open(configuration.mllp));
    REFLEXD_CHECK(http_.open(configuration.http));
    REFLEXD_CHECK(adopt_shared_settings(configuration));
    REFLEXD_CHECK(prepare_watched_folder(configuration.watched_folder));
    const Dispatcher dispatcher(services_);
    const FolderWatcher watcher(configuration.watched_folder, services_);
    const Housekeeper housekeeper(sessions_, knowledge_);

    asio::co_spawn(io_, await_signals(), asio::detached);
    asio::co_spawn(io_, keep_time(), asio::detached);
    spdlog::info("reflexd {} is ready: MLLP on {}, HTTP on {}", REFLEXD_VERSION,
                 to_string(configuration.mllp.address), to_string(configuration.http.address));
    sd_notify(0, "READY=1");
    io_.run();
    workers_.finish();
    return {};
  }

 private:
  void observe(const Change& change, const Result<Committed>& committed) {
    metrics_.count_message(change, committed);
    log_outcome(change, committed);
  }

  Result<> adopt_shared_settings(const Configuration& configuration) {
    try {
      const auto session = sessions_.lease();
      REFLEXD_CHECK(take_settings_from_file(*session, configuration));
      return knowledge_.refresh(*session);
    } catch (const storage::DatabaseError& error) {
      return fail(Fault::kUnavailable, "database", error.what());
    }
  }

  Task<> await_signals() {
    while (true) {
      const int signal = co_await signals_.async_wait(asio::use_awaitable);
      if (signal != SIGHUP) break;
      if (const Result<> reloaded = reload(); !reloaded) {
        spdlog::error("kept the old configuration: {}", reloaded.error().message());
      }
    }
    spdlog::info("stopping, after the messages in flight");
    sd_notify(0, "STOPPING=1");
    stopping_ = true;
    mllp_.drain();
    http_.drain();
  }

  // Addresses, folders, the database and the limits change only at a restart.
  Result<> reload() {
    REFLEXD_TRY(const Configuration configuration, invocation_.configure());
    REFLEXD_TRY(Listener::Policy mllp_policy, mllp_.load_policy(configuration.mllp));
    REFLEXD_TRY(Listener::Policy http_policy, http_.load_policy(configuration.http));
    mllp_.adopt(std::move(mllp_policy));
    http_.adopt(std::move(http_policy));
    configure_logging(configuration);
    services_.in_background([this, configuration] {
      const Result<> adopted = adopt_shared_settings(configuration);
      if (adopted) {
        spdlog::info("reloaded the configuration");
      } else {
        spdlog::error("kept the old shared settings: {}", adopted.error().message());
      }
    });
    return {};
  }

  // While this runs the I/O thread has work, so it stays for the answers that other threads still owe.
  Task<> keep_time() {
    constexpr int kTicksBetweenHeartbeats = 10;
    asio::steady_timer timer(io_);
    for (int ticks = 0; !stopping_ || mllp_.connections() + http_.connections() > 0;
         ticks = (ticks + 1) % kTicksBetweenHeartbeats) {
      if (ticks == 0) sd_notify(0, "WATCHDOG=1");
      timer.expires_after(kTick);
      co_await timer.async_wait(asio::use_awaitable);
      mllp_.enforce_deadlines();
      http_.enforce_deadlines();
      metrics_.set_load({mllp_.connections(), http_.connections(), allowance_.buffered});
    }
  }

  const Invocation& invocation_;
  Allowance allowance_;
  asio::io_context io_{1};
  storage::SessionPool sessions_;
  KnowledgeStore knowledge_;
  Metrics metrics_;
  Pipeline pipeline_{sessions_, knowledge_, std::bind_front(&Server::observe, this)};
  Services services_{allowance_.limits,
                     sessions_,
                     knowledge_,
                     pipeline_,
                     metrics_,
                     [this](std::function<void()> work) { workers_.post(std::move(work)); },
                     [this] { return stopping_.load(); }};
  Router router_{all_routes(), services_};
  Workers workers_{kWorkerThreads, std::chrono::seconds(5)};
  Listener mllp_{io_, mllp_service(services_), allowance_};
  Listener http_{io_, http_service(router_, services_), allowance_};
  asio::signal_set signals_{io_, SIGTERM, SIGINT, SIGHUP};
  std::atomic<bool> stopping_ = false;
};

}  // namespace

Result<> serve(const Invocation& invocation) {
  REFLEXD_TRY(const Configuration configuration, invocation.configure());
  configure_logging(configuration);
  prepare_process();
  REFLEXD_TRY(const Database database, prepare_database(configuration));
  return Server(invocation, configuration, database).run(configuration);
}

}  // namespace reflexd::daemon
