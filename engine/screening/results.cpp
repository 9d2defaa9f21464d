#include "engine/screening/results.hpp"

#include <algorithm>

#include "engine/base/strings.hpp"
#include "engine/case/terminology/terminology.hpp"
#include "engine/case/unclear.hpp"
#include "engine/models/gate.hpp"

namespace reflexd::triage {
namespace {

// One value is enough, so that a conflict cannot take a cancer out of the queue.
Cancer organ_among(std::span<const Finding> sites) {
  const auto any_site = [&](auto question) {
    return std::ranges::any_of(
        sites, [&](const Finding& site) { return question(site.reading.value) == Truth::kYes; });
  };
  if (any_site(icdo::is_colorectal)) return Cancer::kColorectal;
  return any_site(icdo::is_uterine) ? Cancer::kEndometrial : Cancer::kOther;
}

Protein read_protein(const Evidence& evidence, std::string_view code) {
  const Finding* finding = evidence.find(code);
  if (!finding) return evidence.conflict(code) ? Protein::kConflict : Protein::kUntested;
  const Reading& reading = finding->reading;
  if (to_lower(reading.display).find("subclonal") != std::string::npos) return Protein::kSubclonal;
  if (reading.value == "positive") return Protein::kIntact;
  if (reading.value == "negative") return Protein::kLost;
  return reading.value == "pending" ? Protein::kPending : Protein::kEquivocal;
}

Msi read_msi(const Evidence& evidence, MsiLow low) {
  const Finding* finding = evidence.find(codes::kMsi);
  if (!finding) return evidence.conflict(codes::kMsi) ? Msi::kConflict : Msi::kUntested;
  std::string_view value = finding->reading.value;
  if (value == "MSI-L" && low != MsiLow::kReview) value = name_of(low);
  if (value == "MSS") return Msi::kStable;
  if (value == "MSI-L") return Msi::kLow;
  if (value == "MSI-H") return Msi::kHigh;
  return value == "pending" ? Msi::kPending : Msi::kIndeterminate;
}

Marker read_marker(const Evidence& evidence, std::string_view code) {
  const Finding* finding = evidence.find(code);
  if (!finding) return evidence.conflict(code) ? Marker::kConflict : Marker::kUntested;
  if (finding->reading.value == "detected") return Marker::kDetected;
  return finding->reading.value == "not detected" ? Marker::kNotDetected : Marker::kPending;
}

// The VE1 stain counts as the test, and the two must agree.
Marker read_braf(const Evidence& evidence) {
  const Marker gene = read_marker(evidence, codes::kBraf);
  const std::string_view stained = evidence.value(codes::kBrafStain);
  if (evidence.conflict(codes::kBrafStain)) return Marker::kConflict;
  if (!is_one_of(stained, {"positive", "negative"}) || gene == Marker::kPending) return gene;
  const Marker stain = stained == "positive" ? Marker::kDetected : Marker::kNotDetected;
  return gene == Marker::kUntested || gene == stain ? stain : Marker::kConflict;
}

}  // namespace

bool is_serous_in_bowel(const Evidence& evidence) {
  return ask(evidence, codes::kHistology, icdo::is_serous) == Truth::kYes &&
         organ_among(stated(evidence, codes::kPrimarySite)) != Cancer::kEndometrial &&
         organ_among(stated(evidence, codes::kSite)) == Cancer::kColorectal;
}

Cancer enrolled_cancer(const Evidence& evidence) {
  if (ask(evidence, codes::kHistology, icdo::is_carcinoma).value_or(Truth::kNo) == Truth::kNo) {
    return Cancer::kOther;
  }
  const bool is_foreign = ask(evidence, codes::kHistology, icdo::is_squamous_or_urothelial) == Truth::kYes;
  if (is_foreign && stated(evidence, codes::kPrimarySite).empty()) return Cancer::kOther;
  if (is_serous_in_bowel(evidence)) return Cancer::kOther;
  const Cancer primary = organ_among(stated(evidence, codes::kPrimarySite));
  const bool arose_elsewhere = ask(evidence, codes::kPrimarySite, icdo::is_colorectal) == Truth::kNo;
  return primary != Cancer::kOther || arose_elsewhere ? primary : organ_among(stated(evidence, codes::kSite));
}

int Results::count(Protein state) const {
  return static_cast<int>(std::ranges::count(proteins, state));
}

std::string Results::named(Protein state) const {
  std::vector<std::string> found;
  for (std::size_t i = 0; i < proteins.size(); ++i) {
    if (proteins[i] == state) {
      found.emplace_back(terminology::kRepairStains[i].substr(codes::kStainPrefix.size()));
    }
  }
  return join(found, ", ");
}

Results read_results(const Evidence& evidence, const Settings& settings) {
  const auto disputed = [&](std::string_view code) { return evidence.conflict(code) != nullptr; };
  Results results{.cancer = enrolled_cancer(evidence),
                  .msi = read_msi(evidence, settings.msi_low),
                  .methylation = read_marker(evidence, codes::kMethylation)};
  std::ranges::transform(terminology::kRepairStains, results.proteins.begin(),
                         [&](std::string_view code) { return read_protein(evidence, code); });
  if (results.cancer == Cancer::kColorectal) results.braf = read_braf(evidence);
  for (const Finding& finding : evidence.findings) {
    const bool is_braf = is_one_of(finding.code, {codes::kBraf, codes::kBrafStain});
    if (!terminology::is_screening_result(finding.code) ||
        (is_braf && results.cancer != Cancer::kColorectal)) {
      continue;
    }
    results.preliminary |= finding.preliminary;
    results.from_text |= finding.origin == Origin::kText;
  }
  results.identity_in_doubt = disputed(codes::kSite) || disputed(codes::kPrimarySite) ||
                              disputed(codes::kHistology) ||
                              ask(evidence, codes::kHistology, icdo::is_carcinoma) == Truth::kUnknown;
  results.several_tumours =
      std::ranges::any_of(stated(evidence, codes::kMultipleTumours),
                          [](const Finding& finding) { return finding.reading.value != "absent"; });
  results.called_proficient = evidence.value(codes::kMismatchRepairUnclear) == unclear::kIntact;
  if (!stated(evidence, codes::kMismatchRepairUnclear).empty()) {
    results.unclear =
        "A result needs a person to read it: " + stated_words(evidence, codes::kMismatchRepairUnclear);
  }
  return results;
}

}  // namespace reflexd::triage
