#include "tests/unit/text/reading.hpp"

namespace reflexd::text {
namespace {

TEST(PreliminaryText, GivesPreliminaryFindings) {
  expect_read({
      {"PRELIMINARY REPORT\nFinal diagnosis:\nMSH2: intact", "MSH2=positive~"},
      {"MSH2 is intact. These results are provisional.", "MSH2=positive~"},
      {"MSH2 is intact.\nStatus: Preliminary", "MSH2=positive~"},
      {"CK7 is positive. Preliminary results: MSH2 is intact.", "CK7=positive MSH2=positive~"},
      {"The tumor is microsatellite stable (preliminary).", "MSI=MSS~"},
  });
}

TEST(PreliminaryText, EndsWhereTheFinalTextStarts) {
  expect_read({
      {"Preliminary: MSH2 intact, MSH6 intact.\nFinal results: MSH2 intact.", "MSH2=positive MSH6=positive~"},
      {"Preliminary report.\nMSH2 intact.\nAddendum: MSH6 intact.", "MSH2=positive~ MSH6=positive"},
      {"Preliminary report. Final report to follow. MSH2 intact.", "MSH2=positive~"},
      {"Preliminary diagnosis: Colon, biopsy: adenocarcinoma.\nFinal diagnosis: Colon, biopsy: adenoma.",
       "HISTOLOGY=8140/0 PROCEDURE=biopsy SITE=C18.9"},
  });
}

TEST(PreliminaryText, IsNotAMentionOfAnotherReport) {
  expect_read({
      {"This supersedes the preliminary report. MSH2 is intact.", "MSH2=positive"},
      {"A preliminary report was given to the surgeon. MSH2 is intact.", "MSH2=positive"},
      {"MSH2 is intact. The stage is provisional.", "MSH2=positive"},
  });
}

TEST(ProvisionalDiagnosis, IsThePathologistsOnlyAboveASpecimensHeader) {
  expect_read({
      {"Provisional diagnosis:\nColon, biopsy: adenocarcinoma. Loss of MSH2.",
       "HISTOLOGY=8140/3~ MSH2=negative~ PROCEDURE=biopsy~ SITE=C18.9~"},
      {"Provisional diagnosis: carcinoma of colon\nDiagnosis: Colon, biopsy: normal mucosa.",
       "PROCEDURE=biopsy SITE=C18.9"},
  });
}

TEST(QuotedResults, AreFlaggedAndNotRead) {
  expect_read({
      {"Stains performed on the prior biopsy S25-123 showed intact MLH1 and PMS2.", "?"},
      {"Stains performed on S25-123 showed intact MLH1.", "?"},
      {"HER2: negative (1+, from previous biopsy).", "?"},
      {"Performed on another specimen\nSpecify specimen: outside\nMLH1: intact\nPMS2: intact", "?"},
      {"S25-123 was microsatellite stable.", "?"},
      {"MLH1, PMS2, MSH2 and MSH6 are intact (performed on the previous biopsy).", "?"},
      {"Stains were performed on the prior biopsy.\nMLH1: intact\nPMS2: intact", "?"},
      {"Stains on the previous biopsy showed:\nMLH1: intact\nPMS2: intact", "?"},
      {"Stains were performed on another specimen. The tumor cells retain MLH1.", "?"},
      {"MLH1: intact\nPMS2: intact\nThese stains were performed on the prior biopsy.", "?"},
  });
}

TEST(QuotedResults, LeaveThisSpecimensOwn) {
  expect_read({
      {"Stains performed on S27-0101 show intact MLH1.", "MLH1=positive"},
      {"MSH2 is lost, as in the prior biopsy.", "MSH2=negative"},
      {"The prior biopsy was positive for CK7, but the current tumor is negative for CK7.", "CK7=negative ?"},
      {"The prior biopsy was positive for CK7. MSH2 is lost.", "MSH2=negative ?"},
      {"Stains were performed on the prior biopsy. Repeat stains show loss of MSH2.", "MSH2=negative"},
      {"As the prior biopsy was small, stains were done here.\nMSH2: lost", "MSH2=negative"},
  });
}

}  // namespace
}  // namespace reflexd::text
