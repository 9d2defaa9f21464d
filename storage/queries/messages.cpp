#include "storage/queries/messages.hpp"

namespace reflexd::storage {
namespace {

// A sheet can be held for one case and have lost another. Its errors then come first among its problems.
constexpr std::string_view kHasErrors =
    "(outcome IN ('error', 'refused') OR (outcome = 'held' AND problems[1] NOT LIKE '%held for review: %'))";

}  // namespace
namespace {

std::vector<std::string> first_column(const Rows& rows) {
  std::vector<std::string> texts;
  for (const Row& row : rows) texts.push_back(row.text(0));
  return texts;
}

}  // namespace

Rows list_messages(Session& session, const MessageFilter& filter, const Page& page) {
  Statement statement(R"(
      SELECT m.id, received_at, format, outcome, laboratory, sender, peer, control_id, type,
             to_json(accessions) AS accessions, to_json(problems) AS problems, bytes,
             CASE WHEN decision IS NOT NULL AND EXISTS (SELECT FROM holds WHERE message_id = m.id AND decision <> latest.decision)
                  THEN 'mixed' ELSE decision END AS decision, decided_by, decided_at, reason,
             (SELECT resolved_at FROM resolved_messages WHERE message_id = m.id),
             to_json(array(SELECT accession FROM holds WHERE message_id = m.id AND decision IS NULL ORDER BY 1)) AS held,)");
  statement.add(kHasErrors).add(R"(AS has_errors, m.id AS cursor
      FROM messages m LEFT JOIN LATERAL (SELECT * FROM holds WHERE message_id = m.id
                                         ORDER BY decided_at DESC NULLS FIRST LIMIT 1) latest ON true
      WHERE true)");
  if (filter.undecided) {
    statement.add("AND m.id = ANY (array(SELECT message_id FROM holds WHERE decision IS NULL))");
  }
  if (filter.unresolved) {
    statement.add("AND")
        .add(kHasErrors)
        .add("AND NOT EXISTS (SELECT FROM resolved_messages WHERE message_id = m.id)");
  }
  return session.query(
      statement.and_if("laboratory = ?", filter.laboratory)
          .and_if("? IN (sender, split_part(sender, '^', 1))", filter.sender)
          .and_if("m.id = ANY (array(SELECT message_id FROM audit WHERE patient_key = ANY (?::text[])))",
                  filter.patient_keys)
          .and_if("m.id = ?", filter.id)
          .and_if("control_id = ?", filter.control_id)
          .and_if("m.id = ANY (array(SELECT message_id FROM audit WHERE accession = ?))", filter.accession)
          .and_if("outcome = ?", filter.outcome)
          .and_if("m.id >= ?", filter.from_id)
          .and_if("m.id < ?", filter.before_id)
          .and_if("m.id < ?", page.after)
          .add("ORDER BY m.id DESC LIMIT ?", {page.fetched()}));
}

std::optional<StoredMessage> load_message(Session& session, const std::string& id) {
  static const std::string sql = R"(
      SELECT received_at, format, outcome, laboratory, sender, peer, control_id, type, to_json(accessions), options, raw_zst,
             (SELECT actor FROM audit WHERE at = received_at AND message_id = m.id LIMIT 1)
      FROM messages m WHERE m.id = $1)";
  const Rows rows = session.prepared(sql, {id});
  if (rows.empty()) return std::nullopt;
  const Row& row = rows.front();
  return StoredMessage{{.id = id,
                        .received_at = row.instant(0),
                        .format = from_name<Format>(row.text(1)).value(),
                        .outcome = from_name<Outcome>(row.text(2)).value(),
                        .laboratory = row.text(3),
                        .sender = row.text(4),
                        .peer = row.text(5),
                        .control_id = row.text(6),
                        .type = row.text(7),
                        .accessions = row.texts(8),
                        .options = row.text(9)},
                       row.text(10),
                       row.text(11)};
}

std::map<std::string, Hold> holds_of(Session& session, const std::string& message_id) {
  std::map<std::string, Hold> holds;
  for (const Row& row :
       session.prepared("SELECT accession, decision, whole FROM holds WHERE message_id = $1", {message_id})) {
    holds[row.text(0)] = {from_name<Decision>(row.text(1)), row.boolean(2)};
  }
  return holds;
}

bool resolve_message(Session& session, const std::string& id, const std::string& actor) {
  Statement statement("INSERT INTO resolved_messages SELECT id, ? FROM messages WHERE id = ? AND",
                      {actor, id});
  return !session.query(statement.add(kHasErrors).add("ON CONFLICT DO NOTHING RETURNING true")).empty();
}

bool was_purged_since(Session& session, const CaseKey& key, const std::string& message_id) {
  return !session
              .prepared(R"(
      SELECT FROM audit WHERE accession = $1 AND laboratory = $2 AND action || '' = 'case.purged'
        AND at > (SELECT received_at FROM messages WHERE id = $3) LIMIT 1)",
                        {key.accession, key.laboratory, message_id})
              .empty();
}

std::vector<std::string> messages_of_case(Session& session, const CaseKey& key) {
  return first_column(session.prepared(R"(
      SELECT message_id FROM audit WHERE accession = $1 AND laboratory = $2 AND message_id IS NOT NULL
      GROUP BY message_id ORDER BY coalesce(max(at) FILTER (WHERE action IN ('message.released', 'message.adopted')), min(at)), message_id)",
                                       {key.accession, key.laboratory}));
}

Rows unmapped_codes(Session& session, const std::string& laboratory, int recent) {
  return session.query(Statement(R"(
      SELECT sender, split_part(entry, E'\t', 1) AS system, split_part(entry, E'\t', 2) AS code,
             split_part(entry, E'\t', 3) AS display, count(*) AS messages, max(received_at) AS last_seen, max(id::text) AS example
      FROM (SELECT id, received_at, sender, unmapped FROM messages WHERE unmapped <> '{}')")
                           .and_if("laboratory = ?", laboratory)
                           .add("ORDER BY id DESC LIMIT ?) recent, unnest(unmapped) entry", {recent})
                           .add("GROUP BY sender, entry ORDER BY messages DESC, sender, entry"));
}

}  // namespace reflexd::storage
