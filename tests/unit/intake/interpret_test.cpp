#include "engine/reading/interpret.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "engine/base/strings.hpp"
#include "engine/case/current.hpp"
#include "engine/case/merge.hpp"

namespace reflexd {
namespace {

Concept own(std::string code) {
  return {{{"99RFX", std::move(code), ""}}};
}
Concept loinc(std::string code, std::string display = "") {
  return {{{"LN", std::move(code), std::move(display)}}};
}
Concept local(std::string code, std::string display = "") {
  return {{{"L", std::move(code), std::move(display)}}};
}

Observation result(Concept code, std::string value, std::string unit = "") {
  return {.code = std::move(code),
          .kind = ValueKind::kString,
          .value = {.text = std::move(value)},
          .unit = std::move(unit),
          .where = "OBX"};
}

Observation coded(Concept code, Concept value) {
  return {.code = std::move(code), .kind = ValueKind::kCoded, .value = std::move(value), .where = "OBX"};
}

Observation line(Concept code, std::string text) {
  return {.code = std::move(code),
          .kind = ValueKind::kNarrative,
          .value = {.text = std::move(text)},
          .where = "OBX"};
}

Observation with_status(ResultStatus status, Observation observation) {
  observation.status = status;
  return observation;
}

Order tissue_order(std::vector<Observation> observations) {
  return {.accession = "S27-101",
          .patient = {.ids = {{"LAB", "M1"}}},
          .service = loinc("11529-5"),
          .observations = std::move(observations),
          .where = "OBR"};
}

Order order_for(std::string service, std::vector<Observation> observations) {
  Order order = tissue_order(std::move(observations));
  order.service = {.text = std::move(service)};
  return order;
}

Order on_specimen(Specimen specimen, Order order) {
  order.specimens = {std::move(specimen)};
  for (Observation& observation : order.observations) observation.specimen = 0;
  return order;
}

const Concept kDiagnosis = loinc("22637-3");
const Concept kAddendum = loinc("35265-8");

// Sends messages a day apart, and merges them as the daemon would.
class Interpret : public testing::Test {
 protected:
  const Interpretation& send(std::vector<Order> orders) {
    now += std::chrono::days(1);
    last = interpret({.sender = "LIS", .orders = std::move(orders)}, {"m", now, true}, settings);
    for (const Case& update : last.cases) merge(stored, update);
    return last;
  }

  // The case's current findings after one more message.
  std::string after(Order order) {
    send({std::move(order)});
    return current();
  }

  // The findings of one message on its own.
  std::string from(Order order) {
    stored = {};
    return after(std::move(order));
  }

  std::string current() const {
    std::vector<std::string> words;
    for (const PartFindings& part : current_findings(stored).parts) {
      for (const Finding& finding : part.findings) {
        const Reading& reading = finding.reading;
        std::string word = (part.part == "A" ? "" : part.part + ":") + finding.code;
        if (finding.code != codes::kMismatchRepairUnclear) word += "=" + reading.value;
        if (reading.number) word += fmt::format("{}", *reading.number);
        if (reading.score) word += fmt::format("({}-{})", reading.score->low, reading.score->high);
        words.push_back(word + (finding.preliminary ? "?" : ""));
      }
    }
    return join(words, " ");
  }

