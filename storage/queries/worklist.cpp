#include "storage/queries/worklist.hpp"

#include <fmt/core.h>

namespace reflexd::storage {

Rows list_worklist(Session& session, const std::string& laboratory, bool needs_look, const Page& page) {
  const char* time = needs_look ? "c.needs_look_at" : "r.issued_at";
  // OFFSET keeps the planner to one look-up for each row of the page, where it might join the whole tables.
  const char* rows =
      needs_look
          ? R"(cases c, LATERAL (SELECT * FROM reports WHERE (case_id, version) = (c.id, c.version) OFFSET 0) r
                                     WHERE c.needs_look_at IS NOT NULL)"
          : R"(reports r, LATERAL (SELECT * FROM cases WHERE (accession, laboratory, test) = (r.accession, r.laboratory, r.test) OFFSET 0) c
                                     WHERE (c.id, c.version) = (r.case_id, r.version) AND c.needs_look_at IS NULL)";
  return session.query(Statement(fmt::format(R"(
      SELECT c.accession, c.laboratory, r.body, c.version, r.issued_at, c.seen_version IS NOT DISTINCT FROM c.version AS seen,
             c.id AS _case_id, c.patient_key AS _patient_key, json_build_array({}, c.id)::text AS cursor
      FROM {} AND NOT c.test)",
                                             time, rows))
                           .and_if("c.laboratory = ?", laboratory)
                           .and_if(fmt::format("{0} <= (?::json->>0)::timestamptz AND ({0}, c.id) < "
                                               "((?::json->>0)::timestamptz, (?::json->>1)::uuid)",
                                               time),
                                   page.after)
                           .add(fmt::format("ORDER BY {} DESC, c.id DESC LIMIT ?", time), {page.fetched()}));
}

bool mark_seen(Session& session, const CaseKey& key, int version) {
  return !session
              .query(R"(
      UPDATE cases SET seen_version = version, needs_look_at = NULL
      WHERE (accession, laboratory, test, version) = ($1, $2, $3, $4) RETURNING true)",
                     {key.accession, key.laboratory, key.test, version})
              .empty();
}

bool mark_unseen(Session& session, const CaseKey& key, int version, bool needs_look) {
  return !session
              .query(R"(
      UPDATE cases c SET seen_version = NULL,
        needs_look_at = (SELECT issued_at FROM reports r WHERE (r.case_id, r.version) = (c.id, c.version) AND $5)
      WHERE (accession, laboratory, test, version) = ($1, $2, $3, $4) RETURNING true)",
                     {key.accession, key.laboratory, key.test, version, needs_look})
              .empty();
}

}  // namespace reflexd::storage
