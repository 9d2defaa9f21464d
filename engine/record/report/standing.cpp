#include "engine/record/report/standing.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/base/strings.hpp"
#include "engine/case/current.hpp"
#include "engine/case/terminology/terminology.hpp"
#include "engine/case/tumour_marks.hpp"
#include "engine/case/unclear.hpp"
#include "engine/screening/guard/guard.hpp"
#include "engine/screening/results.hpp"

namespace reflexd {
namespace {

bool is_abnormal_screen(const Finding& finding) {
  const std::string& value = finding.reading.value;
  return finding.code == codes::kMismatchRepairUnclear || (finding.code == codes::kMsi && value != "MSS") ||
         (terminology::is_mismatch_repair_stain(finding.code) && !is_one_of(value, {"positive", "pending"}));
}

// Keeps a queue entry from closing over a result that the findings themselves cannot show.
void mark_unclear(PartReport& part, const Finding& cause, std::string why) {
  const auto place =
      std::ranges::lower_bound(part.findings, codes::kMismatchRepairUnclear, std::less<>(), &Finding::code);
  if (place != part.findings.end() && place->code == codes::kMismatchRepairUnclear) return;
  Finding unclear = cause;
  unclear.code = codes::kMismatchRepairUnclear;
  unclear.reading = {.value = std::move(why)};
  part.findings.insert(place, std::move(unclear));
}

std::string overruling(const PartReport& part, const Finding& loser) {
  if (loser.origin == Origin::kManual) {
    return fmt::format("a new result for {} has replaced the one that {} entered", loser.code, loser.author);
  }
  const auto winner = std::ranges::find(part.findings, loser.code, &Finding::code);
  return loser.origin == Origin::kText && winner->origin != Origin::kText
             ? fmt::format("the text disagrees with the coded result for {}, which is used", loser.code)
             : fmt::format("a correction of {} is dated before a result that it contradicts, which is used",
                           loser.code);
}

void add_part(Report& report, PartFindings& current) {
  PartReport& part = report.parts.emplace_back(
      PartReport{std::move(current.part), std::move(current.findings), std::move(current.conflicts)});
  for (const Conflict& conflict : part.conflicts) {
    report.flags.push_back(
        fmt::format("Part {}: the results for {} disagree, so none is used.", part.part, conflict.code));
  }
  for (const Finding& loser : current.overruled) {
    const std::string why = overruling(part, loser);
    report.flags.push_back(fmt::format("Part {}: {}.", part.part, why));
    if (terminology::is_screening_result(loser.code)) mark_unclear(part, loser, why);
  }
}

void add_unassigned(Report& report, PartFindings& unassigned) {
  report.unassigned = std::move(unassigned.findings);
  for (const Conflict& conflict : unassigned.conflicts) {
    report.unassigned.insert(report.unassigned.end(), conflict.values.begin(), conflict.values.end());
  }
  if (report.unassigned.empty()) return;
  report.flags.push_back(
      fmt::format("The case has several parts, and {} of its findings name none, so they are not used.",
                  report.unassigned.size()));
}

bool is_enrolled(const Evidence& evidence) {
  return triage::enrolled_cancer(evidence) != triage::Cancer::kOther;
}

// Whether the part would be enrolled, were the histology and the sites that name no part its own.
bool would_enrol(const Report& report, const PartReport& part) {
  std::vector<Finding> described;
  for (const std::string_view code : {codes::kHistology, codes::kPrimarySite, codes::kSite}) {
    const bool is_unassigned = std::ranges::count(report.unassigned, code, &Finding::code) > 0;
    const std::vector<Finding>& source = is_unassigned ? report.unassigned : part.findings;
    if (const auto found = std::ranges::find(source, code, &Finding::code); found != source.end()) {
      described.push_back(*found);
    }
  }
  return is_enrolled({.findings = described});
}

// Findings that name no part could belong to any cancer in the case, and a cancer must reach the queue even
// if nothing says which part it is in.
void review_unassigned(Report& report, const std::vector<bool>& enrolled) {
  if (report.unassigned.empty()) return;
  const bool any_enrolled = std::ranges::find(enrolled, true) != enrolled.end();
  const auto abnormal = std::ranges::find_if(report.unassigned, is_abnormal_screen);
  if (abnormal != report.unassigned.end()) {
    for (std::size_t i = 0; i < report.parts.size(); ++i) {
      if (any_enrolled ? !enrolled[i] : i > 0) continue;
      mark_unclear(report.parts[i], *abnormal,
                   fmt::format("an abnormal {} result names no part", abnormal->code));
    }
  } else if (!any_enrolled) {
    const auto part =
        std::ranges::find_if(report.parts, [&](const PartReport& each) { return would_enrol(report, each); });
    if (part == report.parts.end()) return;
    const auto histology = std::ranges::find(report.unassigned, codes::kHistology, &Finding::code);
    mark_unclear(*part, histology == report.unassigned.end() ? report.unassigned.front() : *histology,
                 "a colorectal or endometrial carcinoma names no part");
  }
}

// Text may have been put under the wrong part, so only a cancer's own doubts about its results stay its
// alone.
std::vector<std::vector<Finding>> share_remarks(CurrentFindings& current, const std::vector<bool>& enrolled) {
  constexpr std::size_t kMostShared = 100;
  std::vector<Finding> shared = std::move(current.unassigned.remarks);
  std::vector<std::vector<Finding>> remarks(current.parts.size());
  for (std::size_t i = 0; i < remarks.size(); ++i) {
    for (Finding& remark : current.parts[i].remarks) {
      const bool is_own = is_one_of(remark.code, {codes::kSource, kTumourMark}) ||
                          (enrolled[i] && remark.code == codes::kDoubt &&
                           remark.reading.value != name_of(triage::Objection::kConcern));
      (is_own ? remarks[i] : shared).push_back(std::move(remark));
    }
  }
  shared.resize(std::min(shared.size(), kMostShared));
  for (std::size_t i = 0; i < remarks.size(); ++i) {
    if (enrolled[i] || i == 0) remarks[i].insert(remarks[i].end(), shared.begin(), shared.end());
  }
  return remarks;
}

// It may be another patient's, but the screen must not stand closed until someone has decided that.
void doubt_for_held_results(const Case& stored, Report& report, std::vector<Finding>& remarks) {
  for (const Held& held : stored.held) {
    const auto is_abnormal = [](const Assertion& a) {
      const bool is_worrying =
          a.code == codes::kDoubt && a.reading.value == name_of(triage::Objection::kWorrying);
      return a.standing != Standing::kDeleted && (is_worrying || is_abnormal_screen({a.code, "", a.reading}));
    };
    if (std::ranges::none_of(held.update.assertions, is_abnormal)) continue;
    report.flags.emplace_back(
        "A message with an abnormal screening result is held, because its patient differs from this case's.");
    remarks.push_back({.code = std::string(codes::kDoubt),
                       .instance = held.message,
                       .reading = {.value = std::string(name_of(triage::Objection::kWorrying)),
                                   .display = std::string(unclear::kHeld)},
                       .quote = {"a message with an abnormal result is held, because its patient differs"}});
  }
}

}  // namespace

Evidence evidence_of(const Report& report, const PartReport& part) {
  return {report.patient.sex, report.age, part.findings, part.conflicts,
          part.diagnosis ? std::string_view(part.diagnosis->code) : ""};
}

std::vector<std::vector<Finding>> add_standing_findings(const Case& stored, Report& report) {
  CurrentFindings current = current_findings(stored);
  std::vector<bool> enrolled;
  for (PartFindings& findings : current.parts) {
    add_part(report, findings);
    PartReport& part = report.parts.back();
    const auto diagnosis = std::ranges::find(stored.diagnoses, part.part, &Diagnosis::part);
    if (diagnosis != stored.diagnoses.end() && !diagnosis->text.empty()) part.diagnosis = *diagnosis;
    enrolled.push_back(is_enrolled(evidence_of(report, part)));
  }
  add_unassigned(report, current.unassigned);
  review_unassigned(report, enrolled);
  for (const Notice& notice : stored.notices) {
    std::string flag =
        notice.part.empty() ? notice.text : fmt::format("Part {}: {}", notice.part, notice.text);
    if (report.flags.empty() || report.flags.back() != flag) report.flags.push_back(std::move(flag));
  }
  doubt_for_held_results(stored, report, current.unassigned.remarks);
  return share_remarks(current, enrolled);
}

}  // namespace reflexd
