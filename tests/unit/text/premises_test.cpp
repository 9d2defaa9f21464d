#include <gtest/gtest.h>

#include "tests/unit/text/queue.hpp"

namespace reflexd::text {
namespace {

std::string proficient_with(const std::string& words) {
  return outcome_of("Cecum, biopsy: Adenocarcinoma.\nMLH1, PMS2, MSH2 and MSH6 are intact.\n" + words);
}

TEST(Premises, ADoubtThatNamesNoProteinStopsAClosure) {
  for (const char* words : {
           "Internal control: Absent",
           "Internal control: Failed",
           "The negative reagent control showed nuclear staining.",
           "Staining seen in internal control cells only.",
           "Specimen adequacy: Inadequate",
           "Tumor content: <5% (minimum required 20%)",
           "ADDENDUM: The results above were reported on the wrong patient.",
           "ADDENDUM: Identity testing confirms a specimen mix-up.",
           "NOTE: The name on the container did not match the requisition.",
           "Outside review disagrees with our interpretation of the immunostains.",
           "The block has been sent for PCR; results will follow.",
           "*** DRAFT - NOT YET REVIEWED ***",
           "Interpretation: Loss of nuclear expression of one or more MMR proteins.",
           "Mismatch repair immunohistochemistry was performed on the adenoma.",
           "Tissue tested: Normal mucosa",
           "Multiple Primary Sites: Present",
           "A second, smaller invasive focus arises in a polyp.",
           "A3-A6 tumor; A7 polyp.\nMMR IHC, block A7:",
       }) {
    EXPECT_EQ(proficient_with(words), "review") << words;
  }
}

TEST(Premises, TheSameSubjectsInOrderDoNot) {
  for (const char* words : {
           "Internal control: Present",
           "Positive and negative controls stained appropriately.",
           "Specimen adequacy: Adequate",
           "Tumor content: 60%",
           "Multiple Primary Sites: Not applicable",
           "If you received this report in error, destroy it.",
           "A3-A6 tumor; A7 polyp.\nMMR IHC, block A4:",
       }) {
    EXPECT_EQ(proficient_with(words), "closed-proficient") << words;
  }
}

TEST(Premises, CapsNoteOnCounselingAsksForNoReview) {
  EXPECT_EQ(
      proficient_with("These results should not be considered in isolation, and clinical correlation with "
                      "genetic counseling is recommended to assess the need for germline testing."),
      "closed-proficient");
}

TEST(Premises, ABoxMayFollowItsOption) {
  EXPECT_EQ(outcome_of("Cecum: Adenocarcinoma.\nMSS [ ]   MSI-L [ ]   MSI-H [X]"), "needs-braf");
  EXPECT_EQ(outcome_of("Cecum: Adenocarcinoma.\nMSI by PCR: MSS [X]   MSI-H [ ]"), "closed-proficient");
}

TEST(Premises, MethylationMustBeTheTumours) {
  const auto with_specimen = [](const std::string& words) {
    return outcome_of(
        "Cecum, biopsy: Adenocarcinoma.\nMLH1 and PMS2 are lost. MSH2 and MSH6 are intact.\n\n" + words +
        "\nMLH1 promoter methylation: Detected");
  };
  EXPECT_EQ(with_specimen("Specimen: FFPE tumour, block A1"), "closed-sporadic");
  EXPECT_EQ(with_specimen("Specimen: Peripheral blood"), "review");
  EXPECT_EQ(with_specimen("Specimen: Uninvolved colonic mucosa, block A1"), "review");
}

TEST(Premises, OtherSubjectsGiveNoResult) {
  EXPECT_EQ(outcome_of("Cecum, resection: Adenocarcinoma, with loss of MLH1. All four margins are negative."),
            "needs-braf");
  const std::string lost =
      "Endometrium: Endometrioid carcinoma. MLH1 and PMS2 are lost. MSH2 and MSH6 are intact.\n";
  EXPECT_EQ(outcome_of(lost + "There is no MLH1 promoter methylation. Neoplastic content was 60%."),
            "needs-genetics");
  EXPECT_EQ(
      outcome_of(lost + "MLH1 promoter methylation is present.\nNode ultrastaging with keratin is negative."),
      "closed-sporadic");
  EXPECT_EQ(proficient_with("Synchronous carcinoma: No"), "closed-proficient");
}

TEST(Premises, OnlyAPlainReassuranceLetsASporadicScreenClose) {
  const std::string methylated =
      "Cecum: Adenocarcinoma. MLH1 and PMS2 are lost. MSH2 and MSH6 are intact. MLH1 promoter methylation is "
      "present.\n";
  EXPECT_EQ(outcome_of(methylated + "This tumour is likely to be sporadic."), "closed-sporadic");
  for (const char* words : {"This tumour is unlikely to be sporadic.",
                            "This tumour is not likely to be sporadic.", "A sporadic origin is unlikely."}) {
    EXPECT_EQ(outcome_of(methylated + words), "review") << words;
  }
}

TEST(Premises, ATestThatWasAwaitedIsNoDoubtOnceItIsReported) {
  const std::string lost =
      "Cecum, biopsy: Adenocarcinoma.\nMLH1 and PMS2 are lost. MSH2 and MSH6 are intact. BRAF PCR has been "
      "requested.";
  EXPECT_EQ(outcome_of(lost), "needs-braf");
  EXPECT_EQ(outcome_of(lost + "\n\nADDENDUM: BRAF V600E mutation detected by PCR."), "closed-sporadic");
}

TEST(Premises, AdviceToTestIsNoResult) {
  const std::string lost =
      "Cecum, biopsy: Adenocarcinoma.\nMLH1 and PMS2 are lost. MSH2 and MSH6 are intact.\n";
  for (const char* label : {"Advice", "Reflex", "Further work-up"}) {
    EXPECT_EQ(outcome_of(lost + label + ": BRAF V600E mutation"), "needs-braf") << label;
  }
  EXPECT_EQ(outcome_of(lost + "Mutation: BRAF V600E"), "closed-sporadic");
}

TEST(Premises, APartThatIsComparedWithAnotherKeepsItsOwnCancer) {
  EXPECT_EQ(outcome_of("A. Cecum, biopsy: Adenocarcinoma.\nMLH1, PMS2, MSH2 and MSH6 are intact.\n"
                       "B. Rectum, biopsy: Adenocarcinoma, similar to part A."),
            "needs-screen");
}

TEST(Premises, PaperworkIsNoInstability) {
  for (const char* line : {"MSI by PCR: Yes", "Tumour for MSI: Present", "MSI: MSS / MSI-L / MSI-H"}) {
    EXPECT_EQ(outcome_of(std::string("Cecum, biopsy: Adenocarcinoma.\n") + line), "review") << line;
  }
}

TEST(Premises, ACancerIsEnrolledFromAReferralOrAgainstAMetastasis) {
  EXPECT_EQ(outcome_of("Reason for referral: Caecal adenocarcinoma with loss of MLH1 and PMS2.\n\nMLH1 "
                       "promoter methylation: Negative"),
            "needs-genetics");
  EXPECT_EQ(outcome_of("Endometrium, curettage: Endometrioid carcinoma. GATA3 is negative, against "
                       "metastasis from the breast."),
            "needs-screen");
  EXPECT_EQ(outcome_of("Jar 1 - Duodenum\nDx: Normal.\nGross: 4 pieces.\n\nJar 2 - Rectum, mass\nDx: "
                       "Invasive adenocarcinoma."),
            "needs-screen");
}

TEST(Premises, AMisspeltOrAbbreviatedCancerIsListed) {
  for (const char* report :
       {"Colon, sigmoid, biopsy: Invasive adenocarinoma.", "Rectum, biopsy: Invasive cancer.",
        "Sigmoid polyp, snare: Malignant polyp, Haggitt level 3.", "Pipelle: Grade 1 EEC.",
        "Liver, wedge: Metastatic CRC.", "Côlon sigmoïde, biopsie : adénocarcinome infiltrant.",
        "Colon, biopsy: Intramucosal adenocarcinoma with desmoplasia indicating submucosal invasion."}) {
    EXPECT_NE(outcome_of(report), "none") << report;
  }
}

}  // namespace
}  // namespace reflexd::text
