#include <gmock/gmock.h>

#include "engine/base/strings.hpp"
#include "engine/case/merge.hpp"
#include "engine/reading/interpret.hpp"
#include "engine/record/report/build.hpp"
#include "tests/unit/hl7/messages.hpp"

namespace reflexd::hl7::samples {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// `fields` are OBX-2 to OBX-5.
std::string row(const std::string& fields, const std::string& status = "F") {
  return "OBX|1|" + fields + "||||||" + status + '\r';
}

std::string service(const std::string& name, const std::string& accession = "S1") {
  return "OBR|2||" + accession + '|' + name + std::string(21, '|') + "F\r";
}

std::string proteins(const std::string& mlh1_and_pms2) {
  return row("ST|81691-8^^LN||" + mlh1_and_pms2) + row("ST|81694-2^^LN||" + mlh1_and_pms2) +
         row("ST|81692-6^^LN||intact") + row("ST|81693-4^^LN||intact");
}

// `more` is pairs of a field's LOINC code and its value.
std::string variant(const std::string& sub_id, const std::string& gene,
                    const std::vector<std::pair<std::string, std::string>>& more,
                    const std::string& status = "F") {
  std::string rows = row("CWE|48018-6^^LN|" + sub_id + '|' + gene, status);
  for (const auto& [code, value] : more) {
    rows += row(concatenate({"CWE|", code, "^^LN|", sub_id, "|", value}), status);
  }
  return rows;
}

const std::string kCarcinoma = row("ST|HISTOLOGY^^99RFX||Adenocarcinoma");
const std::string kColon = row("ST|SITE^^99RFX||Cecum") + kCarcinoma;
const std::string kProficient = kColon + proteins("intact");
const std::string kDeficient = kColon + proteins("lost");
const std::string kMethylated = kDeficient + row("ST|97761-1^^LN||Detected");
const std::string kGenomics = service("81247-9^Genetic variant panel^LN");
const std::pair<std::string, std::string> kV600e{"48005-3", "p.(Val600Glu)"};
const std::pair<std::string, std::string> kPresent{"69548-6", "LA9633-4^^LN"};
const std::pair<std::string, std::string> kAbsent{"69548-6", "LA9634-2^^LN"};
const std::pair<std::string, std::string> kInherited{"48002-0", "LA6683-2^^LN"};
const std::pair<std::string, std::string> kPathogenic{"53037-8", "LA6668-3^^LN"};

class CodedInput : public testing::Test {
 protected:
  // The first case's states, findings and unsettled matters, after one message about an elderly patient.
  std::string outcome(const std::string& segments) {
    const Submission sent = submission_of(
        header() + "PID|1||M1^^^LAB^MR||TEST^PATIENT||19500115|F\r" + order() + segments, settings);
    EXPECT_THAT(sent.errors, testing::IsEmpty());
    last = interpret(sent, {"m", sent.sent->instant}, settings);
    std::vector<Case> stored(last.cases.size());
    std::vector<KnownCase> known;
    for (std::size_t i = 0; i < stored.size(); ++i) {
      stored[i].key = last.cases[i].key;
      merge(stored[i], last.cases[i]);
      known.push_back({&stored[i], last.cases[i].patient, "person"});
    }
    static const ModelSet models;
    report = Reports(known, models, settings).screened(0);
    std::string words;
    for (const PartReport& part : report.parts) {
      words += concatenate({part.triage ? name_of(part.triage->state) : "none", " "});
      for (const Finding& f : part.findings) {
        words += concatenate({f.code, f.instance, "=", f.reading.value, " "});
      }
    }
    for (const Unsettled& matter : report.unsettled) words += name_of(matter.kind);
    return words;
  }

  void expect(const std::vector<std::pair<std::string, std::string>>& cases) {
    for (const auto& [segments, wanted] : cases) {
      EXPECT_THAT(outcome(segments), HasSubstr(wanted)) << segments;
    }
  }

