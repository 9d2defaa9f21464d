#include <algorithm>
#include <deque>
#include <future>

#include <fmt/core.h>

#include "daemon/cli/client/past_files.hpp"
#include "daemon/cli/client/progress.hpp"
#include "daemon/cli/client/remote.hpp"
#include "daemon/cli/commands.hpp"
#include "daemon/cli/file_options.hpp"
#include "daemon/cli/terminal.hpp"
#include "daemon/pipeline/casebook.hpp"
#include "daemon/system/clock.hpp"
#include "daemon/system/files.hpp"
#include "daemon/system/ids.hpp"
#include "engine/base/formats/json.hpp"
#include "engine/base/wording.hpp"
#include "engine/record/report/report_json.hpp"

namespace reflexd::daemon {
namespace {

struct ImportArguments {
  std::vector<std::string> paths;
  bool dry_run = false;
  Remote remote;
  FileOptions options;
};

struct MessageOutcome {
  bool is_resend = false;
  std::vector<std::string> problems;
};
using Outcomes = std::vector<MessageOutcome>;

struct Findings {
  std::int64_t cancers = 0;
  std::int64_t unscreened = 0;
  std::int64_t without_follow_up = 0;
  std::int64_t unsettled = 0;
};

// Where past reports go. A run's problems are its messages'; an error ends the import.
class ImportTarget {
 public:
  virtual ~ImportTarget() = default;

  virtual std::future<Result<Outcomes>> take(std::string run, const std::string& file_name) = 0;
  virtual Result<Findings> findings() = 0;
};

class RunningDaemon : public ImportTarget {
 public:
  explicit RunningDaemon(const ImportArguments& arguments) : arguments_(arguments) {}

  std::future<Result<Outcomes>> take(std::string run, const std::string& file_name) override {
    return std::async(std::launch::async, &RunningDaemon::upload, this, std::move(run), file_name);
  }

  Result<Findings> findings() override {
    REFLEXD_TRY(const json::Document funnel, get("/api/audit/funnel", {{"imported", "true"}}));
    REFLEXD_TRY(const json::Document totals, get("/api/triage/totals", {}));
    const json::Value& all = funnel["items"][0];
    const auto count = [](const json::Value& number) { return number.integer().value_or(0); };
    return Findings{count(all["cancers"]), count(all["cancers"]) - count(all["screened"]),
                    count(all["awaiting_outcome"]), count(totals["items"][0]["unsettled"])};
  }

 private:
  Result<json::Document> get(const std::string& path, Pairs query) const {
    REFLEXD_TRY(const Response response, arguments_.remote.request("GET", path, std::move(query)));
    return response.status >= 400 ? fail(error_in(response)) : json::parse(response.body);
  }

  Result<Outcomes> upload(std::string run, const std::string& file_name) const {
    Pairs query = arguments_.options.given();
    query.insert(query.end(), {{"filename", file_name}, {"import", "true"}});
    REFLEXD_TRY(const Response response,
                arguments_.remote.request("POST", "/api/messages", query, std::move(run),
                                          "application/octet-stream"));
    if (response.status == 401 || response.status == 403 || response.status >= 500) {
      return fail(error_in(response));
    }
    const json::Document body = json::parse(response.body).value_or(json::Document{});
    if (!body["items"].present()) return Outcomes{{.problems = {error_in(response).message()}}};
    Outcomes outcomes;
    for (const json::Value& item : body["items"].elements()) {
      outcomes.push_back({item["resend"].is_true(), item["problems"].strings()});
    }
    return outcomes;
  }

  const ImportArguments& arguments_;
};

class DryRun : public ImportTarget {
 public:
  DryRun(const ImportArguments& arguments, SharedConfiguration configuration)
      : arguments_(arguments), knowledge_{.configuration = std::move(configuration)} {}

  std::future<Result<Outcomes>> take(std::string run, const std::string& file_name) override {
    return std::async(std::launch::deferred, &DryRun::read, this, std::move(run), file_name);
  }

  Result<Findings> findings() override {
    Findings found;
    for (const std::string& json : casebook_.reports()) {
      const Report report = report_from_json(json);
      if (report.key.test) continue;
      found.unsettled += report.unsettled.empty() ? 0 : 1;
      for (const PartReport& part : report.parts) {
        if (!part.triage || part.triage->same_cancer_as || part.triage->cancer == "other") continue;
        ++found.cancers;
        found.unscreened += part.triage->screened ? 0 : 1;
        found.without_follow_up += part.triage->awaits_outcome ? 1 : 0;
      }
    }
    return found;
  }

 private:
  Result<Outcomes> read(const std::string& run, const std::string& file_name) {
    const Result<std::vector<FilePiece>> pieces = split_into_messages(run, file_name);
    if (!pieces) return Outcomes{{.problems = {pieces.error().message()}}};
    Outcomes outcomes;
    for (const FilePiece& piece : *pieces) {
      const Instant time = now();
      const Arrival arrival{
          .id = new_uuid(time),
          .time = time,
          .format = piece.format,
          .raw = piece.raw,
          .peer = std::string(kImportPeer),
          .actor = "import",
          .options = file_options_json(piece.format, arguments_.options.given(), file_name)};
      documents::Texts texts;
      REFLEXD_TRY(Committed committed,
                  casebook_.commit(plan_arrival(arrival, knowledge_, texts), knowledge_));
      if (committed.hold) committed.errors.push_back(*committed.hold);
      std::ranges::transform(
          committed.errors,
          std::back_inserter(outcomes.emplace_back(MessageOutcome{committed.resend}).problems),
          &Error::message);
    }
    return outcomes;
  }

