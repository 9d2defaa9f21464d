#include "engine/record/report/report_json.hpp"

#include "engine/base/digest.hpp"
#include "engine/base/strings.hpp"
#include "engine/case/json_fields.hpp"
#include "engine/models/suggestion_json.hpp"

namespace reflexd {
namespace {

// Written only when true.
constexpr std::array<std::pair<std::string_view, bool triage::Entry::*>, 6> kEntryMarks{{
    {"confirmable", &triage::Entry::confirmable},
    {"deficient", &triage::Entry::deficient},
    {"reflex_tested", &triage::Entry::reflex_tested},
    {"awaits_outcome", &triage::Entry::awaits_outcome},
    {"referred", &triage::Entry::referred},
    {"look_back", &triage::Entry::look_back},
}};

// Writes a report, and gathers what it says apart from when and why it was issued.
class ReportWriter {
 public:
  RenderedReport write(const Report& report) && {
    out_.reserve(kUsualBytes);
    content_.reserve(kUsualBytes / 2);
    out_.object([&] {
      fields::write(out_, report.key);
      outside_content([&] {
        out_.member("version", report.version)
            .member_if("id", report.id)
            .member_if("message", report.message);
        if (report.issued != Instant{}) out_.member("issued", to_iso8601(report.issued));
        fields::write(out_, report.naming);
      });
      fields::write(out_, "collected", report.collected);
      out_.key("patient").object([&] {
        fields::write(out_, report.patient);
        out_.member_if("age", report.age);
      });
      out_.key("parts").objects(report.parts, [&](const PartReport& part) { write_part(part); });
      if (!report.unassigned.empty()) write_findings("unassigned", report.unassigned);
      if (!report.flags.empty()) out_.key("flags").array(report.flags);
      if (report.unsettled.empty()) return;
      out_.key("unsettled").objects(report.unsettled, [&](const Unsettled& matter) {
        out_.member("kind", matter.kind).member("reason", matter.reason);
      });
    });
    std::string digest = sha256(content_.append(out_.text().substr(gathered_)));
    return {out_.take(), std::move(digest)};
  }

 private:
  static constexpr std::size_t kUsualBytes = 6144;
  static constexpr std::size_t kSuggestionDigestBytes = 12;

  // Gives what `write` wrote.
  template <typename Write>
  std::string_view outside_content(const Write& write) {
    const std::size_t begin = out_.text().size();
    content_ += out_.text().substr(gathered_);
    write();
    gathered_ = out_.text().size();
    return out_.text().substr(begin);
  }

  // In the content a suggestion's digest stands for it. Stored digests were made so.
  void write_digested(const Suggestion& suggestion) {
    out_.key(suggestion.classifier);
    const std::string_view text =
        outside_content([&] { out_.object([&] { write_suggestion(out_, suggestion); }); });
    content_ += to_hex(std::string_view(sha256(text)).substr(0, kSuggestionDigestBytes));
  }

  void write_part(const PartReport& part) {
    out_.member("part", part.part);
    write_findings("findings", part.findings);
    if (!part.conflicts.empty()) {
      out_.key("conflicts").objects(part.conflicts, [&](const Conflict& conflict) {
        out_.member("code", conflict.code);
        write_findings("values", conflict.values);
      });
    }
    out_.key("suggestions").object([&] {
      for (const Suggestion& suggestion : part.suggestions) write_digested(suggestion);
    });
    if (part.triage) out_.key("triage").object([&] { write_triage(*part.triage); });
    if (!part.diagnosis) return;
    outside_content([&] { out_.key("diagnosis").object([&] { fields::write(out_, *part.diagnosis); }); });
    content_ += json::to_json(part.diagnosis->code) + json::to_json(part.diagnosis->text);
  }

  void write_findings(std::string_view name, const std::vector<Finding>& findings) {
    out_.key(name).objects(findings, [&](const Finding& finding) {
      out_.member("code", finding.code).member_if("instance", finding.instance);
      fields::write(out_, finding.reading);
      if (finding.preliminary) out_.member("preliminary", true);
      out_.member_if("block", finding.block)
          .member("origin", finding.origin)
          .member_if("author", finding.author);
      fields::write(out_, finding.quote);
      outside_content([&] { out_.member_if("message", finding.message); });
    });
  }

