#include <filesystem>

#include <fmt/core.h>

#include "daemon/inbound/file_intake.hpp"
#include "daemon/inbound/formats.hpp"
#include "daemon/pipeline/casebook.hpp"
#include "daemon/web/api/routes.hpp"
#include "engine/base/strings.hpp"
#include "engine/record/report/headline.hpp"
#include "engine/record/report/report_json.hpp"
#include "engine/record/report/text.hpp"

// Files that people upload, or only try.
namespace reflexd::daemon {
namespace {

constexpr std::size_t kMostMessagesUploaded = 10'000;
constexpr std::size_t kMostCasesPreviewed = 500;

void write_uploaded(json::Writer& out, const Call& call, const TakenMessage& uploaded) {
  const Committed& committed = *uploaded.committed;
  out.member("id", committed.message_id)
      .member("outcome", committed.outcome)
      .member("resend", committed.resend);
  out.key("problems").array([&] {
    for (const Error& error : committed.errors) out.value(error.message());
    if (committed.hold) out.value(committed.hold->message());
  });
  out.key("warnings").array(uploaded.warnings, [&](const Error& warning) { out.value(warning.message()); });
  out.key("cases").objects(committed.cases, [&](const Committed::CaseVersion& changed) {
    out.member("accession", changed.key.accession)
        .member("laboratory", changed.key.laboratory)
        .member("test", changed.key.test);
    if (changed.visible || call.only_sent_by().empty()) out.member("version", changed.version);
  });
}

Result<std::vector<Arrival>> arrivals_of(const Call& call, bool may_lack_accession = false) {
  REFLEXD_TRY(const std::vector<FilePiece> pieces,
              split_into_messages(call.request.body, call.in_query("filename")));
  if (pieces.size() > kMostMessagesUploaded) {
    return fail(Fault::kTooLarge, "", fmt::format("a file holds at most {} messages", kMostMessagesUploaded));
  }
  if (!is_one_of(call.in_query("import"), {"", "true"})) {
    return fail(Fault::kMalformed, "import", "must be true");
  }
  const bool is_import = !call.in_query("import").empty();
  // Past reports stay out of the queue, which is not for everyone to decide.
  if (is_import && !allows(call.caller.role, Permission::kAdminister)) {
    return fail(Fault::kForbidden, "import", "only an administrator may import past reports");
  }
  const std::string naming_file =
      is_import || may_lack_accession ? std::string(call.in_query("filename")) : "";
  std::vector<Arrival> arrivals;
  for (const FilePiece& piece : pieces) {
    Arrival& arrival = arrivals.emplace_back(call.arrival(piece.format));
    arrival.raw = piece.raw;
    if (is_import) arrival.peer = kImportPeer;
    arrival.options = file_options_json(piece.format, call.query, naming_file);
  }
  return arrivals;
}

// A file of HL7 messages, a table, or report text. Each message is stored whatever its outcome.
Result<Response> upload_file(Call& call) {
  REFLEXD_TRY(const std::vector<Arrival> arrivals, arrivals_of(call));
  call.release_database();  // a document may take seconds
  const std::vector<TakenMessage> outcomes = take_messages(call.services.pipeline, arrivals);
  int status = 200;
  for (const TakenMessage& uploaded : outcomes) {
    if (!uploaded.committed) return fail(uploaded.committed.error());
    if (!uploaded.committed->errors.empty()) status = status_of(Fault::kInvalid);
  }
  json::Writer out;
  out.object([&] {
    out.key("items").objects(outcomes,
                             [&](const TakenMessage& uploaded) { write_uploaded(out, call, uploaded); });
    out.key("next").null();
  });
  return json_response(out.take(), status);
}

// What a file says by itself, and which of its cases would be held.
class UploadPreview {
 public:
  explicit UploadPreview(Call& call) : call_(call), knowledge_(call.services.knowledge.current()) {}

  Result<> add(const Arrival& arrival, const std::string& place) {
    std::vector<Error> warnings;
    documents::Texts texts;
    Change change = plan_with_warnings(arrival, *knowledge_, texts, warnings);
    for (const Error& error : change.errors) problems_.push_back(place + error.message());
    for (const Error& warning : warnings) warnings_.push_back(place + warning.message());
    for (const Case& update : change.updates) keys_.insert(folded(update.key));
    if (casebook_.reports().size() >= kMostCasesPreviewed) return {};
    change.updates.resize(std::min(change.updates.size(), kMostCasesPreviewed - casebook_.reports().size()));
    change.message.accessions.resize(change.updates.size());
    note_holds(change);
    return casebook_.commit(change, *knowledge_).map([](const Committed& /*committed*/) {});
  }

  std::string to_json() const {
    json::Writer out;
    out.object([&] {
      out.member("total", keys_.size()).key("problems").array(problems_).key("warnings").array(warnings_);
      out.key("cases").objects(casebook_.reports(),
                               [&](const std::string& body) { write_case(out, report_from_json(body)); });
    });
    return out.take();
  }

 private:
  void note_holds(const Change& change) {
    StoredRows stored(call_.database());
    Draft draft(stored);
    storage::Wanted wanted;
    want_rows_of(change, wanted);
    draft.read_ahead(std::move(wanted));
    Record record(draft, knowledge_->models, knowledge_->settings());
    for (Case update : change.updates) {
      const CaseKey key = update.key = draft.spelling_of(update.key);
      if (auto what = record.take({change.message.id, change.actor, std::move(update)})) {
        holds_[folded(key)] = std::move(*what);
      }
    }
    call_.release_database();  // the next document may take seconds
  }

  void write_case(json::Writer& out, const Report& report) const {
    const auto hold = holds_.find(folded(report.key));
    out.member("accession", report.key.accession)
        .member("patient_id", report.patient.ids.empty() ? "" : report.patient.ids.front().value);
    out.member("held_for", hold == holds_.end() ? "" : hold->second);
    out.key("specimens").array(specimen_lines(report)).key("results").array(result_lines(report));
    out.key("suggestions")
        .array(suggestion_lines(report))
        .member("report", casebook_.reports().size() == 1 ? to_text(report) : "");
  }

  Call& call_;
  std::shared_ptr<const Knowledge> knowledge_;
  Casebook casebook_;
  std::set<CaseKey> keys_;
  std::map<CaseKey, std::string> holds_;
  std::vector<std::string> problems_;
  std::vector<std::string> warnings_;
};

// Stores nothing.
Result<Response> preview_file(Call& call) {
  REFLEXD_TRY(const std::vector<Arrival> arrivals, arrivals_of(call, call.in_query("pasted") == "true"));
  UploadPreview preview(call);
  for (std::size_t i = 0; i < arrivals.size(); ++i) {
    REFLEXD_CHECK(preview.add(arrivals[i], arrivals.size() == 1 ? "" : fmt::format("message {}: ", i + 1)));
  }
  return json_response(preview.to_json());
}

}  // namespace

Routes upload_routes() {
  return {
      {"POST", "/api/messages", Permission::kUpload, upload_file,
       "filename import accession scale stain-scale dates decimal pixel-size charset worksheet"},
      {"POST", "/api/messages/preview", Permission::kWorkQueue, preview_file,
       "filename pasted accession scale stain-scale dates decimal pixel-size charset worksheet"},
  };
}

}  // namespace reflexd::daemon
