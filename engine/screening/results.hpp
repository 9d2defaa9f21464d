#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "engine/models/evidence.hpp"
#include "engine/screening/guard/guard.hpp"
#include "engine/settings.hpp"

namespace reflexd::triage {

// The one inherited risk that keeps even a proficient tumour's entry from closing.
inline constexpr std::string_view kReportedVariant = "the patient has a variant in a mismatch-repair gene";

enum class Cancer { kColorectal, kEndometrial, kOther };
constexpr auto names_of(Cancer /*tag*/) {
  return names("colorectal", "endometrial", "other");
}

enum class Protein { kUntested, kPending, kIntact, kLost, kEquivocal, kSubclonal, kConflict };
constexpr auto names_of(Protein /*tag*/) {
  return names("untested", "pending", "intact", "lost", "equivocal", "subclonally lost", "in conflict");
}
constexpr bool is_unclear(Protein protein) {
  return protein > Protein::kLost;
}

// MSI-L is kLow only where the settings do not count it as one of its neighbours.
enum class Msi { kUntested, kPending, kIndeterminate, kStable, kLow, kHigh, kConflict };

// BRAF V600E, or MLH1 promoter methylation.
enum class Marker { kUntested, kPending, kDetected, kNotDetected, kConflict };

struct Doubt {
  enum class Source {
    kReport,    // words that the guard could not account for
    kDocument,  // that could not be read
    kMessage,   // something in the messages, in reflexd's own words
    kHold,
  };

  Objection objection = Objection::kUnplain;
  std::string words;
  Source source = Source::kReport;
};

// A cancer's findings, reduced to what the rules ask about.
struct Results {
  Cancer cancer = Cancer::kOther;  // kOther is any part that is not enrolled for its own sake
  std::array<Protein, 4> proteins{};
  Msi msi = Msi::kUntested;
  Marker braf = Marker::kUntested;  // untested, except in a colorectal cancer
  Marker methylation = Marker::kUntested;
  bool preliminary = false;        // any of those
  bool from_text = false;          // likewise
  bool identity_in_doubt = false;  // the site or histology conflicts, or the histology was not recognised
  bool several_tumours = false;
  std::string unclear;             // why a person must read a result; empty if none
  bool called_proficient = false;  // and that is all that the report says
  std::vector<Doubt> doubts;
  std::string inherited_risk;  // what the patient's other cases show; empty if nothing

  Protein mlh1() const { return proteins[0]; }
  Protein pms2() const { return proteins[1]; }
  Protein msh2() const { return proteins[2]; }
  Protein msh6() const { return proteins[3]; }

  bool is_deficient() const { return count(Protein::kLost) > 0 || msi == Msi::kHigh; }
  int count(Protein state) const;
  // "MLH1, PMS2"
  std::string named(Protein state) const;
};

// No serous carcinoma arises there, so it has spread, and the uterus is not given as its origin.
bool is_serous_in_bowel(const Evidence& evidence);

Cancer enrolled_cancer(const Evidence& evidence);

// Leaves `doubts` and `inherited_risk` empty.
Results read_results(const Evidence& evidence, const Settings& settings);

}  // namespace reflexd::triage