  Settings settings;
  Instant now = parse_iso8601("2027-03-01T09:00:00Z")->instant;
  Interpretation last;
  Case stored;
};

TEST_F(Interpret, FillsInTheCaseAndEachAssertion) {
  settings.default_sender.laboratory = "north";
  settings.authorities = {{"LAB", "hospital"}};
  Observation stain = result(own("IHC-ck-7"), "240");
  stain.issued = parse_iso8601("2027-03-01T09:00:00Z");
  const Case update =
      send({on_specimen({{"S27-101-B2"}}, tissue_order({stain, result(own("MUCIN"), "absent")}))})
          .cases.at(0);
  EXPECT_EQ(update.key, (CaseKey{"north", false, "S27-101"}));
  EXPECT_EQ(update.patient.ids.at(0), (PatientId{"hospital", "M1"}));
  EXPECT_EQ(update.parts, std::vector<std::string>{"B"});
  EXPECT_EQ(update.assertions.at(0), (Assertion{.part = "B",
                                                .block = "B2",
                                                .code = "IHC-CK7",
                                                .reading = {.value = "positive", .score = Interval{240, 240}},
                                                .time = stain.issued->instant,
                                                .sender = "LIS",
                                                .message = "m"}));
  EXPECT_EQ(update.assertions.at(1).time, now);
  EXPECT_EQ(last.explanations.at(0).outcome, "IHC-CK7 of part B is positive, immunoscore 240");
}

TEST_F(Interpret, TrustsACodeOverItsDisplay) {
  EXPECT_EQ(from(tissue_order({coded(loinc("40559-7", "CK20"), {{{"SCT", "10828004", "Negative"}}})})),
            "IHC-CK7=positive");
  EXPECT_EQ(from(tissue_order({coded(loinc("81691-8"), loinc("LA9634-2"))})), "IHC-MLH1=negative");
  EXPECT_EQ(from(tissue_order({result({{{"L", "17", "CK20"}, {"LN", "40559-7", ""}}}, "positive")})),
            "IHC-CK7=positive");
  EXPECT_EQ(from(tissue_order({result(loinc("99999-9", "CK7"), "positive")})), "IHC-CK7=positive");
  EXPECT_EQ(from(tissue_order({result(loinc("99999-9", "CEA"), "positive")})), "");
}

TEST_F(Interpret, ReadsALocalAnswerByItsWordsAndNeverAsANumber) {
  EXPECT_EQ(from(tissue_order({coded(own("IHC-CK7"), local("1", "Positive"))})), "IHC-CK7=positive");
  EXPECT_EQ(from(tissue_order(
                {coded(local("9.1", "Tumor Site (Note A)"), local("9.2", "Right (ascending) colon"))})),
            "SITE=C18.2");
  EXPECT_EQ(from(tissue_order({coded(own("IHC-CK7"), local("1"))})), "");
  EXPECT_EQ(last.errors.size(), 1);
}

TEST_F(Interpret, AppliesTheSendersMapsFirst) {
  settings.default_sender.codes = {{"X1", "IHC-CK20"}, {"40559-7", "ignore"}};
  settings.default_sender.values = {{"P", "positive"}};
  EXPECT_EQ(from(tissue_order({result(local("X1", "CK7"), "P"), result(loinc("40559-7"), "P")})),
            "IHC-CK20=positive");
}

TEST_F(Interpret, TakesAPlainNameAsAStainOnlyInTissue) {
  const Observation cea = result(local("CEA"), "positive");
  EXPECT_EQ(from(order_for("Cytology", {cea})), "IHC-CEA=positive");
  EXPECT_EQ(from(order_for("Panel 9", {cea, result(local("CK7"), "negative")})),
            "IHC-CEA=positive IHC-CK7=negative");
  EXPECT_EQ(from(order_for("MMR IHC and MSI by PCR", {result(local("MLH1"), "lost")})), "IHC-MLH1=negative");
  EXPECT_EQ(from(tissue_order({result(local("CEA"), "250", "ng/mL"), result(loinc("2039-6"), "250")})), "");
  EXPECT_EQ(from(on_specimen({.type = {.text = "Serum"}}, order_for("Pathology", {cea}))), "");
}

TEST_F(Interpret, MakesNothingOfTheRestOfTheFeed) {
  Order unplaced =
      order_for("Wound culture", {result(local("Specimen site"), "left leg"), line({}, "CD4 positive")});
  unplaced.accession.clear();
  send({unplaced, order_for("Tumour markers, serum", {result(local("AFP"), "high")}),
        order_for("Panel 9", {result(local("PSA"), "4")})});
  EXPECT_TRUE(last.cases.empty() && last.errors.empty() && last.unmapped.empty());
}

TEST_F(Interpret, NeverTakesAGeneTestForTheStain) {
  Observation sequenced = result(local("MLH1"), "positive");
  EXPECT_EQ(from(order_for("Lynch gene sequencing", {sequenced})), "");
  sequenced.method = {.text = "Sanger sequencing"};
  EXPECT_EQ(from(tissue_order({sequenced, result(local("MSH2"), "No pathogenic variant detected")})), "");
  EXPECT_TRUE(last.errors.empty());
}

TEST_F(Interpret, SendsUnclearRepairResultsToReview) {
  const Specimen blood{.type = {.text = "Whole blood"}};
  EXPECT_EQ(from(on_specimen(blood, order_for("", {result(loinc("58416-9"), "detected")}))), "MMR-UNCLEAR");
  EXPECT_EQ(from(on_specimen(blood, order_for("", {result(loinc("58416-9"), "not detected")}))), "");
  EXPECT_EQ(from(tissue_order({result(local("MMR"), "positive")})), "MMR-UNCLEAR");
  EXPECT_EQ(from(tissue_order({result(local("MMR"), "deficient"), result(local("MSH2"), "lost")})),
            "IHC-MSH2=negative");
  EXPECT_EQ(from(tissue_order({result(local("MMR"), "intact"), result(local("MSH2"), "lost")})),
            "IHC-MSH2=negative MMR-UNCLEAR");
  EXPECT_EQ(from(tissue_order({result(local("MMR"), "MLH1 lost, MSH2 intact")})),
            "IHC-MLH1=negative IHC-MSH2=positive");
}

TEST_F(Interpret, CountsBrafOnlyWhereV600eIsNamed) {
  EXPECT_EQ(from(tissue_order({result(loinc("53844-7"), "Mutation detected")})), "");
  EXPECT_EQ(from(tissue_order({result(loinc("53844-7"), "p.V600E detected")})), "BRAF-V600E=detected");
}

TEST_F(Interpret, CombinesTheObservationsOfOneFinding) {
  EXPECT_EQ(from(tissue_order({result(loinc("85329-1"), "40"), result(loinc("85337-4"), "Positive"),
                               result(loinc("85310-1"), "Moderate")})),
            "IHC-ER=positive(80-80)");
  EXPECT_EQ(from(tissue_order({result(own("IHC-ER"), "positive"), result(own("IHC-ER"), "5", "%")})),
            "IHC-ER=positive(5-15)");
  EXPECT_EQ(from(tissue_order({result(loinc("31206-6"), "6"), result(loinc("31205-8"), "8140")})),
            "HISTOLOGY=8140/6");
  EXPECT_EQ(from(tissue_order({result(loinc("31206-6"), "3")})), "");
  EXPECT_EQ(from(tissue_order({line(own("IHC-MLH1"), "No"), line(own("IHC-MLH1"), "loss of expression")})),
            "IHC-MLH1=positive");
}

TEST_F(Interpret, KeepsRepeatedMeasurementsApart) {
  const Observation area = result(own("NUC-area"), "0.00002", "mm2");
  EXPECT_EQ(from(tissue_order({area, area, area})), "NUC-AREA=20 NUC-AREA=20 NUC-AREA=20");
}

TEST_F(Interpret, FollowsAResultsStatus) {
  const auto ck7 = [](ResultStatus status, std::string value) {
    return tissue_order({with_status(status, result(own("IHC-CK7"), std::move(value)))});
  };
  EXPECT_EQ(after(ck7(ResultStatus::kPending, "")), "IHC-CK7=pending?");
  EXPECT_EQ(after(ck7(ResultStatus::kPreliminary, "positive")), "IHC-CK7=positive?");
  EXPECT_EQ(after(ck7(ResultStatus::kConfirmed, "")), "IHC-CK7=positive");
  EXPECT_EQ(after(ck7(ResultStatus::kNoResult, "negative")), "IHC-CK7=positive");
  EXPECT_EQ(after(ck7(ResultStatus::kFinal, "not performed")), "IHC-CK7=positive");
  EXPECT_EQ(after(ck7(ResultStatus::kDeleted, "")), "");
}

TEST_F(Interpret, LosesOnlyTheFindingThatItCannotRead) {
  Observation bad = result(own("IHC-CK7"), "banana");
  bad.where = "OBX[2]";
  EXPECT_EQ(
      from(tissue_order({bad, result(own("IHC-CK20"), "negative"), result(local("Q7", "Margin"), "clear")})),
      "IHC-CK20=negative");
  EXPECT_EQ(last.errors.at(0).where, "OBX[2]");
  EXPECT_EQ(last.unmapped.at(0).coding.code, "Q7");
}

TEST_F(Interpret, RefusesFindingsThatItCannotFile) {
  const Order good = tissue_order({result(own("IHC-CK7"), "positive")});
  std::vector<Order> orders(6, good);
  orders[1].accession = "";
  orders[2].accession = std::string(201, 'S');
  orders[3].accession = "S27\t101";
  orders[4].patient.ids.clear();
  orders[5].patient.ids[0].value = "M2";
  send(orders);
  std::vector<Fault> faults;
  std::ranges::transform(last.errors, std::back_inserter(faults), &Error::fault);
  EXPECT_EQ(faults, (std::vector{Fault::kMissing, Fault::kTooLarge, Fault::kInvalid, Fault::kMissing,
                                 Fault::kConflict}));
  EXPECT_EQ(last.cases.at(0).assertions.size(), 2);  // the first patient's finding, and a doubt about it
}

TEST_F(Interpret, GathersAnAccessionsOrdersUnderItsOnlyPart) {
  send({on_specimen({{"S27-101-B"}}, tissue_order({})),
        order_for("Panel 9", {result(local("CEA"), "positive")})});
  ASSERT_EQ(last.cases.size(), 1);
  EXPECT_EQ(last.cases[0].assertions.at(0).part, "B");
}

TEST_F(Interpret, NeverPoolsSpecimensThatOnlyBarCodesTellApart) {
  send({on_specimen({{"700123"}}, tissue_order({result(own("IHC-CK7"), "positive")})),
        on_specimen({{"700124"}}, tissue_order({result(own("IHC-CK20"), "positive")}))});
  EXPECT_EQ(current(), "ID-700123:IHC-CK7=positive ID-700124:IHC-CK20=positive");
}

TEST_F(Interpret, SeparatesBarCodesThatArriveInSeparateMessages) {
  const auto stain = [](std::string bar_code, std::string code, std::string value) {
    return on_specimen({{std::move(bar_code)}},
                       tissue_order({result(own(std::move(code)), std::move(value))}));
  };
  EXPECT_EQ(after(stain("700123", "IHC-CK7", "negative")), "IHC-CK7=negative");
  EXPECT_EQ(after(stain("700123", "IHC-CK7", "positive")), "IHC-CK7=positive");
  EXPECT_EQ(after(stain("700124", "IHC-CK7", "negative")),
            "ID-700123:IHC-CK7=positive ID-700124:IHC-CK7=negative");
}

TEST_F(Interpret, CorrectsTheTextOfOneBarCodeOnly) {
  const auto report = [](std::string bar_code, ResultStatus status, std::string text) {
    return on_specimen({{std::move(bar_code)}},
                       tissue_order({with_status(status, line(kDiagnosis, std::move(text)))}));
  };
  after(report("700123", ResultStatus::kFinal, "Block B2 is positive for CK7."));
  EXPECT_EQ(after(report("700123", ResultStatus::kCorrected, "Positive for CK20.")), "B:IHC-CK20=positive");
  EXPECT_EQ(after(report("700124", ResultStatus::kCorrected, "Positive for p63.")),
            "ID-700123:IHC-CK20=positive ID-700124:IHC-p63=positive");
}

TEST_F(Interpret, HoldsAnUnreadableScreenForReviewUntilItIsMended) {
  EXPECT_EQ(after(tissue_order(
                {result(own("MSI"), "MSS"), result(own("IHC-MSH6"), "xq7"), result(own("IHC-PMS2"), "xq7")})),
            "MMR-UNCLEAR MSI=MSS");
  EXPECT_EQ(last.errors.size(), 2);
  EXPECT_EQ(after(tissue_order({result(own("IHC-MSH6"), "intact")})),
            "IHC-MSH6=positive MMR-UNCLEAR MSI=MSS");
  EXPECT_EQ(after(tissue_order({with_status(ResultStatus::kPreliminary, result(own("IHC-PMS2"), "intact"))})),
            "IHC-MSH6=positive IHC-PMS2=positive? MMR-UNCLEAR MSI=MSS");
  EXPECT_EQ(after(tissue_order({result(own("IHC-PMS2"), "intact")})),
            "IHC-MSH6=positive IHC-PMS2=positive MSI=MSS");
  EXPECT_EQ(after(tissue_order({result(own("MSI"), "xq7")})),
            "IHC-MSH6=positive IHC-PMS2=positive MMR-UNCLEAR MSI=MSS");
  EXPECT_EQ(from(tissue_order({result(own("IHC-CK7"), "xq7")})), "");
}

TEST_F(Interpret, BelievesAResultThatCallsItselfPreliminary) {
  EXPECT_EQ(from(tissue_order({result(own("MSI"), "MSS (preliminary)")})), "MSI=MSS?");
  EXPECT_EQ(
      from(tissue_order({line(local("PR1", "Preliminary report"), "The tumor is microsatellite stable.")})),
      "MSI=MSS?");
  EXPECT_EQ(from(tissue_order({line(kDiagnosis, "MSI: stable."),
                               line(loinc("22638-1"), "These results are provisional.")})),
            "MSI=MSS?");
  EXPECT_EQ(after(tissue_order({line(kDiagnosis, "MSI: stable.")})), "MSI=MSS");
}

TEST_F(Interpret, TakesPartsFromTheAccessionOrTheSubIdBySetting) {
  settings.default_sender.accession_pattern = R"(^(S\d+-\d+))";
  Order order = tissue_order({result(own("IHC-CK7"), "positive")});
  order.accession = "S27-101-C1";
  EXPECT_EQ(from(order), "C:IHC-CK7=positive");
  EXPECT_EQ(stored.key.accession, "S27-101");
  settings.default_sender.parts_from_sub_id = true;
  order.observations[0].sub_id = "2.1";
  EXPECT_EQ(from(order), "2:IHC-CK7=positive");
}

TEST_F(Interpret, LetsAnyObservationOutrankTheSpecimensDescription) {
  const Specimen specimen{.site = {.text = "Rectum"}, .collection_method = {.text = "Core biopsy"}};
  EXPECT_EQ(after(on_specimen(specimen, tissue_order({result(own("SITE"), "C18.0")}))),
            "PROCEDURE=biopsy SITE=C18.0");
  EXPECT_EQ(after(on_specimen(specimen, tissue_order({}))), "PROCEDURE=biopsy SITE=C18.0");
}

TEST_F(Interpret, LetsASnapshotReplaceEarlierMessages) {
  settings.default_sender.snapshot = true;
  after(tissue_order({result(own("IHC-CK7"), "positive")}));
  EXPECT_EQ(after(tissue_order({result(own("IHC-CK20"), "negative")})), "IHC-CK20=negative");
}

TEST_F(Interpret, JoinsLinesOfTextBeforeReadingThem) {
  EXPECT_EQ(from(tissue_order({line(kDiagnosis, "The cells are not"), line({}, "positive for cytokeratin"),
                               line(kDiagnosis, "7.")})),
            "IHC-CK7=negative");
  EXPECT_EQ(from(tissue_order({line(loinc("22636-5"), "Colon cancer,"), line({}, "CK7 positive")})), "");
  EXPECT_EQ(from(tissue_order({result(local("DX", "Final Diagnosis"), "CK7 positive")})), "IHC-CK7=positive");
  EXPECT_EQ(from(order_for("Report", {line({}, "CK7 positive")})), "IHC-CK7=positive");
  EXPECT_EQ(from(order_for("Flow cytometry", {line(kDiagnosis, "CD5 positive")})), "");
}

TEST_F(Interpret, LetsACorrectedSectionReplaceItselfAndAnAddendumOnlyAdd) {
  EXPECT_EQ(after(tissue_order({with_status(ResultStatus::kPreliminary, line(kDiagnosis, "S100 positive"))})),
            "IHC-S100=positive?");
  EXPECT_EQ(after(tissue_order({line(kDiagnosis, "CK7 positive. MLH1 is pending.")})),
            "IHC-CK7=positive IHC-MLH1=pending?");
  EXPECT_EQ(after(tissue_order({line(kAddendum, "MLH1 lost")})), "IHC-CK7=positive IHC-MLH1=negative");
  after(tissue_order({with_status(ResultStatus::kCorrected, line(kAddendum, "WT1 negative"))}));
  EXPECT_EQ(after(tissue_order({with_status(ResultStatus::kCorrected, line(kDiagnosis, "CK20 positive"))})),
            "IHC-CK20=positive IHC-MLH1=negative IHC-WT1=negative");
  EXPECT_EQ(after(tissue_order({with_status(ResultStatus::kDeleted, line(kDiagnosis, ""))})),
            "IHC-MLH1=negative IHC-WT1=negative");
}

TEST_F(Interpret, ReadsVeryLongTextInPiecesAndSaysSo) {
  const std::string text = "CK7 positive." + std::string(300'000, ' ') + "CK20 negative.";
  EXPECT_EQ(from(tissue_order({line(kDiagnosis, text)})), "IHC-CK20=negative IHC-CK7=positive");
  EXPECT_EQ(stored.notices.size(), 1);
}

TEST_F(Interpret, SaysWhenAReportIsOnlyAnAttachment) {
  EXPECT_EQ(from(tissue_order({{.code = loinc("11529-5"), .kind = ValueKind::kAttachment}})), "");
  EXPECT_EQ(std::ranges::count(stored.assertions, codes::kUnreadDocument, &Assertion::code), 1);
}

}  // namespace
}  // namespace reflexd
