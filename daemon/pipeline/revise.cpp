#include "daemon/pipeline/revise.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "daemon/pipeline/outline.hpp"
#include "daemon/system/ids.hpp"
#include "engine/base/digest.hpp"
#include "engine/base/strings.hpp"
#include "engine/case/case_json.hpp"
#include "engine/case/identity.hpp"
#include "engine/record/report/headline.hpp"
#include "engine/screening/rank.hpp"

namespace reflexd::daemon {
namespace {

// Figures count by the laboratory's days, and a date with no time names one of those. Its noon is on the same
// day in UTC.
std::optional<Instant> counted_at(const Report& report, const Settings& settings) {
  if (!report.collected) return std::nullopt;
  const std::string& zone = settings.default_sender.time_zone;
  if (report.collected->precision > Precision::kDay || zone == "UTC") return report.collected->instant;
  return make_timestamp(civil_time(*report.collected), zone, Precision::kDay)
             .value_or(*report.collected)
             .instant +
         std::chrono::hours(12);
}

// Known only from past reports, and no part of today's work.
bool is_past(const Case& content, const Report& report, const Occasion& occasion) {
  const auto is_queued = [](const PartReport& part) {
    return part.triage && triage::is_open(part.triage->state) && !part.triage->look_back;
  };
  return content.imported &&
         (occasion.is_import || (content.actions.empty() && std::ranges::none_of(report.parts, is_queued)));
}

std::string first_patient_key(const Patient& patient) {
  return patient.ids.empty() ? "" : patient_key(patient.ids.front());
}

// The queue has a row for each cancer, at the part that heads it.
void add_queue_entries(const Report& report, bool imported, const Outline& before, const Settings& settings,
                       storage::Batch& batch) {
  if (report.key.test) return;
  const auto add = [&](const std::string& part, const std::optional<triage::Entry>& entry) {
    batch.triage.push_back(
        {report.id, part, report.key, first_patient_key(report.patient), listed_name(report.patient),
         report.age, entry, counted_at(report, settings), report.issued,
         triage::head_start(report.age, entry ? entry->probability : std::nullopt, settings), imported});
  };
  std::set<std::string_view> heads;
  for (const PartReport& part : report.parts) {
    if (!part.triage || part.triage->same_cancer_as) continue;
    heads.insert(part.part);
    add(part.part, part.triage);
  }
  for (const auto& [part, state] : before.triage) {
    if (!heads.contains(part)) add(part, std::nullopt);
  }
}

void describe_case(storage::CaseRow& row, const Record::Open& open, const Report& report) {
  row.patient_key = first_patient_key(open.content.patient);
  row.patient_name = storage::searched_name(report.patient);
  row.state = to_json(open.content);
  for (const std::string& reader : open.readers) {
    if (std::ranges::count(row.senders, reader) == 0) row.senders.push_back(reader);
  }
  row.needs_look = !open.content.imported && !report.key.test && !reasons_to_look(report).empty();
  row.unsettled.clear();
  if (report.unsettled.empty() || report.key.test) return;
  json::Writer out;
  out.objects(report.unsettled, [&](const Unsettled& matter) {
    out.member("kind", matter.kind).member("reason", matter.reason);
  });
  row.unsettled = out.take();
}

std::string describe_queue_moves(const Outline& before, const Outline& after) {
  std::vector<std::string> moves;
  for (const auto& [part, state] : after.triage) {
    const auto earlier = before.triage.find(part);
    if (earlier == before.triage.end() || earlier->second != state) {
      moves.push_back(fmt::format("part {} is now {}", part, name_of(state)));
    }
  }
  for (const auto& [part, state] : before.triage) {
    if (!after.triage.contains(part)) moves.push_back(fmt::format("part {} is no longer enrolled", part));
  }
  return join(moves, "; ");
}

}  // namespace

std::optional<storage::AuditRecord> revise_case(storage::CaseRow row, const SettledCase& settled,
                                                const Occasion& occasion, const Knowledge& knowledge,
                                                storage::Batch& batch) {
  const Case& content = settled.open.content;
  const Outline before = outline_from_json(row.outline);
  constexpr std::size_t kDigestBytes = 8;
  const std::string screening =
      settled.open.bears_on_screening
          ? to_hex(render(settled.reports.screened(settled.index)).content_digest.substr(0, kDigestBytes))
          : "";
  if (!settled.open.is_changed && screening == before.screening) return std::nullopt;

  if (row.id.empty()) row.id = new_uuid(occasion.time);
  row.updated_at = occasion.time;
  Report report = settled.reports.complete(settled.index);
  report.id = row.id;
  report.version = row.version + 1;
  report.issued = occasion.time;
  report.message = occasion.message_id;
  describe_case(row, settled.open, report);
  RenderedReport rendered = render(report);
  Outline after = outline_of(report);
  after.screening = screening;
  row.outline = to_json(after);
  add_queue_entries(report, content.imported, before, knowledge.settings(), batch);

  storage::AuditRecord record{.at = occasion.time,
                              .laboratory = row.key.laboratory,
                              .accession = row.key.accession,
                              .case_id = row.id,
                              .patient_key = row.patient_key,
                              .message_id = occasion.message_id,
                              .detail = describe_queue_moves(before, after)};
  if (rendered.content_digest != row.content_digest) {
    record.version = row.version = report.version;
    record.report_hash = sha256(rendered.json);
    row.content_digest = std::move(rendered.content_digest);
    for (const Destination& destination : knowledge.configuration.destinations) {
      if (occasion.announces && !is_past(content, report, occasion) &&
          has_news_for(destination, row.key, before, after)) {
        batch.outbox.push_back({destination.name, row.id, row.version, row.key, occasion.time});
      }
    }
    batch.reports.push_back({row.id, row.version, occasion.time, row.key,
                             occasion.corrects && row.version > 1, !content.diagnoses.empty(),
                             std::move(rendered.json), counted_at(report, knowledge.settings()),
                             storage::index_of(report)});
  }
  batch.cases.push_back(std::move(row));
  return record;
}

}  // namespace reflexd::daemon
