#include <map>

#include <gmock/gmock.h>

#include "engine/reading/sheets/dates.hpp"
#include "engine/reading/sheets/read.hpp"
#include "tests/unit/tables/results.hpp"
#include "tests/unit/tables/support.hpp"

namespace reflexd::sheets {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(ExpressionMatrix, ReadsAlikeWithGenesInRowsOrColumns) {
  for (const std::string_view matrix :
       {"sample,ACTB,GAPDH,PAX8\nS26-1,3,0,1\nS26-2,2,,NA\n",
        "Ensembl ID,Symbol,S26-1,S26-2,Mean\nE1,ACTB,3,2,2.5\nE2,GAPDH,0,,0\nE3,PAX8,1,,1\n",
        ",S26-1,S26-2\nactb,3,2\ngapdh,-0.2,\npax8,1,NA\n",
        "Gene;Description;S26-1;S26-2\nACTB;actin;3,0;2\nGAPDH;;0\nPAX8;;1\n"}) {
    EXPECT_EQ(results_in(matrix, {.scale = Scale::kLog2}),
              "S26-1: TPM-ACTB=7 TPM-GAPDH=0 TPM-PAX8=1; S26-2: TPM-ACTB=3");
    EXPECT_THAT(results_in(matrix), HasSubstr("give the scale"));
  }
}

TEST(ExpressionMatrix, TakesItsScaleFromCodesOrTheOptionAndChecksIt) {
  EXPECT_EQ(results_in("gene,S26-1\nCT-TG,20\nRIN,7\n"), "S26-1: CT-TG=20 RIN=7");
  EXPECT_EQ(results_in("id,AAA1,BBB2,RIN\nS26-1,20,undetermined,7\n", {.scale = Scale::kCt}),
            "S26-1: CT-AAA1=20 CT-BBB2=Undetermined RIN=7");
  EXPECT_THAT(results_in("gene,S26-1\nTG,5400\n", {.scale = Scale::kLog2}),
              HasSubstr("column 2, row 'TG': 5400 cannot be"));
  EXPECT_THAT(results_in("gene,S26-1\nTG,1\ntg,2\n", {.scale = Scale::kLog2}), HasSubstr("appears twice"));
  EXPECT_EQ(results_in("gene,S26-1\nCP,20\n", {.scale = Scale::kCt}), "S26-1: CT-CP=20");
  EXPECT_EQ(results_in("id,CK7,CEA\nS26-1,240,10\n", {.scale = Scale::kCt}), "S26-1: CK7=240 CEA=10");
}

TEST(Nuclei, TakeTheirAccessionFromAColumnAnImageOrTheOption) {
  EXPECT_EQ(results_in("Accession,Area\nC26-1,20\nC26-2,40\n"),
            "C26-1: NUC-AREA[1]=20; C26-2: NUC-AREA[1]=40");
  EXPECT_EQ(results_in(" ,Label,Area,X\n1,C26-1-B2_x40.tif:0001-0002,20.5,7\n2,Mean,20.5,7\n"),
            "C26-1-B2: NUC-AREA[C26-1-B2_x40.tif#1]=20.5");
  constexpr std::string_view kUnnamed = " ,Label,Area\n1,IMG_0042.tif,20.5\n";
  EXPECT_THAT(results_in(kUnnamed), HasSubstr("line 2: no accession"));
  EXPECT_EQ(results_in(kUnnamed, {.accession = "C26-1"}), "C26-1: NUC-AREA[IMG_0042.tif#1]=20.5");
  EXPECT_THAT(results_in(" ,Label,Area\n1,C26-2.tif,20.5\n", {.accession = "C26-1"}),
              HasSubstr("another was given"));
}

TEST(Nuclei, AreQuPathsDetectionsAndNotItsCellsOrAnnotations) {
  EXPECT_EQ(results_in("Image\tObject type\tCentroid X \u00B5m\tNucleus: Area\tCell: Area\n"
                       "C26-1.svs\tAnnotation\t5\t9000\t\nC26-1.svs\tCell\t5\t30\t90\n"),
            "C26-1: NUC-AREA[C26-1.svs#1]=30");
}

TEST(Nuclei, AreNeverReadInPixelsAsIfInMicrometres) {
  for (const std::string_view table :
       {" ,Area,Perim.\n1,120,40\n", "Nucleus,Area px^2,Perim (pixels)\n1,120,40\n",
        "Centroid X px,Nucleus: Area,Nucleus: Perim\n1,120,40\n"}) {
    EXPECT_THAT(results_in(table, {.accession = "C26-1"}), HasSubstr("the pixel size"));
    EXPECT_EQ(results_in(table, {.accession = "C26-1", .pixel_size = 0.5}),
              "C26-1: NUC-AREA[1]=30 NUC-PERIM[1]=20");
  }
  EXPECT_THAT(results_in(" ,Area\n1,0.023\n", {.accession = "C26-1"}), HasSubstr("unlike a nucleus"));
  EXPECT_EQ(results_in(" ,Area \u00B5m^2\n1,30\n", {.accession = "C26-1", .pixel_size = 0.5}),
            "C26-1: NUC-AREA[1]=30");
}

TEST(CaseSheet, PassesOnFindingsAsWrittenButForTheirNumbers) {
  EXPECT_EQ(
      results_in(
          "Accession No.;CK7;ER (%);TIL-PER-HPF\nS26-1;-;40;2,5\nS26-2;2+ in 40%;n/a;\nChecked by AB\n"),
      "S26-1: CK7=- ER=40% TIL-PER-HPF=2.5; S26-2: CK7=2+ in 40%");
  EXPECT_EQ(results_in("Case,Stain,Result\nS26-1,CK7,pos\nS26-1,CK20,neg\n"), "S26-1: CK7=pos CK20=neg");
}

TEST(CaseSheet, ReadsThePatient) {
  const auto submission =
      read("accession,MRN,Sex,DOB,Age,Collected,CK7\nS26-1,007,f,03/04/1970,55 years,25/03/2026,+\n");
  ASSERT_TRUE(submission);
  const Order& order = submission->orders.at(0);
  EXPECT_EQ(order.patient.ids.at(0).value, "007");
  EXPECT_EQ(order.patient.sex, Sex::kFemale);
  EXPECT_EQ(order.patient.stated_age, 55);
  EXPECT_EQ(to_iso8601(*order.patient.birth_date), "1970-04-03");
  EXPECT_EQ(to_iso8601(*order.collected), "2026-03-25");
}

TEST(CaseSheet, JoinsPartAndBlock) {
  const std::map<std::string, std::string> specimens{{"b,", "S26-1-B"},    {"B,2", "S26-1-B2"},
                                                     {"B,B2", "S26-1-B2"}, {",S26-1-B2", "S26-1-B2"},
                                                     {"2,A", "S26-1-2A"},  {"1,12", "S26-1-1-12"}};
  for (const auto& [cells, specimen] : specimens) {
    EXPECT_EQ(results_in("accession,part,block,CK7\nS26-1," + cells + ",+\n"), specimen + ": CK7=+");
  }
}

TEST(CaseSheet, NamesWhatItWillNotGuess) {
  const std::map<std::string, std::string> faults{
      {"accession,part,block,CK7\nS26-1,A,B2,+\n", "block 'B2' is not from part 'A'"},
      {"accession,block,CK7\nS26-1,2,+\n", "add a Part column"},
      {"accession,dob,CK7\nS26-1,03/04/1970,+\n", "give the order of dates"},
      {"accession,dob,CK7\nS26-1,13/04/1970,+\nS26-2,04/13/1970,+\nS26-3,03/04/1970,+\n", "line 4"},
      {"accession,CK7\nS26-1,+\n,-\n", "line 3: no accession"},
      {"accession,CK7,ck7\nS26-1,+,-\n", "appears twice"},
      {"Dear colleague\nthank you\n", "no sheet of cases"}};
  for (const auto& [sheet, cause] : faults) EXPECT_THAT(results_in(sheet), HasSubstr(cause));
  EXPECT_THAT(results_in("accession,CK7,CK20\nS26-1,+,-\n", {.max_findings = 1}), HasSubstr("split it"));
}

TEST(CaseSheet, KeepsTheResultsOfAPatientWhoseDetailsCannotBeRead) {
  const std::string sheet = "accession,sex,age,dob,CK7\nS26-1,1,6 months,31 Feb 1970,+\n";
  EXPECT_EQ(results_in(sheet), "S26-1: CK7=+");
  EXPECT_THAT(messages_of(read(sheet)->errors),
              testing::ElementsAre(HasSubstr("not a possible date"),
                                   HasSubstr("line 2, column 'sex': '1' is not female"),
                                   HasSubstr("not an age in years")));
}

TEST(CaseSheet, RefusesWhatASpreadsheetHasSpoilt) {
  EXPECT_THAT(results_in("Accession,ER\nS1,0.9\n"), HasSubstr("line 2, column 'ER': '0.9' could be a share"));
  EXPECT_EQ(results_in("Accession,ER (%),RIN\nS1,0.9,0.5\n"), "S1: ER=0.9% RIN=0.5");
  EXPECT_THAT(results_in("Accession,MRN,ER\nS1,#REF!,0\n"),
              HasSubstr("line 2, column 'MRN': '#REF!' is the error"));
  for (const std::string_view sheet :
       {"Accession,CK7\n5.00002E+12,+\n", "Accession;MRN;CK7\nS1;5,00002E+12;+\n",
        "Sample,Target,Ct\n5E+12,TG,20\n", "gene,5.00002e12\nCT-TG,20\n"}) {
    EXPECT_THAT(results_in(sheet), HasSubstr("a spreadsheet has rounded")) << sheet;
  }
  EXPECT_EQ(results_in("Accession,CK7\n27E101,+\n5000020000001,-\n"), "27E101: CK7=+; 5000020000001: CK7=-");
}

TEST(CaseSheet, RefusesSmallNumbersThatCouldBeGrades) {
  for (const std::string_view sheet :
       {"Accession,MLH1,PMS2\nS1,1,0\n", "Accession,CK7,CK20\nS1,3,0\nS2,1,2\n", "Accession,ER\nS1,8\n",
        "Accession,CK7,Ki67\nS1,2,40\n", "Accession,CK7,ER\nS1,240,8\n", "Case,Stain,Result\nS1,MSH2,1\n"}) {
    EXPECT_THAT(results_in(sheet), HasSubstr("give the stain scale")) << sheet;
  }
  EXPECT_EQ(results_in("Accession,CK7,CK20,ER\nS1,240,5,0\n"), "S1: CK7=240 CK20=5 ER=0");
  EXPECT_EQ(results_in("Accession,HER2,CK7,Grade\nS1,3,0,2\n"), "S1: HER2=3 CK7=0 Grade=2");
}

TEST(CaseSheet, ReadsStainsOnTheScaleThatTheOptionOrTheHeaderGives) {
  const std::map<StainScale, std::string> readings{
      {StainScale::kBinary, "S1: ER=positive CK7=negative HER2=positive"},
      {StainScale::kIntensity, "S1: ER=1+ CK7=negative HER2=1"},
      {StainScale::kAllred, "S1: ER=1Allred CK7=0Allred HER2=1"},
      {StainScale::kPercent, "S1: ER=1% CK7=0% HER2=1"},
      {StainScale::kImmunoscore, "S1: ER=1 CK7=0 HER2=1"}};
  for (const auto& [scale, results] : readings) {
    EXPECT_EQ(results_in("Accession,ER,CK7,HER2\nS1,1,0,1\n", {.stain_scale = scale}), results);
  }
  EXPECT_EQ(results_in("Accession,ER (Allred),CK20 0-3,MLH1 [0/1],CEA H-score,CD10 %\nS1,8,2,1,5,4\n"),
            "S1: ER=8Allred CK20=2+ MLH1=positive CEA=5 CD10=4%");
  EXPECT_THAT(messages_of(read("Accession,ER (0-3),PR\nS1,8,+\n")->errors),
              ElementsAre(HasSubstr("line 2, column 'ER (0-3)': 8 is not on the intensity scale")));
}

TEST(Sheets, WarnOfEachRowThatTheyPassOver) {
  const auto warnings_in = [](std::string_view sheet) {
    return messages_of(read(sheet, {.accession = "S1", .scale = Scale::kCt}).value().warnings);
  };
  EXPECT_THAT(warnings_in("March\nCase,Test,Result\nS1,CK7,+\n# S1,ER,+\nS1,ER,\nS2\nTotal,,1\n"),
              ElementsAre("line 4: '# S1' is ignored: it is a comment",
                          "line 1: 'March' is ignored: it stands above the header",
                          "line 7: 'Total' is ignored: it sums up the others",
                          "line 5: 'S1' is ignored: its result is empty",
                          "line 6: 'S2' is ignored: it holds no result"));
  EXPECT_THAT(warnings_in("Gene,S1,S2,NTC\nACTB,20,failed,38\n,21,,\n"),
              ElementsAre("column 3: 'S2' is ignored: it holds no sample's values",
                          "column 2: '21' is ignored, with the rest of its row: it has no name",
                          "column 4: 'NTC' is ignored: it is a control, by its name"));
  EXPECT_THAT(warnings_in(" ,Label,Area um2\n1,a.tif,20.5\n2,SD,1\n"), ElementsAre(HasSubstr("line 3: '2'")));
}

TEST(Sheets, LoseOnlyTheMeasurementThatIsAWord) {
  for (const std::string_view sheet :
       {"Sample,ACTB,GAPDH\nS1,20,21\nS2,2O,22\n", "Accession,Area\nS1,20\nS2,2O\n"}) {
    EXPECT_THAT(messages_of(read(sheet, {.scale = Scale::kCt}).value().errors),
                ElementsAre(HasSubstr("'2O' is not a number")));
  }
}

TEST(Sheets, AreToldFromReportsEvenWhenTheyWouldBeRefused) {
  for (const std::string_view table :
       {"Well,Target,Task,Cq\nA1,TG,STANDARD,20\n", "Gene,S1\nACTB,20\n", " ,Area\n1,120\n",
        "Accession,ER\nS1,8\n", "Accession;Surname;CK7\nS1;M\xFCller;+\n", "Accession,CK7\nS1,+\nS2,+,-\n",
        "PK\x03\x04"}) {
    EXPECT_TRUE(is_table(table)) << table;
  }
  for (const std::string_view report :
       {"Cecum, biopsy: Adenocarcinoma.\nMLH1, PMS2 intact.\n",
        "Liver, biopsy:\nCK7\tPositive\nCK20\tNegative\n",
        "Accession\tS27-1\nColon biopsy:\nAdenocarcinoma.\n", "Stain | Result\nCK7 | positive\n"}) {
    EXPECT_FALSE(is_table(report)) << report;
  }
}

TEST(SheetDates, AreOneDayHoweverSpelled) {
  for (const std::string_view cell :
       {"2026-03-14", "2026/3/14", "20260314", "2026-03-14T09:00:00Z", "14.03.2026", "3/14/2026 9:00 AM",
        "14 March 2026", "14-Mar-2026", "14MAR2026", "Sat, Mar 14th, 2026"}) {
    EXPECT_EQ(read_date(cell, std::nullopt).map([](const Timestamp& day) { return to_iso8601(day); }),
              "2026-03-14")
        << cell;
  }
  for (const std::string_view cell : {"14/03/26", "46085", "2026-02-30", "14 Smarch 2026", "soon"}) {
    EXPECT_FALSE(read_date(cell, DateOrder::kDayFirst)) << cell;
  }
  EXPECT_FALSE(read_date("3/14/2026", DateOrder::kDayFirst));
}

TEST(SheetOptions, AreSetByNameAndChecked) {
  Options options;
  ASSERT_TRUE(set_option(options, "pixel-size", "0,25"));
  EXPECT_EQ(options.pixel_size, 0.25);
  EXPECT_EQ(refusal_of(set_option(options, "scale", "log10")), "scale: must be one of log2, linear, ct");
  EXPECT_FALSE(set_option(options, "colour", "red"));
}

}  // namespace
}  // namespace reflexd::sheets
