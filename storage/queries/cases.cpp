#include "storage/queries/cases.hpp"

#include <set>

#include <fmt/core.h>

#include "engine/base/case_folding.hpp"
#include "engine/base/strings.hpp"
#include "engine/case/identity.hpp"
#include "engine/case/json_fields.hpp"

namespace reflexd::storage {

Rows with_patient_columns(Rows rows) {
  rows.columns.insert(rows.columns.erase(rows.columns.begin() + 2),
                      {{"patient_id"}, {"patient"}, {"sex"}, {"birth_date"}});
  for (Row& row : rows.rows) {
    const Patient patient = fields::read_patient(fields::read_document(row.text(2))["patient"]);
    row.cells.insert(row.cells.erase(row.cells.begin() + 2),
                     {patient.ids.empty() ? std::nullopt : std::optional(patient.ids.front().value),
                      listed_name(patient), std::string(name_of(patient.sex)),
                      patient.birth_date ? std::optional(to_iso8601(*patient.birth_date)) : std::nullopt});
  }
  return rows;
}

namespace {

// A tsquery over name_words(): every word in any order, and from three letters on as the beginning of a word.
constexpr std::string_view kHasName = R"(
    name_words(patient_name) @@ (
      SELECT string_agg('''' || word || '''' || CASE WHEN length(word) < 3 THEN '' ELSE ':*' END, ' & ')::tsquery
      FROM unnest(tsvector_to_array(name_words(?))) word))";

// The cases of a rare name are fetched and sorted. Those of a common one are met soon enough by reading every
// case in order. The planner cannot tell which a name is.
bool is_common_name(Session& session, const std::string& name) {
  constexpr int kMostSorted = 5000;
  Statement statement("SELECT FROM cases WHERE");
  return !session.query(statement.add(kHasName, {name}).add("OFFSET ? LIMIT 1", {kMostSorted})).empty();
}

}  // namespace

std::vector<CaseRef> find_cases(Session& session, const std::string& accession, const std::string& laboratory,
                                bool test, const std::string& sent_by) {
  static const std::string sql = R"(
      SELECT DISTINCT ON (laboratory) laboratory, id, version, patient_key, accession FROM cases
      WHERE (accession = $1 OR (upper(accession) = $1 AND accession <> upper(accession)))
        AND $2 IN ('', laboratory) AND test = $3 AND ($4 = '' OR $4 = ANY (senders))
      ORDER BY laboratory, accession = $5 DESC)";
  std::vector<CaseRef> cases;
  for (const Row& row : session.prepared(sql, {to_upper(accession), laboratory, test, sent_by, accession})) {
    cases.push_back({{row.text(0), test, row.text(4)}, row.text(1), row.small_integer(2), row.text(3)});
  }
  return cases;
}

std::optional<std::string> report_body(Session& session, const std::string& case_id, int version) {
  Rows rows =
      session.prepared("SELECT body FROM reports WHERE case_id = $1 AND version = $2", {case_id, version});
  return rows.empty() ? std::nullopt : std::move(rows.rows.front().cells.front());
}

Rows report_versions(Session& session, const std::string& case_id, const Page& page) {
  return session.query(Statement("SELECT body, version AS cursor FROM reports WHERE case_id = ?", {case_id})
                           .and_if("version > ?", page.after)
                           .add("ORDER BY version LIMIT ?", {page.fetched()}));
}

std::optional<int> version_at(Session& session, const std::string& case_id, Instant time) {
  const Rows rows = session.query(
      "SELECT version FROM reports WHERE case_id = $1 AND issued_at < $2 ORDER BY version DESC LIMIT 1",
      {case_id, time});
  return rows.empty() ? std::nullopt : std::optional(rows.front().small_integer(0));
}

Rows search_cases(Session& session, const CaseSearch& search, const Page& page) {
  // Each branch reads its own index in order and stops early, however many cases share the prefix.
  const auto add_branch = [&](Statement& statement, std::string_view condition, const Parameters& values,
                              std::string_view order = "accession") {
    statement
        .add(
            "(SELECT accession, laboratory, id, version, updated_at, patient_key, state_zst FROM cases WHERE "
            "test = ? AND",
            {search.test})
        .add(condition, values)
        .and_if("laboratory = ?", search.laboratory)
        .and_if("(accession, laboratory) > (?::json->>0, ?::json->>1)", page.after)
        .add(fmt::format("ORDER BY {}, laboratory LIMIT ?)", order), {page.fetched()});
  };
  Statement statement(R"(
      SELECT accession, laboratory, state_zst, version, updated_at, id AS _case_id, patient_key AS _patient_key,
             json_build_array(accession, laboratory)::text AS cursor
      FROM ()");
  add_branch(statement, "patient_key = ANY (?::text[])",
             {search.patient_keys.value_or(std::vector<std::string>())});
  if (!search.accession_prefix.empty() || !search.patient_keys) {
    // People type accessions in lower case, though few are stored so.
    for (const std::string& prefix : std::set{search.accession_prefix, to_upper(search.accession_prefix)}) {
      add_branch(statement.add("UNION"), "accession >= ? AND accession < ? || chr(1114111)",
                 {prefix, prefix});
    }
  }
  if (!search.name.empty()) {
    // In each way an expression hides the other's index from the planner.
    const std::string name = fold_case(search.name);
    is_common_name(session, name)
        ? add_branch(statement.add("UNION"), fmt::format("coalesce({}, false)", kHasName), {name})
        : add_branch(statement.add("UNION"), kHasName, {name}, "accession || ''");
  }
  return with_patient_columns(
      session.query(statement.add(") found ORDER BY accession, laboratory LIMIT ?", {page.fetched()})));
}

// Cases with a patient come first, by its key, and then the others, by accession. The cursor's first letter
// says which.
CasePage cases_by_patient(Session& session, const std::string& laboratory, const Page& page) {
  const bool has_patients = !page.after.starts_with('a');
  const std::string sql =
      fmt::format(R"(
      WITH wanted AS NOT MATERIALIZED (SELECT {0} AS place, laboratory, accession FROM cases
                                       WHERE {0} > $1 AND {1} AND NOT test AND $2 IN ('', laboratory))
      SELECT * FROM wanted WHERE place <= (SELECT max(place) FROM (SELECT place FROM wanted ORDER BY place LIMIT $3) first)
      ORDER BY place)",
                  has_patients ? "patient_key" : "accession", has_patients ? "true" : "patient_key IS NULL");
  CasePage found{.next = has_patients ? "a" : ""};
  for (const Row& row :
       session.query(sql, {page.after.empty() ? "" : page.after.substr(1), laboratory, page.size})) {
    found.keys.push_back({row.text(1), false, row.text(2)});
    found.next = (has_patients ? "p" : "a") + row.text(0);
  }
  return found;
}

Rows current_reports(Session& session, const Page& page) {
  return session.query(Statement(R"(
      SELECT (SELECT body FROM reports r WHERE (r.case_id, r.version) = (c.id, c.version)), accession, laboratory,
             id AS _case_id, patient_key AS _patient_key, json_build_array(accession, laboratory)::text AS cursor
      FROM cases c WHERE NOT test)")
                           .and_if("(accession, laboratory) > (?::json->>0, ?::json->>1)", page.after)
                           .add("ORDER BY accession, laboratory LIMIT ?", {page.fetched()}));
}

}  // namespace reflexd::storage