  const ImportArguments& arguments_;
  const Knowledge knowledge_;
  Casebook casebook_;
};

class Import {
 public:
  Import(ImportTarget& target, std::vector<PastFile> files) : target_(target), files_(std::move(files)) {
    for (const PastFile& file : files_) total_bytes_ += file.bytes;
  }

  Result<> run() {
    for (const PastFile& file : files_) {
      const Result<> read = read_in_runs(
          file, [&](std::string run, bool is_hl7) { return send(file, std::move(run), is_hl7); });
      if (failure_) return fail(*failure_);
      if (!read) complain(read.error().message());
    }
    REFLEXD_CHECK(wait_until_only(0));
    progress_.clear();
    REFLEXD_TRY(const Findings found, target_.findings());
    fmt::print("Read {} in {}, of which {} had been read before.\n\n", count_of(messages_, "message"),
               count_of(files_.size(), "file"), resends_);
    fmt::print(
        "{:>9}  colorectal and endometrial cancers in past reports\n{:>9}  never screened\n"
        "{:>9}  deficient, with no follow-up on record\n{:>9}  unsettled cases, live ones included, for a "
        "person to read\n",
        found.cancers, found.unscreened, found.without_follow_up, found.unsettled);
    if (problems_ == 0) return {};
    return fail(Fault::kInvalid, "",
                count_of(problems_, "problem") + " in the input; everything else was read");
  }

 private:
  struct InFlight {
    const PastFile* file = nullptr;
    std::size_t bytes = 0;
    bool is_hl7 = false;
    std::future<Result<Outcomes>> outcomes;
  };

  // Whole reports can go side by side, but a feed's messages keep their order.
  Result<> send(const PastFile& file, std::string run, bool is_hl7) {
    constexpr std::size_t kReportsAtOnce = 4;
    REFLEXD_CHECK(wait_until_only(is_hl7 ? 0 : kReportsAtOnce - 1));
    const std::size_t bytes = run.size();
    in_flight_.push_back({&file, bytes, is_hl7, target_.take(std::move(run), file.path.filename())});
    return {};
  }

  Result<> wait_until_only(std::size_t left) {
    for (; in_flight_.size() > left; in_flight_.pop_front()) {
      InFlight& sent = in_flight_.front();
      const Result<Outcomes> outcomes = sent.outcomes.get();
      if (!outcomes) {
        failure_ = in_file(sent.file->path, outcomes.error());
        failure_->cause += "; run the import again to go on";
        return fail(*failure_);
      }
      if (std::exchange(last_file_, sent.file) != sent.file) messages_of_file_ = 0;
      for (const MessageOutcome& outcome : *outcomes) count(outcome, sent);
      done_bytes_ += sent.bytes;
      progress_.show(std::min(1.0, static_cast<double>(done_bytes_) / static_cast<double>(total_bytes_ + 1)),
                     count_of(messages_, "message"));
    }
    return {};
  }

  void count(const MessageOutcome& outcome, const InFlight& sent) {
    ++messages_;
    ++messages_of_file_;
    resends_ += outcome.is_resend ? 1 : 0;
    for (const std::string& problem : outcome.problems) {
      complain(fmt::format("{}{}: {}", sent.file->path.string(),
                           sent.is_hl7 ? fmt::format(", message {}", messages_of_file_) : "", problem));
    }
  }

  void complain(const std::string& problem) {
    ++problems_;
    progress_.clear();
    print_note(problem);
  }

  ImportTarget& target_;
  const std::vector<PastFile> files_;
  std::deque<InFlight> in_flight_;
  std::optional<Error> failure_;
  ProgressLine progress_;
  const PastFile* last_file_ = nullptr;
  std::uintmax_t total_bytes_ = 0;
  std::uintmax_t done_bytes_ = 0;
  std::int64_t messages_ = 0;
  std::int64_t messages_of_file_ = 0;
  std::int64_t resends_ = 0;
  std::int64_t problems_ = 0;
};

}  // namespace

void add_import(Command root) {
  const auto arguments = std::make_shared<ImportArguments>();
  Command command = root.subcommand(
      "import", "Load past reports through a running daemon, delivering and ordering nothing");
  command.add("PATH", arguments->paths, "Files or folders of HL7, FHIR JSON, tables and reports").required();
  command.flag("--dry-run", arguments->dry_run, "Only give the summary; needs no daemon and no database");
  arguments->remote.add_options(command);
  arguments->options.add_to(command);
  command.examples("  reflexd import --dry-run exports/\n  reflexd import exports/2019.hl7 exports/reports/");
  command.run([arguments]() -> Result<> {
    REFLEXD_TRY(std::vector<PastFile> files, list_past_files(arguments->paths));
    REFLEXD_TRY(Configuration configuration, arguments->remote.installation.configure());
    if (arguments->dry_run) {
      DryRun memory(*arguments, std::move(configuration.shared));
      return Import(memory, std::move(files)).run();
    }
    RunningDaemon daemon(*arguments);
    return Import(daemon, std::move(files)).run();
  });
}

}  // namespace reflexd::daemon
