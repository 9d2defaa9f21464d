#include <gmock/gmock.h>

#include "engine/record/report/build.hpp"
#include "engine/screening/pathway.hpp"
#include "engine/screening/rules.hpp"
#include "tests/unit/clinical/part.hpp"

namespace reflexd::clinical_test {
namespace {

using triage::Action;
using triage::Cancer;
using triage::Marker;
using triage::Msi;
using triage::Protein;
using triage::Results;
using triage::State;
using triage::Verb;

Part colon_cancer() {
  return Part{}.with("SITE", "C18.7").with("HISTOLOGY", "8140/3");
}

Part all_intact(const Part& part = colon_cancer()) {
  return part.stain("MLH1", "positive")
      .stain("PMS2", "positive")
      .stain("MSH2", "positive")
      .stain("MSH6", "positive");
}

Part mlh1_lost(const Part& part = colon_cancer()) {
  return all_intact(part).stain("MLH1", "negative").stain("PMS2", "negative");
}

std::optional<triage::Entry> entry_of(const Part& part, const std::vector<Action>& actions = {},
                                      const Settings& settings = {}) {
  return triage::assess({.evidence = part.evidence(), .actions = actions}, settings);
}

std::string_view state_of(const Part& part, const std::vector<Action>& actions = {},
                          const Settings& settings = {}) {
  const auto entry = entry_of(part, actions, settings);
  return entry ? name_of(entry->state) : "not enrolled";
}

Action by(const std::string& actor, Verb verb, State seen, const std::string& note = "because") {
  return {.part = "A", .verb = verb, .note = note, .seen = seen, .actor = actor};
}

TEST(TriageEnrolment, TakesEveryInvasiveColorectalOrEndometrialCarcinoma) {
  const Part colon = colon_cancer();
  for (const Part& part :
       {colon, colon.with("PROCEDURE", "biopsy"), colon.with("HISTOLOGY", "8246/3"),
        colon.with("SITE", "C22.0").with("PRIMARY-SITE", "C20.9").with("HISTOLOGY", "8140/6"),
        colon.with("SITE", "C54.1").with("HISTOLOGY", "8980/3"), colon.with("PRIMARY-SITE", "C80.9"),
        colon.with("HISTOLOGY", "odd growth"), colon.disputed("SITE", "C18.2", "C34.1"),
        colon.disputed("HISTOLOGY", "8140/3", "8211/0"), colon.disputed("PRIMARY-SITE", "C56.9", "C18.7")}) {
    EXPECT_EQ(state_of(part), "needs-screen");
  }
  for (const Part& part : {colon.with("HISTOLOGY", "8211/0"), colon.with("HISTOLOGY", "8140/2"),
                           colon.with("HISTOLOGY", "8240/3"), colon.with("HISTOLOGY", "9680/3"),
                           colon.with("SITE", "C18.1"), colon.with("PRIMARY-SITE", "C56.9"),
                           colon.without("HISTOLOGY"), all_intact(colon.with("SITE", "C56.9"))}) {
    EXPECT_EQ(state_of(part), "not enrolled");
  }
}

TEST(TriageRules, FollowTheTable) {
  const Part uterus = colon_cancer().with("SITE", "C54.1");
  const Part mutated = mlh1_lost().with("BRAF-V600E", "detected");
  const std::vector<std::pair<Part, std::string_view>> rows{
      {all_intact().stain("MSH6", "negative").with("MSI", "MSS"), "needs-genetics"},
      {all_intact().stain("PMS2", "negative"), "needs-genetics"},
      {colon_cancer().stain("PMS2", "negative"), "screen-incomplete"},
      {all_intact().stain("MSH6", "equivocal"), "review"},
      {all_intact().with({.code = "IHC-MLH1", .reading = {.value = "positive", .display = "Subclonal loss"}}),
       "review"},
      {all_intact().disputed("IHC-MLH1", "positive", "negative"), "review"},
      {all_intact().disputed("MSI", "MSS", "MSI-H"), "review"},
      {all_intact().with("MULTIPLE-TUMOURS", "present"), "review"},
      {all_intact().with("MULTIPLE-TUMOURS", "absent"), "closed-proficient"},
      {all_intact().with("MMR-UNCLEAR", "MMR positive"), "review"},
      {all_intact().with("MSI", "MSI-H"), "review"},
      {mlh1_lost().with("MSI", "MSS"), "review"},
      {mutated.with("MLH1-METHYLATION", "not detected"), "review"},
      {mutated, "closed-sporadic"},
      {mutated.aged(50), "closed-sporadic"},
      {mutated.aged(49), "review"},
      {mutated.aged(std::nullopt), "review"},
      {mutated.without("IHC-MSH2"), "screen-incomplete"},
      {mutated.with({.code = "BRAF-V600E", .reading = {"detected"}, .preliminary = true}),
       "screen-incomplete"},
      {mutated.disputed("MLH1-METHYLATION", "detected", "not detected"), "review"},
      {mlh1_lost(uterus).with("MLH1-METHYLATION", "detected"), "closed-sporadic"},
      {mlh1_lost().with("MLH1-METHYLATION", "not detected"), "needs-genetics"},
      {mlh1_lost(uterus).with("BRAF-V600E", "detected"), "needs-methylation"},
      {mlh1_lost().with("BRAF-V600E", "not detected"), "needs-methylation"},
      {mlh1_lost(), "needs-braf"},
      {colon_cancer().with("MSI", "MSI-H"), "needs-braf"},
      {all_intact().with("MSI", "MSI-L"), "review"},
      {all_intact(), "closed-proficient"},
      {all_intact().with({.code = "IHC-MSH2", .reading = {"positive"}, .preliminary = true}),
       "screen-incomplete"},
      {all_intact().disputed("SITE", "C18.2", "C20.9"), "review"},
      {colon_cancer().with("MSI", "MSS"), "closed-proficient"},
      {colon_cancer().with("MSI", "MSS").stain("MLH1", "pending"), "screen-incomplete"},
      {uterus.with("MSI", "MSS"), "screen-incomplete"},
      {colon_cancer().with("MSI", "indeterminate"), "screen-incomplete"},
      {mlh1_lost(colon_cancer().with("SITE", "C56.9")), "review"},
      {Part{}.stain("MSH2", "negative"), "review"}};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    EXPECT_EQ(state_of(rows[i].first), rows[i].second) << "row " << i;
  }
}

TEST(TriageRules, ASettingDecidesWhatMsiLowMeans) {
  const Part low = colon_cancer().with("MSI", "MSI-L");
  EXPECT_EQ(state_of(low, {}, {.msi_low = MsiLow::kStable}), "closed-proficient");
  EXPECT_EQ(state_of(low, {}, {.msi_low = MsiLow::kHigh}), "needs-braf");
}

TEST(TriageRules, TheHistologyScoreOrdersAnEntryByItsLowestValue) {
  const Part part = colon_cancer().with("PROCEDURE", "resection").with("GRADE", "poor");
  Case stored{.parts = {"A"}};
  for (const Finding& finding : part.findings) {
    stored.assertions.push_back({.part = "A", .code = finding.code, .reading = finding.reading});
  }
  stored.patient.stated_age = part.age;
  const auto entry = build_report(stored, {}, {}).parts.front().triage.value();
  EXPECT_NEAR(entry.probability.value(), 1 / (1 + std::exp(4.4712 - 1.2262)), 1e-6);
  EXPECT_EQ(entry.state, State::kNeedsScreen);
  EXPECT_FALSE(entry.screened);
}

// What may close, stated apart from the rules' order and structure.
bool may_close(const Results& results) {
  const bool all_read = results.count(Protein::kIntact) + results.count(Protein::kLost) == 4;
  const bool by_msi_alone = results.cancer == Cancer::kColorectal && results.count(Protein::kUntested) == 4;
  const bool no_msi = results.msi == Msi::kUntested || results.msi == Msi::kIndeterminate;
  const bool is_awaited = results.braf == Marker::kPending || results.methylation == Marker::kPending;
  if (results.cancer == Cancer::kOther || is_awaited) return false;
  if (results.count(Protein::kIntact) == 4) return no_msi || results.msi == Msi::kStable;
  if (by_msi_alone && results.msi == Msi::kStable) return true;

  const bool only_mlh1 = all_read && results.mlh1() == Protein::kLost && results.msh2() == Protein::kIntact &&
                         results.msh6() == Protein::kIntact;
  const bool deficient = results.msi == Msi::kHigh ? by_msi_alone || only_mlh1
                                                   : only_mlh1 && (no_msi || results.msi == Msi::kLow);
  const bool explained = results.methylation == Marker::kDetected ||
                         (results.methylation == Marker::kUntested && results.braf == Marker::kDetected);
  return deficient && results.braf != Marker::kConflict && explained;
}

bool is_abnormal(const Results& results) {
  return results.count(Protein::kLost) > 0 || std::ranges::any_of(results.proteins, triage::is_unclear) ||
         results.msi >= Msi::kLow;
}

// Checks one combination, and every doubt that must keep a closed one open.
bool behaves(const Results& results) {
  const auto verdict = triage::follow_pathway(results, 60, {});
  if (!verdict) return results.cancer == Cancer::kOther && !is_abnormal(results);
  if (is_open(verdict->state)) return !may_close(results) && !verdict->next_action.empty();
  const bool sporadic = verdict->state == State::kClosedSporadic;
  const auto stays_open_with = [&](bool Results::* doubt) {
    Results doubted = results;
    doubted.*doubt = true;
    return is_open(triage::follow_pathway(doubted, 60, {})->state);
  };
  return may_close(results) && sporadic == is_abnormal(results) && stays_open_with(&Results::preliminary) &&
         stays_open_with(&Results::identity_in_doubt) && stays_open_with(&Results::several_tumours) &&
         is_open(triage::follow_pathway(results, 49, {})->state) == sporadic;
}

TEST(TriageRules, OverEveryCombinationOnlyAWholeFinalExplainedWorkUpCloses) {
  constexpr int kCombinations = 3 * 5 * 5 * 5 * 5 * 7 * 5 * 5;
  for (int combination = 0; combination < kCombinations; ++combination) {
    auto next = [rest = combination](int base) mutable { return std::exchange(rest, rest / base) % base; };
    Results results{.cancer = static_cast<Cancer>(next(3)),
                    .msi = static_cast<Msi>(next(7)),
                    .braf = static_cast<Marker>(next(5)),
                    .methylation = static_cast<Marker>(next(5))};
    // BRAF is read only in a colorectal cancer.
    if (results.cancer != Cancer::kColorectal && results.braf != Marker::kUntested) continue;
    for (Protein& protein : results.proteins) protein = static_cast<Protein>(next(5));
    if (!behaves(results)) FAIL() << "combination " << combination;
  }
}

TEST(TriageActions, AClosureHoldsUntilALaterResultIsMoreWorrying) {
  const std::vector waived{by("ann", Verb::kWaive, State::kNeedsScreen)};
  EXPECT_EQ(state_of(colon_cancer(), waived), "closed-waived");
  EXPECT_EQ(state_of(all_intact(), waived), "closed-waived");
  EXPECT_EQ(state_of(mlh1_lost(), waived), "needs-braf");
  EXPECT_EQ(state_of(mlh1_lost(), {by("ann", Verb::kWaive, State::kReview)}), "needs-braf");
  EXPECT_EQ(state_of(mlh1_lost(), {by("ann", Verb::kRefer, State::kNeedsMethylation)}), "closed-referred");
  EXPECT_EQ(state_of(mlh1_lost().with("MSI", "MSS"), {by("ann", Verb::kWaive, State::kNeedsBraf)}), "review");
  EXPECT_EQ(state_of(mlh1_lost().with("MSI", "MSS"), {by("ann", Verb::kRefer, State::kNeedsGenetics)}),
            "closed-referred");
}

TEST(TriageActions, AWaiverCoversOnlyTheAbnormalResultsThatItsAuthorSaw) {
  const Part seen = colon_cancer().stain("MSH6", "equivocal");
  const auto waived = triage::witnessed(by("ann", Verb::kWaive, State::kReview), {seen.evidence()}, {});
  EXPECT_EQ(state_of(seen, waived), "closed-waived");
  EXPECT_EQ(state_of(seen.stain("MLH1", "positive"), waived), "closed-waived");
  EXPECT_EQ(state_of(seen.stain("MLH1", "negative"), waived), "review");
  EXPECT_EQ(state_of(seen.with("MSI", "MSI-H"), waived), "review");
}

TEST(TriageActions, ReopeningUndoesAPersonsClosureOrTheRulesOwn) {
  const std::vector undone{by("ann", Verb::kWaive, State::kNeedsScreen),
                           by("bob", Verb::kReopen, State::kClosedWaived)};
  EXPECT_EQ(state_of(colon_cancer(), undone), "needs-screen");
  EXPECT_EQ(state_of(all_intact(), undone), "closed-proficient");
  std::vector doubted{by("bob", Verb::kReopen, State::kClosedProficient)};
  EXPECT_EQ(state_of(all_intact(), doubted), "review");
  doubted.push_back(by("bob", Verb::kRefer, State::kReview));
  EXPECT_EQ(state_of(all_intact(), doubted), "closed-referred");
}

TEST(TriageActions, AClaimLastsUntilReleaseOrClosure) {
  const Action claim = by("ann", Verb::kClaim, State::kNeedsScreen);
  EXPECT_EQ(entry_of(mlh1_lost(), {claim})->claimed_by, "ann");
  EXPECT_EQ(entry_of(all_intact(), {claim})->claimed_by, "");
  EXPECT_EQ(entry_of(colon_cancer(), {claim, by("ann", Verb::kRelease, State::kNeedsScreen)})->claimed_by,
            "");
  EXPECT_EQ(entry_of(mlh1_lost(), {claim, by("ann", Verb::kWaive, State::kNeedsScreen)})->claimed_by, "");
}

TEST(TriageActions, AreRefusedWhereAPersonMayNotAct) {
  const auto fault = [](const std::optional<triage::Entry>& entry, const Action& action) {
    const auto admitted = triage::admit(entry, action);
    return admitted ? std::nullopt : std::optional(admitted.error().fault);
  };
  const triage::Entry open{.state = State::kNeedsBraf};
  const triage::Entry held{.state = State::kNeedsBraf, .claimed_by = "ann"};
  const triage::Entry closed{.state = State::kClosedWaived};
  for (const Verb verb : {Verb::kClaim, Verb::kRelease, Verb::kComment, Verb::kOrder, Verb::kRefer,
                          Verb::kWaive, Verb::kLink}) {
    EXPECT_EQ(fault(held, by("ann", verb, State::kNeedsBraf)), std::nullopt);
    EXPECT_EQ(fault(held, by("bob", verb, State::kNeedsBraf)),
              verb == Verb::kComment ? std::nullopt : std::optional(Fault::kConflict));
    EXPECT_EQ(fault(held, by("ann", verb, State::kNeedsScreen)), Fault::kConflict);
    EXPECT_EQ(fault(closed, by("ann", verb, State::kClosedWaived)),
              verb == Verb::kComment || verb == Verb::kLink ? std::nullopt : std::optional(Fault::kConflict));
  }
  EXPECT_EQ(fault(closed, by("ann", Verb::kReopen, State::kClosedWaived)), std::nullopt);
  EXPECT_EQ(fault(open, by("ann", Verb::kReopen, State::kNeedsBraf)), Fault::kConflict);
  EXPECT_EQ(fault(open, by("ann", Verb::kRelease, State::kNeedsBraf)), Fault::kConflict);
  EXPECT_EQ(fault(open, by("ann", Verb::kWaive, State::kNeedsBraf, " ")), Fault::kMissing);
  EXPECT_EQ(fault(open, by("ann", Verb::kRefer, State::kNeedsBraf, "")), Fault::kMissing);
  EXPECT_EQ(fault(open, by("ann", Verb::kComment, State::kNeedsBraf, std::string(4001, 'x'))),
            Fault::kTooLarge);
  EXPECT_EQ(fault(std::nullopt, by("ann", Verb::kClaim, State::kNeedsBraf)), Fault::kNotFound);
}

}  // namespace
}  // namespace reflexd::clinical_test
