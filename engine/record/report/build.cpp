#include "engine/record/report/build.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/base/digest.hpp"
#include "engine/base/strings.hpp"
#include "engine/case/tumour_marks.hpp"
#include "engine/classifiers/msi/histology.hpp"
#include "engine/models/gate.hpp"
#include "engine/record/report/standing.hpp"
#include "engine/screening/results.hpp"

namespace reflexd {
namespace {

using Matter = Unsettled::Kind;

// Whether the part's cancer is known to be outside screening: by its type, or by where it arose.
bool is_placed_elsewhere(const Evidence& evidence) {
  const auto is_known = [&](std::string_view code) {
    return ask(evidence, code, icdo::is_colorectal) == Truth::kNo &&
           ask(evidence, code, icdo::is_uterine) == Truth::kNo;
  };
  if (ask(evidence, codes::kHistology, icdo::is_carcinoma) != Truth::kYes) return false;
  const bool is_metastatic = ask(evidence, codes::kHistology, icdo::is_metastatic) == Truth::kYes;
  // A carcinoma of no stated type in the liver, a node or the peritoneum has mostly come from somewhere else.
  const std::string_view organ = evidence.value(codes::kSite).substr(0, 3);
  const std::string_view type = evidence.value(codes::kHistology);
  // So has an endometrioid one in the vagina.
  const bool may_be_deposit =
      (is_one_of(organ, {"C22", "C48", "C49", "C77"}) && is_one_of(type, {"8010/3", "8140/3"})) ||
      (organ == "C52" && type == "8380/3");
  return is_known(codes::kPrimarySite) || (is_known(codes::kSite) && !is_metastatic && !may_be_deposit) ||
         ask(evidence, codes::kHistology, icdo::is_squamous_or_urothelial) == Truth::kYes ||
         triage::is_serous_in_bowel(evidence) ||
         (is_metastatic && ask(evidence, codes::kHistology, icdo::is_serous) == Truth::kYes);
}

bool may_come_from_screened_organ(const Evidence& evidence) {
  const std::string_view type = evidence.value(codes::kHistology);
  const bool stains_like_bowel =
      evidence.value("IHC-CK7") != "positive" && evidence.value("IHC-CK20") == "positive" &&
      (evidence.value("IHC-CDX2") == "positive" || evidence.value("IHC-SATB2") == "positive");
  return stated(evidence, codes::kPrimarySite).empty() &&
         (is_one_of(type, {"8380/3", "8380/6"}) || (type.starts_with("8140") && stains_like_bowel));
}

const Finding* gravest_cancer_remark(std::span<const triage::Part> parts) {
  const bool is_screened_organ = std::ranges::any_of(parts, [](const triage::Part& part) {
    return ask(part.evidence, codes::kSite, icdo::is_colorectal) == Truth::kYes ||
           ask(part.evidence, codes::kSite, icdo::is_uterine) == Truth::kYes;
  });
  const Finding* gravest = nullptr;
  for (const Finding& remark : parts.front().remarks) {
    if (remark.code != codes::kPossibleCancer ||
        (remark.reading.value == kOrganUnsaid && !is_screened_organ)) {
      continue;
    }
    if (gravest == nullptr || remark.reading.value == kBesideOrgan) gravest = &remark;
  }
  return gravest;
}

// Empty if the part is no carcinoma, or has a site.
std::string unplaced_carcinoma(const triage::Part& part) {
  const auto has_site = [&](std::string_view code) {
    return ask(part.evidence, code, icdo::is_colorectal).value_or(Truth::kUnknown) != Truth::kUnknown;
  };
  const bool is_unplaced = ask(part.evidence, codes::kHistology, icdo::is_carcinoma) == Truth::kYes &&
                           !has_site(codes::kSite) && !has_site(codes::kPrimarySite);
  return is_unplaced ? fmt::format("Part {} is a carcinoma, but its site could not be read.", part.name.part)
                     : "";
}

// Empty if the case has nothing like a cancer, or only those that are in the queue.
std::string possible_cancer(std::span<const triage::Part> parts, const Report& report) {
  if (std::ranges::any_of(report.parts, [](const PartReport& part) {
        return part.triage && part.triage->cancer != "other";
      })) {
    for (const triage::Part& part : parts) {
      std::string reason = unplaced_carcinoma(part);
      if (!reason.empty() && ask(part.evidence, codes::kHistology, icdo::is_metastatic) != Truth::kYes) {
        return reason;
      }
    }
    return "";
  }
  const Finding* remark = gravest_cancer_remark(parts);
  // The reader may have run two parts together, so another organ alone does not explain "Colon:
  // adenocarcinoma".
  const bool is_beside = remark != nullptr && remark->reading.value == kBesideOrgan;
  const auto explains = [&](const Evidence& evidence) {
    return is_placed_elsewhere(evidence) && (!is_beside || !stated(evidence, codes::kPrimarySite).empty());
  };
  if (std::ranges::any_of(parts, explains, &triage::Part::evidence)) return "";
  for (const triage::Part& part : parts) {
    if (std::string reason = unplaced_carcinoma(part); !reason.empty()) return reason;
    if (may_come_from_screened_organ(part.evidence)) {
      return fmt::format("Part {} is a carcinoma of no stated origin, which may be the bowel or the uterus.",
                         part.name.part);
    }
  }
  if (!remark) return "";
  return remark->quote.text.empty()
             ? remark->reading.value
             : fmt::format("The report names the bowel or the uterus, and says: \"{}\"", remark->quote.text);
}

std::string digest_of(const Unsettled& matter) {
  constexpr std::size_t kBytes = 6;
  return to_hex(sha256(matter.reason).substr(0, kBytes));
}

// A dismissal of nothing takes back those before it.
bool is_dismissed(const Case& stored, std::string_view digest) {
  bool is_covered = false;
  for (const triage::Action& action : stored.actions) {
    if (action.verb == triage::Verb::kDismiss && action.details.empty()) is_covered = false;
    is_covered |= std::ranges::find(action.details, digest) != action.details.end();
  }
  return is_covered;
}

}  // namespace

Reports::Reports(std::vector<KnownCase> cases, const ModelSet& models, const Settings& settings)
    : cases_(std::move(cases)), models_(models), settings_(settings) {
  reports_.reserve(cases_.size());
  std::vector<SendOut> links;
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    const Case& stored = *cases_[i].content;
    Report& report = reports_.emplace_back(Report{.key = stored.key,
                                                  .patient = cases_[i].patient,
                                                  .age = age_at(cases_[i].patient, stored.collected),
                                                  .collected = stored.collected,
                                                  .naming = stored.naming});
    add_parts(i, add_standing_findings(stored, report));
    links.insert(links.end(), stored.send_outs.begin(), stored.send_outs.end());
  }
  first_part_.push_back(parts_.size());
  screening_.emplace(parts_, links, settings);
  for (std::size_t i = 0; i < cases_.size(); ++i) finish(i);
}

