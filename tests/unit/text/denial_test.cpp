#include "tests/unit/text/reading.hpp"

namespace reflexd::text {
namespace {

TEST(Denials, OfALossMeanThatTheProteinIsThere) {
  expect_read({
      {"Loss of MLH1 in the absence of MSH2 loss.", "MLH1=negative MSH2=positive"},
      {"Loss of MLH1 without MSH2 loss.", "MLH1=negative MSH2=positive"},
      {"Loss of MLH1 but no MSH2 or MSH6 loss.", "MLH1=negative MSH2=positive MSH6=positive"},
      {"Lack of MSH2 loss.", "MSH2=positive"},
      {"There is absence of MLH1 and loss of PMS2.", "MLH1=negative PMS2=negative"},
  });
}

TEST(Denials, OfExpressionComeInManyWords) {
  expect_read({
      {"The tumor is deficient in MLH1 and PMS2.", "MLH1=negative PMS2=negative"},
      {"MLH1 is no longer expressed.", "MLH1=negative"},
      {"MSH2 expression could not be demonstrated.", "MSH2=negative"},
      {"There is failure of expression of MSH2.", "MSH2=negative"},
      {"The tumor cells lose MSH6.", "MSH6=negative"},
      {"MLH1 is hardly expressed.", "MLH1=equivocal"},
      {"Negative for CK7 with no CK20 staining.", "CK20=negative CK7=negative"},
      {"ER is positive in less than 1% of cells.", "ER=negative"},
      {"p53 is positive in a wild-type pattern.", "p53=negative"},
      {"p53 is positive, wild-type BRAF.", "p53=positive"},
  });
}

TEST(Exceptions, DoNotTakeTheResultOfTheRest) {
  expect_read({
      {"All mismatch repair proteins except PMS2 are intact.", "MMR-UNCLEAR"},
      {"All stains other than CK7 are negative.", "?"},
      {"In contrast to CK7, CK20 is negative.", "?"},
      {"In contrast to the primary, CK20 is negative.", "CK20=negative"},
      {"MLH1 is intact, except that PMS2 is lost.", "MLH1=positive PMS2=negative"},
      {"A BRAF mutation other than V600E is present.", "?"},
      {"A non-V600E BRAF mutation is detected.", ""},
  });
}

TEST(Results, ThatTheSentenceTakesBackAreNotRead) {
  expect_read({
      {"Loss of MLH1 cannot be excluded.", "MMR-UNCLEAR"},
      {"There is loss of MSH2, and Lynch syndrome cannot be excluded.", "MSH2=negative"},
      {"MLH1 was initially negative but positive on repeat.", "?"},
      {"MLH1 was erroneously reported as intact.", ""},
      {"MLH1: intact -> lost", "MMR-UNCLEAR"},
  });
}

TEST(Diagnoses, ThatAreFearedMimickedOrExcludedAreNotRead) {
  for (const std::string_view words :
       {"Worrisome for invasive adenocarcinoma.", "Dysplasia, concerning for adenocarcinoma.",
        "Atypia, falling short of adenocarcinoma.",
        "Dysplasia, insufficient for a diagnosis of adenocarcinoma.",
        "Misplaced glands mimicking adenocarcinoma.", "Adenocarcinoma has been ruled out.",
        "Lymphoma is excluded.", "This excludes melanoma.", "Carcinoma versus lymphoma."}) {
    EXPECT_EQ(brief(read_one(words)), "") << words;
  }
  expect_read({
      {"Adenocarcinoma resembling lymphoma.", "HISTOLOGY=8140/3"},
      {"Adenocarcinoma, inconsistent with a colorectal primary.", "HISTOLOGY=8140/3"},
      {"Adenocarcinoma. A colorectal primary is excluded.", "HISTOLOGY=8140/3"},
      {"Adenocarcinoma lacking a Crohn-like reaction.", "CROHN-REACTION=absent HISTOLOGY=8140/3"},
  });
}

}  // namespace
}  // namespace reflexd::text
