#include "storage/queries/worklist.hpp"

#include <fmt/core.h>

namespace reflexd::storage {

Rows list_worklist(Session& session, const std::string& laboratory, bool needs_look, const Page& page) {
  const char* time = needs_look ? "c.needs_look_at" : "r.issued_at";
  return session.query(Statement(fmt::format(R"(
      SELECT c.accession, c.laboratory, r.body, c.version, r.issued_at, c.seen_version IS NOT DISTINCT FROM c.version AS seen,
             c.id AS _case_id, c.patient_key AS _patient_key, json_build_array({0}, c.id)::text AS cursor
      FROM reports r JOIN cases c ON (c.accession, c.laboratory, c.test, c.id, c.version)
                                   = (r.accession, r.laboratory, r.test, r.case_id, r.version)
      WHERE NOT c.test AND c.needs_look_at IS {1} NULL)",
                                             time, needs_look ? "NOT" : ""))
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
