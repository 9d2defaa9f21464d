#pragma once

#include <string_view>

// The values of MMR-UNCLEAR. Results for the four proteins make the first five redundant.
namespace reflexd::unclear {
inline constexpr std::string_view kIntact =
    "mismatch repair is called intact, but the proteins are not named";
inline constexpr std::string_view kDeficient = "mismatch repair is called deficient, but no protein is named";
inline constexpr std::string_view kBare = "mismatch repair is reported without saying intact or lost";
inline constexpr std::string_view kGarbled = "a mismatch-repair protein's name is garbled";
inline constexpr std::string_view kIntactElsewhere =
    "a protein is intact in cells that may not be the tumour";
inline constexpr std::string_view kUnreadable = "a mismatch-repair result could not be read";
inline constexpr std::string_view kLostElsewhere = "a protein is lost in cells that may not be the tumour";
inline constexpr std::string_view kBloodMethylation = "MLH1 methylation was found in blood or normal tissue";
inline constexpr std::string_view kLowMethylation = "MLH1 methylation is low or borderline";
inline constexpr std::string_view kBrafVariant = "BRAF is mutated, but the variant is not named";
// Marks a doubt whose words are reflexd's own, and not the report's. Only a decision on its message ends a
// held one.
inline constexpr std::string_view kOwnWords = "own words";
inline constexpr std::string_view kHeld = "held";

// Marks the doubt that stands in for a result which was corrected to no value. It counts only if there was
// one.
inline constexpr std::string_view kTakenBack = "taken back";
// Marks the doubt that outlasts a worrying finding of some text. It counts only while that finding has no
// value, as when a correction of the text leaves it out.
inline constexpr std::string_view kLeftOut = "left out";

}  // namespace reflexd::unclear
