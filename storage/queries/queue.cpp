#include "storage/queries/queue.hpp"

#include <fmt/core.h>

#include "engine/base/formats/json_writer.hpp"
#include "engine/screening/rank.hpp"
#include "storage/queries/cases.hpp"

namespace reflexd::storage {
namespace {

using Status = QueueFilter::Status;

constexpr int kFollowUpDays = 90;

// By Status.
constexpr std::array kStatusConditions{"closed_at IS NULL AND NOT look_back", "closed_at IS NOT NULL", "true",
                                       "closed_at IS NULL AND look_back", "awaits_outcome"};

// Gives each entry `due_at`, counted from the start of its present step, and `overdue`.
Statement& add_entries(Statement& statement, const Settings& settings) {
  json::Writer days;
  days.object([&] {
    if (!settings.screening.step_days.contains("follow-up")) days.member("follow-up", kFollowUpDays);
    for (const auto& [step, allowed] : settings.screening.step_days) days.member(step, allowed);
  });
  return statement.add(R"(
      FROM triage, LATERAL (SELECT closed_at IS NOT NULL AND awaits_outcome AS is_followed_up) stage,
        LATERAL (SELECT CASE WHEN NOT look_back THEN coalesce(step_at, enrolled_at) + make_interval(days =>
          coalesce((?::json->>CASE WHEN is_followed_up THEN 'follow-up' ELSE state END)::int, ?)) END AS due_at) due,
        LATERAL (SELECT (closed_at IS NULL OR is_followed_up) AND due_at < now() IS TRUE AS overdue,
          round(greatest(0, extract(epoch FROM coalesce(closed_at, now()) - enrolled_at)) / 86400, 1) AS waiting_days) wait
      WHERE state <> 'not-enrolled')",
                       {days.take(), settings.triage_due_days});
}

}  // namespace

Rows list_queue(Session& session, const QueueFilter& filter, const Settings& settings, const Page& page) {
  Statement statement(R"(
      SELECT accession, part, state, next_action, claimed_by, due_at, overdue, waiting_days,
             concat_ws(', ', CASE WHEN overdue THEN 'overdue' END,
                       CASE WHEN age < ? THEN 'aged ' || age END,
                       'chance of MSI-H at least ' || round(100 * probability) || '%',
                       'waiting ' || floor(waiting_days) || CASE floor(waiting_days) WHEN 1 THEN ' day' ELSE ' days' END) AS rank_reason,
             reason, cancer, split_part(patient_key, '|', 1) AS patient_id, patient, age AS patient_age, probability,
             dated_at AS collected_at, enrolled_at, screened_at, closed_at, laboratory,
             to_json(accessions) AS other_accessions, deficient, referred, awaits_outcome, outcome, gene, look_back,
             (SELECT version FROM cases c WHERE (c.accession, c.laboratory, c.test) = (triage.accession, triage.laboratory, false)),
             case_id AS _case_id, patient_key AS _patient_key,)",
                      {triage::kYoungAge});
  // A later step can be overdue in an entry that is younger than the rest, so those are put a century back.
  const char* order = filter.status == Status::kOpen
                          ? "CASE WHEN overdue THEN ranked_at - interval '100 years' ELSE ranked_at END"
                          : "dated_at";
  add_entries(statement.add(fmt::format("json_build_array({}, case_id, part)::text AS cursor", order)),
              settings);
  statement.add("AND").add(kStatusConditions.at(static_cast<std::size_t>(filter.status)));
  if (filter.unclaimed) statement.add("AND claimed_by IS NULL");
  if (filter.overdue) statement.add("AND overdue");
  if (filter.unscreened) statement.add("AND screened_at IS NULL AND cancer <> 'other'");
  return session.query(
      statement.and_if("laboratory = ?", filter.laboratory)
          .and_if("(case_id = ANY (array(SELECT id FROM cases WHERE accession = upper(?)"
                  " OR (upper(accession) = upper(?) AND accession <> upper(accession))))"
                  " OR (accessions <> '{}' AND accessions && ARRAY[?, upper(?)]))",
                  filter.accession)
          .and_if("state = ?", filter.state)
          .and_if("cancer = ?", filter.cancer)
          .and_if("claimed_by = ?", filter.claimed_by)
          .and_if("dated_at >= ?", filter.collected.from)
          .and_if("dated_at < ?", filter.collected.to)
          .and_if(fmt::format(
                      "({}, case_id, part) > ((?::json->>0)::timestamptz, (?::json->>1)::uuid, ?::json->>2)",
                      order),
                  page.after)
          .add(fmt::format("ORDER BY {}, case_id, part LIMIT ?", order), {page.fetched()}));
}

Rows queue_totals(Session& session, const std::string& laboratory, const Settings& settings) {
  Statement statement(R"(
      SELECT coalesce(sum(entries), 0) AS open, coalesce(sum(overdue), 0) AS overdue, coalesce(sum(unclaimed), 0) AS unclaimed,
             coalesce(json_object_agg(state, entries), '{}') AS states)");
  for (const auto& [name, rows] : {std::pair("unsettled", "cases WHERE unsettled_at IS NOT NULL"),
                                   std::pair("follow_up", "triage WHERE awaits_outcome"),
                                   std::pair("look_back", "triage WHERE closed_at IS NULL AND look_back")}) {
    statement.add(", (SELECT count(*) FROM")
        .add(rows)
        .and_if("laboratory = ?", laboratory)
        .add(") AS")
        .add(name);
  }
  statement.add(R"(FROM (SELECT state, count(*) AS entries, count(*) - count(claimed_by) AS unclaimed,
                                count(*) FILTER (WHERE overdue) AS overdue)");
  return session.query(add_entries(statement, settings)
                           .add("AND")
                           .add(kStatusConditions.front())
                           .and_if("laboratory = ?", laboratory)
                           .add("GROUP BY state) by_state"));
}

Rows list_unsettled(Session& session, const std::string& laboratory, const std::string& kind,
                    const Page& page) {
  return with_patient_columns(session.query(
      Statement(R"(
      SELECT accession, laboratory, (SELECT body FROM reports r WHERE (r.case_id, r.version) = (c.id, c.version)),
             unsettled::json->0->>'kind' AS kind, unsettled::json->0->>'reason' AS reason, unsettled::json AS unsettled,
             unsettled_at AS since, version, id AS _case_id, patient_key AS _patient_key,
             json_build_array(unsettled_at, id)::text AS cursor
      FROM cases c WHERE unsettled_at IS NOT NULL)")
          .and_if("laboratory = ?", laboratory)
          .and_if("unsettled::jsonb @> jsonb_build_array(jsonb_build_object('kind', ?::text))", kind)
          .and_if("(unsettled_at, id) > ((?::json->>0)::timestamptz, (?::json->>1)::uuid)", page.after)
          .add("ORDER BY unsettled_at, id LIMIT ?", {page.fetched()})));
}

}  // namespace reflexd::storage