  Settings settings;
  Interpretation last;
  Report report;
};

TEST_F(CodedInput, WhatIsSentBesideAResultCanStopAClosure) {
  expect({{kProficient + row("ST|CTRL^Control tissue^L||Failed"), "review"},
          {kProficient + row("ST|CTRL^Control tissue^L||Adequate"), "closed-proficient"},
          {kProficient + row("ST|TISS^Tissue tested^L||Normal mucosa"), "review"},
          {kProficient + row("ST|INTERP^Interpretation^L||Deficient"), "review"},
          {kProficient + "OBX|1|ST|MSI^^99RFX||Stable|||A|||F\r", "review"},
          {kMethylated + row("ST|SRC^Specimen source^L||Whole blood"), "review"}});
}

TEST_F(CodedInput, AResultThatIsCorrectedToNoValueCountsOnlyIfItHadOne) {
  expect({{kProficient + row("ST|81693-4^^LN||Test not performed", "C"), "review"},
          {kProficient + row("ST|81693-4^^LN||", "X"), "review"},
          {kProficient + row("ST|MSI^^99RFX||Not performed", "C"), "closed-proficient"}});
}

TEST_F(CodedInput, ACodeCountsOnlyInItsOwnSystem) {
  const auto site = [](const std::string& value) { return kCarcinoma + row("CWE|33725-3^^LN||" + value); };
  expect({{site("C01^Ascending colon^99LAB"), "SITE=C18.2"},
          {site("C12265^Ascending colon^NCIT"), "SITE=C18.2"},
          {site("C01^Ascending colon^ICDO3"), "SITE=C01.9"},
          {site("C01^^99LAB"), "possible-cancer"},
          {site("C18.7^^L"), "SITE=C18.7"},
          {site("7^Zone 7^L^9^Rectum^99LAB"), "SITE=C20.9"},
          {site("T67200^^SNM"), "SITE=C18.2"},
          {site("T-59300^^SNM3"), "SITE=C18.9"},
          {site("T-59300^^SNM"), "possible-cancer"},
          {site("T-59300^Pancreas^SNM3"), "SITE=C25.9"},
          {row("ST|399687005^^SCT||Rectum"), "PRIMARY-SITE=C20.9"},
          {row("ST|22036-8^Histology^LN||Adenocarcinoma"), "HISTOLOGY=8140/3"}});
}

TEST_F(CodedInput, ReadsStandardAndCosdAnswersForAProtein) {
  const auto msh6 = [](const std::string& value) {
    return kColon + row("CWE|9^MSH6 nuclear expression intact^L||" + value);
  };
  expect({{msh6("LA26197-6^^LN"), "MSH6=positive"},
          {msh6("LA26198-4^^LN"), "MSH6=negative"},
          {msh6("LA14100-4^^LN"), "MSH6=equivocal"},
          {msh6("Y"), "MSH6=positive"},
          {msh6("N"), "MSH6=negative"},
          {msh6("E"), "MSH6=equivocal"},
          {msh6("F"), "review"},
          {kProficient + row("ST|81693-4^MSH6 loss^LN||Y"), "review"},
          {kColon + row("ST|9^MSH6 (loss)^L||Present"), "review"},
          {msh6("X"), "needs-screen"},
          {kColon + proteins("Y"), "closed-proficient"},
          {kColon + "OBX|1|ST|81693-4^^LN|||||N|||F\r", "needs-screen"}});
}

TEST_F(CodedInput, MethylationOutsideTheTumourNeverCloses) {
  expect({{kMethylated, "closed-sporadic"},
          {kMethylated + row("ST|97760-3^^LN||Detected"), "review"},
          {kMethylated + row("ST|97760-3^^LN||Not detected"), "closed-sporadic"},
          {kDeficient + row("ST|9^MLH1 methylation, blood^L||Detected"), "review"},
          {kDeficient + row("ST|9^MLH1 methylation (normal tissue)^L||Detected"), "review"},
          {kMethylated + service("97760-3^^LN") + row("ST|9^Result Summary^L||Positive"), "review"},
          {kDeficient + service("97761-1^^LN") + row("ST|9^Result^L||Positive"), "closed-sporadic"}});
  EXPECT_THAT(outcome(kDeficient + row("ST|9^MLH1 methylation control^L||Positive")),
              Not(HasSubstr("closed")));
}

TEST_F(CodedInput, RefusesASmallNumberThatCouldBeAGrade) {
  for (const char* fields : {"NM|IHC-MLH1^^99RFX||1", "NM|IHC-ER^^99RFX||8", "NM|CK7||3"}) {
    EXPECT_THAT(outcome(row(fields)), Not(HasSubstr("IHC-")));
    EXPECT_THAT(last.errors.at(0).cause, HasSubstr("ambiguous"));
  }
  expect({{kProficient + row("NM|IHC-MLH1^^99RFX||2"), "review"},
          {"OBX|1|NM|IHC-ER^^99RFX||8|Allred|||||F\r", "ER=positive"},
          {"OBX|1|NM|IHC-ER^^99RFX||8|immunoscore|||||F\r", "ER=negative"},
          {row("NM|IHC-ER^^99RFX||0"), "ER=negative"},
          {row("NM|IHC-CEA^^99RFX||2"), "CEA=negative"}});
}

TEST_F(CodedInput, AChecklistsNameGivesItsOrgan) {
  const std::string endometrium = row("CWE|60572-5^^LN||1.1^ENDOMETRIUM^CAPECP") + kCarcinoma;
  const std::string bowel = row("CWE|60572-5^^LN||1.1^COLON AND RECTUM: Resection^CAPECP") + kCarcinoma;
  const std::string site = "CWE|2.1^Tumor Site^CAPECP||3.1^";
  expect({{endometrium, "needs-screen HISTOLOGY=8140/3 SITE=C54.1"},
          {endometrium + row(site + "Fundus^CAPECP"), "SITE=C54.1"},
          {bowel + row(site + "Rectum^CAPECP"), "SITE=C20.9"},
          {bowel + "SPM|1|||TISS||||^Rectum\r", "SITE=C20.9"}});
}

TEST_F(CodedInput, AFillInIsTheAnswerOrACommentOnIt) {
  const auto site = [](const std::string& chosen, const std::string& key, const std::string& typed) {
    return row("CWE|2.1^Tumor Site^CAPECP||3.1^" + chosen + "^CAPECP") +
           row("ST|" + key + "^^CAPECP||" + typed);
  };
  const auto commented = [](const std::string& comment) {
    return kProficient + row("CWE|4.1^MSH6^CAPECP||5.1^Intact nuclear expression^CAPECP") +
           row("ST|4.1^MSH6^CAPECP||" + comment);
  };
  expect(
      {{site("Other (specify)", "2.1", "Sigmoid colon"), "SITE=C18.7"},
       {site("Other (specify)", "3.1", "Sigmoid colon"), "SITE=C18.7"},
       {site("Rectum", "2.1", "invades the bladder"), "SITE=C20.9"},
       {row("CWE|6.1^Histologic Type^CAPECP||7.1^Other histologic type not listed (specify)^CAPECP") +
            row("TX|6.1^Histologic Type^CAPECP||Medullary") + row("TX|6.1^Histologic Type^CAPECP||carcinoma"),
        "HISTOLOGY=8510/3"},
       {commented("retained"), "closed-proficient"},
       {commented("lost"), "review"},
       {commented("in the adenoma only"), "review"}});
}

TEST_F(CodedInput, ListsAChecklistWhoseCodesMeanNothing) {
  const std::string keys = row("CWE|2.1^^CAPECP||3.1^^CAPECP");
  expect({{keys, "possible-cancer"},
          {row("CWE|2.1^Lokalisation^CAPECP||3.1^Zaekum^CAPECP"), "possible-cancer"},
          {kColon + row("ST|MSI^^99RFX||MSS") + row("CWE|2.1^^CAPECP||3.1^Loss of nuclear expression^CAPECP"),
           "review"}});
  EXPECT_THAT(outcome(row("ST|SITE^^99RFX||Breast") + kCarcinoma + keys), Not(HasSubstr("possible-cancer")));
}

TEST_F(CodedInput, ReadsBrafFromAVariantsFields) {
  const auto braf = [](const std::string& rows) { return kDeficient + kGenomics + rows; };
  const std::pair<std::string, std::string> other{"48005-3", "p.Gly469Ala"};
  expect({{braf(variant("2a", "1097^^HGNC-Symb", {kV600e, kPresent})), "closed-sporadic"},
          {braf(variant("", "BRAF", {{"48004-6", "c.1799T>A"}, kPresent})), "closed-sporadic"},
          {braf(variant("2a", "BRAF", {kV600e, kAbsent})), "needs-methylation"},
          {braf(variant("2a", "BRAF", {other, kPresent})), "needs-methylation"},
          {braf(variant("2a", "BRAF", {other, kAbsent})), "needs-braf"},
          {braf(variant("2a", "BRAF", {other, kPresent}) + variant("2b", "BRAF", {kV600e, kPresent})),
           "closed-sporadic"},
          {braf(variant("", "BRAF", {kV600e, kAbsent}) + variant("", "KRAS", {other, kPresent})),
           "needs-methylation"},
          {braf(variant("1", "KRAS~BRAF", {}) + row("CWE|51968-6^^LN|1|LA6577-6^^LN")), "needs-methylation"},
          {braf(variant("2a", "BRAF", {kPresent})), "review"},
          {braf(variant("2a", "BRAF", {kV600e, kInherited, kPresent})), "needs-braf"}});
  for (const std::string& rows :
       {variant("2a", "BRAF", {kV600e}), variant("2a", "BRAF", {kV600e, kPresent}, "P"),
        variant("2a", "BRAF", {kV600e, kPresent}, "D"),
        variant("2a", "BRAF", {{"48005-3", "V600E/K"}, kPresent}),
        variant("2a", "BRAF", {kV600e}) + variant("2b", "KRAS", {kPresent})}) {
    EXPECT_THAT(outcome(braf(rows)), Not(HasSubstr("closed"))) << rows;
  }
}

TEST_F(CodedInput, GivesEachGeneItsGermlineResult) {
  const std::string blood = service("9^Lynch panel, blood^L");
  const auto classed = [](const std::string& answer) { return std::pair("53037-8", answer); };
  expect(
      {{kGenomics + variant("2a", "MSH2", {kInherited, kPathogenic, kPresent}), "GERMLINEMSH2=positive"},
       {kGenomics + variant("2a", "MSH2", {kInherited, classed("LA26333-7^^LN")}), "GERMLINEMSH2=uncertain"},
       {kGenomics + variant("2a", "MSH2", {kInherited, classed("Benign"), kPresent}),
        "GERMLINEMSH2=negative"},
       {blood + variant("1", "MLH1~PMS2", {}) + row("CWE|51968-6^^LN||Negative"),
        "GERMLINEMLH1=negative GERMLINEPMS2=negative"},
       {blood + row("ST|9^MSH6 sequencing^L||Pathogenic variant detected"), "GERMLINEMSH6=positive"},
       {blood + row("ST|79570-8^^LN||No pathogenic variants detected."), "GERMLINE=negative"},
       {row("ST|GERMLINE^^99RFX||PMS2: positive"), "GERMLINEPMS2=positive"}});
  EXPECT_THAT(outcome(kGenomics + variant("2a", "MSH2", {kPathogenic, kPresent})),
              Not(HasSubstr("GERMLINE")));
  EXPECT_THAT(outcome(blood + row("ST|9^Germline^L||Negative")), Not(HasSubstr("GERMLINE")));

  outcome(kColon + row("ST|IHC-MSH2^^99RFX||lost") + blood + variant("2a", "MLH1", {kAbsent}) +
          variant("2b", "MSH2", {kPathogenic, kPresent}));
  EXPECT_EQ(report.parts.at(0).triage->offered_outcome, triage::Outcome::kPositive);
  EXPECT_EQ(report.parts.at(0).triage->gene, "MSH2");
}

TEST_F(CodedInput, AVariantInARepairGeneStopsEveryClosure) {
  const std::string somatic =
      variant("2a", "HGNC:7329", {{"48002-0", "LA6684-0^^LN"}, kPathogenic, kPresent});
  for (const std::string& screen : {kProficient, kMethylated}) {
    for (const std::string& test :
         {kGenomics + somatic, service("9^Gene panel^L", "G7") + somatic,
          kGenomics + row("CWE|81252-9^^LN||9^NM_000249.4(MLH1):c.350C>T^L"),
          kGenomics + row("ST|79570-8^^LN||Positive"), kGenomics + row("ST|79570-8^^LN||Exons 1-6 deleted"),
          kGenomics + variant("1", "MLH1~PMS2", {}) + row("CWE|51968-6^^LN||Positive")}) {
      EXPECT_THAT(outcome(screen + test), StartsWith("review")) << test;
    }
    EXPECT_THAT(outcome(screen + kGenomics + variant("2a", "MSH6", {kAbsent})), StartsWith("closed"));
    EXPECT_THAT(outcome(screen + kGenomics + variant("2a", "KRAS", {kPathogenic})), StartsWith("closed"));
  }
}

TEST_F(CodedInput, ABlockIsNoPartOfItsOwn) {
  const auto block = [](const std::string& id) { return "SPM|1|^" + id + "||TISS|K^Block^HL70541\r"; };
  const std::string lost = row("ST|IHC-MSH2^^99RFX||lost");
  expect(
      {{kColon + lost + block("700001") + block("700002"), "needs-genetics"},
       {kProficient + block("700001") + block("700002") + lost, "review"},
       {kColon + "SPM|1|^700001\rSPM|2|^700002|^700001\rSPM|3|^700003|^700002\r" + lost, "needs-genetics"}});
  EXPECT_EQ(report.parts.size(), 1);
}

TEST_F(CodedInput, OnlyAnOrderWithFindingsNeedsAnAccession) {
  const std::string newborn = service("54089-8^Newborn screening panel^LN", "");
  outcome(newborn + row("NM|9^Phenylalanine^L||104"));
  EXPECT_THAT(last.errors, testing::IsEmpty());
  outcome(service("9^Gene panel^L", "") + variant("2a", "MSH2", {kPathogenic}));
  EXPECT_EQ(last.errors.at(0).fault, Fault::kMissing);
}

TEST_F(CodedInput, TakesTheAccessionFromTheSendersField) {
  const std::string sent =
      header() + kPatient + "ORC|RE|P1|F1\rOBR|1|P2|F2|11529-5^^LN" + std::string(16, '|');
  settings.default_sender.accession_field = AccessionField::kObr2;
  EXPECT_EQ(submission_of(sent, settings).orders.at(0).accession, "P2");
  settings.default_sender.accession_field = AccessionField::kObr20;
  EXPECT_EQ(submission_of(sent + "S20", settings).orders.at(0).accession, "S20");
  EXPECT_THAT(places(submission_of(sent, settings).errors), testing::ElementsAre("OBR[1]-20"));
}

TEST_F(CodedInput, ACodeMapCanNameReportText) {
  settings.default_sender.codes = {{"RPT", "text"}};
  expect({{row("ST|RPT^Line^L||Cecum, biopsy:") + row("ST|RPT^Line^L||Adenocarcinoma."), "needs-screen"}});
  EXPECT_THAT(last.unmapped, testing::IsEmpty());
}

TEST_F(CodedInput, ListsAMolecularOrdersUnknownCodes) {
  outcome(service("9^Molecular pathology^L", "G7") + row("ST|X77^Assay 77^L||High"));
  EXPECT_EQ(last.unmapped.at(0).coding.code, "X77");
}

}  // namespace
}  // namespace reflexd::hl7::samples