void Reports::add_parts(std::size_t index, std::vector<std::vector<Finding>> remarks) {
  static const ClassifierKind& histology = *find_classifier_kind("msi-histology");
  const Case& stored = *cases_[index].content;
  const Report& report = reports_[index];
  first_part_.push_back(parts_.size());
  for (std::size_t i = 0; i < report.parts.size(); ++i) {
    triage::Part& part = parts_.emplace_back(
        triage::Part{{stored.key.accession, report.parts[i].part},
                     cases_[index].person,
                     stored.collected ? std::optional(stored.collected->instant) : std::nullopt,
                     evidence_of(report, report.parts[i]),
                     std::move(remarks[i])});
    part.imported = stored.imported;
    std::ranges::copy_if(stored.actions, std::back_inserter(part.actions), [&](const triage::Action& action) {
      return action.part == part.name.part && action.verb != triage::Verb::kDismiss;
    });
    if (triage::enrolled_cancer(part.evidence) != triage::Cancer::kColorectal) continue;
    if (auto estimate = models_.model(histology).classifier->classify(part.evidence, settings_)) {
      estimate->classifier = histology.name;
      part.probability = msi::lowest_probability({&*estimate, 1});
    }
  }
}

void Reports::finish(std::size_t index) {
  Report& report = reports_[index];
  const std::span<const triage::Part> parts =
      std::span(parts_).subspan(first_part_[index], report.parts.size());
  const auto add = [&](Unsettled matter) {
    if (!matter.reason.empty() && !is_dismissed(*cases_[index].content, digest_of(matter))) {
      report.unsettled.push_back(std::move(matter));
    }
  };
  for (std::size_t i = 0; i < parts.size(); ++i) {
    report.parts[i].triage = screening_->entry_of(first_part_[index] + i);
  }
  const bool has_cancer = std::ranges::any_of(
      report.parts, [](const PartReport& part) { return part.triage && part.triage->same_cancer_as; });
  if (!has_cancer) add({Matter::kPossibleCancer, possible_cancer(parts, report)});
  for (const Finding& remark : parts.front().remarks) {
    if (remark.code == codes::kUnreadDocument && !is_dismissed(*cases_[index].content, remark.instance)) {
      report.unsettled.push_back(
          {Matter::kUnreadDocument, fmt::format("A document could not be read: {}.", remark.reading.value)});
    }
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!screening_->is_unmatched(first_part_[index] + i)) continue;
    const bool is_cancer = triage::enrolled_cancer(parts[i].evidence) != triage::Cancer::kOther;
    add({Matter::kUnmatchedResult,
         fmt::format(
             fmt::runtime(is_cancer ? "Part {} could be either of the patient's cancers."
                                    : "Part {} has a screening result that belongs to no cancer yet."),
             parts[i].name.part)});
  }
}

Report Reports::complete(std::size_t index) const {
  Report report = reports_[index];
  for (PartReport& part : report.parts) {
    part.suggestions = models_.classify(evidence_of(report, part), settings_);
  }
  return report;
}

bool Reports::bears_on_screening(std::size_t index) const {
  const auto parts =
      std::span(parts_).subspan(first_part_[index], first_part_[index + 1] - first_part_[index]);
  return !cases_[index].content->send_outs.empty() || std::ranges::any_of(parts, triage::bears_on_screening);
}

Report build_report(const Case& stored, const ModelSet& models, const Settings& settings) {
  return Reports({{&stored, stored.patient, ""}}, models, settings).complete(0);
}

std::vector<std::string> Reports::dismissal(std::size_t index) const {
  std::vector<std::string> digests;
  std::ranges::transform(reports_[index].unsettled, std::back_inserter(digests), digest_of);
  for (const Finding& remark : parts_[first_part_[index]].remarks) {
    if (remark.code == codes::kUnreadDocument) digests.push_back(remark.instance);
  }
  return digests;
}

}  // namespace reflexd
