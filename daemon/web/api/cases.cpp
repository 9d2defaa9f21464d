#include "daemon/web/api/case_access.hpp"
#include "daemon/web/api/routes.hpp"
#include "daemon/web/api/tables/listing.hpp"
#include "engine/base/strings.hpp"
#include "engine/record/report/report_json.hpp"
#include "engine/record/report/text.hpp"
#include "storage/queries/patients.hpp"

namespace reflexd::daemon {
namespace {

Result<Response> answer_with_report(Call& call, const storage::CaseRef& found, int version) {
  const std::string& format = call.in_query("format");
  if (!is_one_of(format, {"", "json", "text"})) {
    return fail(Fault::kMalformed, "format", "must be json or text");
  }
  std::optional<std::string> body = storage::report_body(call.database(), found.id, version);
  if (!body) return fail(Fault::kNotFound, found.key.accession, "there is no such version");
  call.audit(record_about(found, "report.read", version));
  return format == "text" ? text_response(to_text(report_from_json(*body))) : json_response(std::move(*body));
}

// With ?as_of=, the version that stood at the end of that day or at that time.
Result<Response> read_case(Call& call) {
  REFLEXD_TRY(const storage::CaseRef found, find_case(call));
  REFLEXD_TRY(const storage::Period as_of, parse_period(call, "as_of"));
  const auto version = as_of.to ? storage::version_at(call.database(), found.id, *as_of.to) : found.version;
  if (!version) return fail(Fault::kNotFound, found.key.accession, "nothing had been reported by then");
  return answer_with_report(call, found, *version);
}

Result<Response> read_version(Call& call) {
  REFLEXD_TRY(const storage::CaseRef found, find_case(call));
  const std::int64_t version = parse_integer(call.in_path("version")).value_or(0);
  return answer_with_report(call, found,
                            version > 0 && version <= found.version ? static_cast<int>(version) : 0);
}

Result<Response> list_versions(Call& call) {
  REFLEXD_TRY(const storage::CaseRef found, find_case(call));
  REFLEXD_TRY(const storage::Page page, page_of(call));
  storage::Rows versions = storage::report_versions(call.database(), found.id, page);
  const std::string next = finish_page(call, versions, page);
  call.audit(record_about(found, "report.read"));
  json::Writer out;
  out.object([&] {
    out.key("items").array(versions, [&](const storage::Row& version) { out.raw(version.text(0)); });
    next.empty() ? out.key("next").null() : out.member("next", next);
  });
  return json_response(out.take());
}

// ?q= is the beginning of an accession, a whole patient number, or words of a patient's name.
Result<Response> search_cases(Call& call) {
  REFLEXD_TRY(const storage::Page page, page_of(call));
  const std::string either(trim(call.in_query("q")));
  const std::string& patient = either.empty() ? call.in_query("patient") : either;
  storage::CaseSearch search{call.laboratory(), call.in_query("test") == "true", either, {}, either};
  if (!patient.empty()) {
    search.patient_keys = storage::keys_of_patient(call.database(), call.laboratory(), patient, std::nullopt);
    if (search.patient_keys->empty() && to_upper(patient) != patient) {
      search.patient_keys =
          storage::keys_of_patient(call.database(), call.laboratory(), to_upper(patient), std::nullopt);
    }
  }
  return audited_list_response(
      call, paged(call, "cases", storage::search_cases(call.database(), search, page), page));
}

}  // namespace

Routes case_routes() {
  return {
      {"GET", "/api/cases", Permission::kSearchCases, search_cases, "q patient test format limit after"},
      {"GET", "/api/cases/{accession}", Permission::kReadReports, read_case, "test format as_of"},
      {"GET", "/api/cases/{accession}/text", Permission::kReadReports, read_case_text, "test"},
      {"GET", "/api/cases/{accession}/versions", Permission::kReadReports, list_versions, "test limit after"},
      {"GET", "/api/cases/{accession}/versions/{version}", Permission::kReadReports, read_version,
       "test format"},
  };
}

}  // namespace reflexd::daemon