  // Who has claimed the entry is the queue's business, and makes no new version.
  void write_triage(const triage::Entry& entry) {
    out_.member("state", entry.state).member("cancer", entry.cancer).member_if("reason", entry.reason);
    out_.member_if("next_action", entry.next_action).member("screened", entry.screened);
    out_.member_if("probability", entry.probability);
    if (!entry.unread.empty()) out_.key("unread").array(entry.unread);
    for (const auto& [name, mark] : kEntryMarks) {
      if (entry.*mark) out_.member(name, true);
    }
    out_.member_if("outcome", entry.outcome).member_if("offered_outcome", entry.offered_outcome);
    out_.member_if("gene", entry.gene);
    if (!entry.ordered.empty()) out_.key("ordered").array(entry.ordered);
    const auto write_name = [&](const triage::PartName& name) {
      out_.member("accession", name.accession).member("part", name.part);
    };
    if (entry.same_cancer_as) out_.key("same_cancer_as").object([&] { write_name(*entry.same_cancer_as); });
    if (!entry.parts.empty()) out_.key("parts").objects(entry.parts, write_name);
    if (!entry.results.empty()) write_findings("results", entry.results);
    if (!entry.proposed.empty()) out_.key("proposed").objects(entry.proposed, write_name);
  }

  json::Writer out_;
  std::string content_;
  std::size_t gathered_ = 0;  // how much of the output content_ accounts for
};

Finding read_finding(const json::Value& object) {
  return {object["code"].string(),
          object["instance"].string(),
          fields::read_reading(object),
          object["preliminary"].is_true(),
          fields::read_enum<Origin>(object["origin"]),
          object["block"].string(),
          object["message"].string(),
          fields::read_quote(object),
          object["author"].string()};
}

Conflict read_conflict(const json::Value& object) {
  return {object["code"].string(), fields::read_each(object["values"], read_finding)};
}

triage::PartName read_part_name(const json::Value& object) {
  return {object["accession"].string(), object["part"].string()};
}

triage::Entry read_entry(const json::Value& object) {
  triage::Entry entry{.state = fields::read_enum<triage::State>(object["state"]),
                      .cancer = object["cancer"].string(),
                      .reason = object["reason"].string(),
                      .next_action = object["next_action"].string(),
                      .screened = object["screened"].is_true(),
                      .probability = object["probability"].number(),
                      .unread = object["unread"].strings(),
                      .outcome = from_name<triage::Outcome>(object["outcome"].view()),
                      .gene = object["gene"].string(),
                      .offered_outcome = from_name<triage::Outcome>(object["offered_outcome"].view()),
                      .ordered = fields::read_each(object["ordered"], fields::read_enum<triage::Test>),
                      .parts = fields::read_each(object["parts"], read_part_name),
                      .results = fields::read_each(object["results"], read_finding),
                      .proposed = fields::read_each(object["proposed"], read_part_name)};
  for (const auto& [name, mark] : kEntryMarks) entry.*mark = object[name].is_true();
  if (object["same_cancer_as"].present()) entry.same_cancer_as = read_part_name(object["same_cancer_as"]);
  return entry;
}

Unsettled read_unsettled(const json::Value& object) {
  return {fields::read_enum<Unsettled::Kind>(object["kind"]), object["reason"].string()};
}

PartReport read_part(const json::Value& object) {
  PartReport part{object["part"].string(), fields::read_each(object["findings"], read_finding),
                  fields::read_each(object["conflicts"], read_conflict),
                  fields::read_each(object["suggestions"], read_suggestion)};
  if (object["triage"].present()) part.triage = read_entry(object["triage"]);
  if (object["diagnosis"].present()) part.diagnosis = fields::read_diagnosis(object["diagnosis"]);
  return part;
}

}  // namespace

RenderedReport render(const Report& report) {
  return ReportWriter().write(report);
}

Report report_from_json(std::string_view text) {
  const json::Document root = fields::read_document(text);
  return {fields::read_key(root),
          root["id"].string(),
          fields::read_int(root["version"]).value_or(0),
          root["issued"].present() ? fields::read_instant(root["issued"]) : Instant{},
          root["message"].string(),
          fields::read_patient(root["patient"]),
          fields::read_int(root["patient"]["age"]),
          parse_iso8601(root["collected"].string()),
          fields::read_each(root["parts"], read_part),
          fields::read_each(root["unassigned"], read_finding),
          root["flags"].strings(),
          fields::read_each(root["unsettled"], read_unsettled),
          fields::read_naming(root)};
}

}  // namespace reflexd
