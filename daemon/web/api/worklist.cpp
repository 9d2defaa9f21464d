#include "storage/queries/worklist.hpp"

#include "daemon/web/api/case_access.hpp"
#include "daemon/web/api/routes.hpp"
#include "daemon/web/api/tables/listing.hpp"
#include "engine/base/strings.hpp"
#include "engine/record/report/headline.hpp"
#include "engine/record/report/report_json.hpp"

// What reflexd has just said, for a pathologist.
namespace reflexd::daemon {
namespace {

void add_headlines(storage::Rows& rows) {
  constexpr storage::ColumnType kList = storage::ColumnType::kJson;
  rows.columns.insert(rows.columns.end(), {{"specimens", kList}, {"suggestions", kList}, {"reasons", kList}});
  for (storage::Row& row : rows.rows) {
    const Report report = report_from_json(row.text(2));
    for (const auto lines_of : {specimen_lines, suggestion_lines, reasons_to_look}) {
      row.cells.emplace_back(json::Writer().array(lines_of(report)).take());
    }
  }
}

Result<Response> list_worklist(Call& call) {
  REFLEXD_TRY(const storage::Page page, page_of(call));
  const std::string& needs_look = call.in_query("needs_look");
  if (!is_one_of(needs_look, {"", "true", "false"})) {
    return fail(Fault::kMalformed, "needs_look", "must be true or false");
  }
  storage::Rows rows = storage::list_worklist(call.database(), call.laboratory(), needs_look == "true", page);
  add_headlines(rows);
  return audited_list_response(call,
                               paged(call, "worklist", storage::with_patient_columns(std::move(rows)), page));
}

bool set_seen(storage::Session& session, const storage::CaseRef& found, bool seen) {
  if (seen) return storage::mark_seen(session, found.key, found.version);
  const Report report = report_from_json(storage::report_body(session, found.id, found.version).value());
  return storage::mark_unseen(session, found.key, found.version, !reasons_to_look(report).empty());
}

Result<Response> mark(Call& call, bool seen) {
  REFLEXD_TRY(const json::Document body, call.json_body());
  REFLEXD_TRY(const storage::CaseRef found, find_case(call));
  if (!body["version"].integer()) {
    return fail(Fault::kMissing, "version", "give the number of the version that you saw");
  }
  REFLEXD_CHECK(call.database().transaction([&]() -> Result<> {
    if (body["version"].integer() != found.version || !set_seen(call.database(), found, seen)) {
      return fail(Fault::kConflict, found.key.accession, "the case has changed; look at it again");
    }
    call.audit(record_about(found, seen ? "case.seen" : "case.unseen", found.version));
    return {};
  }));
  return json_response("{}");
}

}  // namespace

Routes worklist_routes() {
  return {
      {"GET", "/api/worklist", Permission::kSearchCases, list_worklist, "needs_look format limit after"},
      {"POST", "/api/cases/{accession}/seen", Permission::kEditCases,
       [](Call& call) { return mark(call, true); }},
      {"POST", "/api/cases/{accession}/unseen", Permission::kEditCases,
       [](Call& call) { return mark(call, false); }},
  };
}

}  // namespace reflexd::daemon
