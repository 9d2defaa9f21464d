#include "engine/screening/rules.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include <fmt/core.h>

#include "engine/base/digest.hpp"
#include "engine/base/strings.hpp"
#include "engine/case/terminology/terminology.hpp"
#include "engine/case/unclear.hpp"
#include "engine/models/gate.hpp"
#include "engine/screening/pathway.hpp"

namespace reflexd::triage {
namespace {

constexpr std::string_view kScopeHeading = "Abnormal results known when waived: ";
constexpr std::size_t kLongestScopeItem = 500;

// The actions that are still in force.
struct InForce {
  const Action* claim = nullptr;
  const Action* order = nullptr;
  const Action* closure = nullptr;
  const Action* reopening = nullptr;
  const Action* scope = nullptr;  // of the closure, if that is a waiver
  const Action* outcome = nullptr;
  bool referred = false;
  bool enrolled = false;
};

InForce in_force(std::span<const Action> actions) {
  InForce latest;
  const Action* previous = nullptr;
  for (const Action& action : actions) {
    // Work on an open entry shows that its closure had ended.
    if (is_open(action.seen)) latest.closure = nullptr;
    switch (action.verb) {
      case Verb::kClaim:
      case Verb::kRelease:
        latest.claim = action.verb == Verb::kClaim ? &action : nullptr;
        break;
      case Verb::kOrder:
        latest.order = &action;
        break;
      case Verb::kRefer:
      case Verb::kWaive:
        latest = {
            .closure = &action,
            .scope = action.verb == Verb::kWaive && previous && previous->note.starts_with(kScopeHeading)
                         ? previous
                         : nullptr,
            .referred = latest.referred || action.verb == Verb::kRefer,
            .enrolled = true};
        break;
      case Verb::kReopen:
        latest = {.reopening = &action, .enrolled = true};
        break;
      case Verb::kConfirm:
        latest.reopening = nullptr;
        break;
      case Verb::kOutcome:
        latest.outcome = &action;
        break;
      default:
        latest.enrolled |= action.verb == Verb::kEnrol;
    }
    previous = &action;
  }
  return latest;
}

std::string short_digest(std::string_view text) {
  constexpr std::size_t kBytes = 6;
  return to_hex(sha256(text).substr(0, kBytes));
}

// `review` may be about something slight or something grave, so it gives way to every state that rests on a
// definite deficiency, and overrides all of them but a referral's.
bool more_worrying(State now, State seen) {
  if (!is_open(now) || now == seen || seen == State::kNeedsGenetics) return false;
  return seen == State::kReview ? now >= State::kNeedsBraf : now > seen;
}

std::vector<std::string> abnormal_results(const Results& results) {
  std::vector<std::string> found;
  for (std::size_t i = 0; i < terminology::kRepairStains.size(); ++i) {
    if (results.proteins.at(i) == Protein::kLost) {
      found.push_back(fmt::format("{} lost", terminology::kRepairStains.at(i)));
    }
    if (is_unclear(results.proteins.at(i))) {
      found.push_back(fmt::format("{} unclear", terminology::kRepairStains.at(i)));
    }
  }
  if (results.msi == Msi::kHigh) found.emplace_back("MSI-H");
  if (results.msi == Msi::kLow) found.emplace_back("MSI-L");
  if (results.msi == Msi::kConflict) found.emplace_back("MSI in conflict");
  // These matter only where there is a deficiency to explain.
  if (!found.empty() && results.methylation == Marker::kNotDetected) {
    found.emplace_back("MLH1 not methylated");
  }
  if (!found.empty() && results.methylation == Marker::kConflict) {
    found.emplace_back("methylation in conflict");
  }
  if (!found.empty() && results.braf == Marker::kConflict) found.emplace_back("BRAF in conflict");
  if (results.several_tumours) found.emplace_back("more than one tumour");
  if (!results.unclear.empty()) found.push_back(abbreviate(results.unclear, kLongestScopeItem));
  return found;
}

bool goes_beyond(const Results& results, const Action& scope) {
  return std::ranges::any_of(abnormal_results(results), [&](const std::string& result) {
    return scope.note.find(result) == std::string::npos;
  });
}

void apply_closure(const InForce& actions, const Results& results, Entry& entry) {
  const Action& closure = *actions.closure;
  const bool referred = closure.verb == Verb::kRefer;
  const bool has_news =
      is_open(entry.state) && actions.scope != nullptr && goes_beyond(results, *actions.scope);
  if (has_news || more_worrying(entry.state, closure.seen)) {
    entry.reason += fmt::format(" (a new result since the {})", referred ? "referral" : "waiver");
    return;
  }
  entry.state = referred ? State::kClosedReferred : State::kClosedWaived;
  entry.reason +=
      fmt::format(". {} by {}: {}", referred ? "Referred" : "Waived", closure.actor, closure.note);
  entry.next_action.clear();
}

void apply_actions(const InForce& actions, const Results& results, const std::string& digest, Entry& entry) {
  if (actions.closure) apply_closure(actions, results, entry);
  const Action* reopening = actions.reopening;
  // A further result answers the reopening.
  if (reopening && reopening->seen == entry.state &&
      (reopening->details.empty() || reopening->details[0] == digest)) {
    entry.confirmable = true;
    entry.state = State::kReview;
    entry.reason += fmt::format(". Reopened by {}", actions.reopening->actor);
    if (!actions.reopening->note.empty()) entry.reason += ": " + actions.reopening->note;
    entry.next_action = "Review the case, then confirm its results, refer or waive";
  }
  if (!is_open(entry.state)) return;
  if (actions.claim) entry.claimed_by = actions.claim->actor;
  if (actions.order && actions.order->seen == entry.state) {
    entry.next_action += fmt::format(" (ordered by {}: {})", actions.order->actor, actions.order->note);
  }
}

// Names the results as they stand, so that an action can tell later whether they have changed.
// Only the stains and MSI answer a doubt about a proficient screen.
std::string digest_of_results(const Evidence& evidence, State state = State::kReview) {
  std::string results;
  for (const Finding& finding : evidence.findings) {
    const bool counts = terminology::is_screening_result(finding.code) && finding.reading.value != "pending";
    const bool is_screen = terminology::is_mismatch_repair_stain(finding.code) || finding.code == codes::kMsi;
    if (counts && (is_screen || state != State::kClosedProficient)) {
      results += finding.code + finding.reading.value;
    }
  }
  for (const Conflict& conflict : evidence.conflicts) results += conflict.code;
  return short_digest(results);
}

bool covers(const Action& action, std::string_view digest) {
  return std::ranges::find(action.details, digest) != action.details.end();
}

// A biopsy is often waived because a resection will follow.
bool has_unwaived_specimen(const Workup& workup) {
  return std::ranges::any_of(workup.specimens, [&](const std::string& specimen) {
    return std::ranges::none_of(
        workup.actions, [&](const Action& a) { return a.verb == Verb::kWaive && covers(a, specimen); });
  });
}

bool raises_doubt(const Finding& remark) {
  return is_one_of(remark.code, {codes::kDoubt, codes::kUnreadDocument});
}

Doubt doubt_of(const Finding& remark) {
  const auto objection = from_name<Objection>(remark.reading.value);
  if (!objection) return {Objection::kUnplain, remark.reading.value, Doubt::Source::kDocument};
  Doubt doubt{*objection, remark.quote.text};
  if (is_one_of(remark.reading.display, {unclear::kOwnWords, unclear::kLeftOut})) {
    doubt.source = Doubt::Source::kMessage;
  }
  if (remark.reading.display == unclear::kHeld) doubt.source = Doubt::Source::kHold;
  return doubt;
}

// Where the results put the cancer, once what the confirmations cover is set aside.
std::optional<Verdict> verdict_given(const Workup& workup, Results results, std::span<const Action> actions,
                                     const Settings& settings) {
  const auto is_confirmed = [&](std::string_view digest) {
    return std::ranges::any_of(
        actions, [&](const Action& a) { return a.verb == Verb::kConfirm && covers(a, digest); });
  };
  for (const Finding& remark : workup.remarks) {
    if (!raises_doubt(remark)) continue;
    Doubt doubt = doubt_of(remark);
    if (doubt.source == Doubt::Source::kHold || !is_confirmed(remark.instance)) {
      results.doubts.push_back(std::move(doubt));
    }
  }
  if (!actions.empty() && is_confirmed(short_digest(results.unclear))) results.unclear.clear();
  if (!actions.empty() && is_confirmed(digest_of_results(workup.evidence))) results.from_text = false;
  results.inherited_risk = workup.inherited_risk;
  return follow_pathway(results, workup.evidence.age, settings.screening);
}

Action confirming(Action action, const Workup& workup, const Results& results, bool with_concerns) {
  action.verb = Verb::kConfirm;
  action.details = {digest_of_results(workup.evidence), short_digest(results.unclear)};
  for (const Finding& remark : workup.remarks) {
    const bool is_about_results =
        remark.code == codes::kDoubt && remark.reading.value != name_of(Objection::kConcern);
    if (with_concerns ? raises_doubt(remark) : is_about_results) action.details.push_back(remark.instance);
  }
  return action;
}

std::optional<Test> next_test(State state) {
  if (state == State::kNeedsScreen) return Test::kStains;
  if (state == State::kNeedsBraf) return Test::kBraf;
  return state == State::kNeedsMethylation ? std::optional(Test::kMethylation) : std::nullopt;
}

// An order stands while the cancer is in the state that called for it, or is still deficient.
void note_orders(const Workup& workup, const Settings& settings, Entry& entry) {
  if (!is_open(entry.state)) return;
  std::set<Test> wanted;
  for (const Action& action : workup.actions) {
    const auto test = action.verb == Verb::kOrder && !action.details.empty()
                          ? from_name<Test>(action.details[0])
                          : std::nullopt;
    if (test && (action.seen == entry.state || entry.deficient)) wanted.insert(*test);
  }
  if (const auto next = next_test(entry.state);
      next && settings.screening.order_unasked && !entry.look_back) {
    wanted.insert(*next);
  }
  std::erase_if(wanted, [&](Test test) { return is_under_way(test, workup.evidence); });
  entry.ordered.assign(wanted.begin(), wanted.end());
}

void note_follow_up(const InForce& actions, Entry& entry) {
  entry.referred = actions.referred;
  if (actions.outcome) {
    entry.outcome = from_name<Outcome>(actions.outcome->details.at(0));
    entry.gene = actions.outcome->details.at(1);
    entry.referred |= entry.outcome < Outcome::kDeclined;  // whoever was tested had been referred
    if (is_open(entry.state)) {
      entry.state = entry.referred ? State::kClosedReferred : State::kClosedWaived;
    }
    entry.next_action.clear();
  }
  const bool is_explained = entry.state == State::kClosedSporadic;
  entry.awaits_outcome =
      !entry.outcome && ((entry.deficient && !is_explained) || entry.state == State::kClosedReferred);
}

}  // namespace

std::optional<Entry> assess(const Workup& workup, const Settings& settings) {
  const Results results = read_results(workup.evidence, settings);
  auto verdict = verdict_given(workup, results, workup.actions, settings);
  if (!verdict) return std::nullopt;
  const auto has_result = [](Marker marker) { return marker > Marker::kPending; };
  Entry entry{.state = verdict->state,
              .cancer = std::string(name_of(results.cancer)),
              .reason = std::move(verdict->reason),
              .next_action = std::move(verdict->next_action),
              .screened = is_screened(results),
              .unread = std::move(verdict->unread),
              .deficient = results.is_deficient(),
              .reflex_tested =
                  results.is_deficient() && (has_result(results.braf) || has_result(results.methylation))};
  if (entry.state == State::kReview) {
    std::vector<Action> all(workup.actions.begin(), workup.actions.end());
    all.push_back(confirming({}, workup, results, true));
    const auto confirmed = verdict_given(workup, results, all, settings);
    entry.confirmable = !confirmed || confirmed->reason != entry.reason;
  }
  InForce actions = in_force(workup.actions);
  if (actions.closure && actions.closure->verb == Verb::kWaive && has_unwaived_specimen(workup)) {
    actions.closure = nullptr;
    if (is_open(entry.state)) entry.reason += " (a new specimen since the waiver)";
  }
  apply_actions(actions, results,
                workup.actions.empty() ? "" : digest_of_results(workup.evidence, entry.state), entry);
  note_follow_up(actions, entry);
  entry.look_back = workup.imported && !actions.enrolled && is_open(entry.state);
  note_orders(workup, settings, entry);
  if (!is_open(entry.state)) {
    entry.claimed_by.clear();
    entry.unread.clear();
    entry.confirmable = false;
  }
  return entry;
}

std::vector<Action> witnessed(Action action, const Workup& workup, const Settings& settings) {
  const Results results = read_results(workup.evidence, settings);
  if (action.verb == Verb::kConfirm) return {confirming(std::move(action), workup, results, true)};
  if (action.verb == Verb::kReopen) action.details = {digest_of_results(workup.evidence, action.seen)};
  if (action.verb != Verb::kWaive) return {std::move(action)};
  const std::vector<std::string> found = abnormal_results(results);
  Action scope = action;
  scope.verb = Verb::kComment;
  scope.note = std::string(kScopeHeading) + (found.empty() ? "none" : join(found, "; "));
  action.details.assign(workup.specimens.begin(), workup.specimens.end());
  return {std::move(scope), std::move(action)};
}

Action confirmation_of_proteins(Action action, const Workup& workup, const Settings& settings) {
  return confirming(std::move(action), workup, read_results(workup.evidence, settings), false);
}

bool is_under_way(Test test, const Evidence& evidence) {
  const auto is_stated = [&](std::string_view code) { return !stated(evidence, code).empty(); };
  if (test == Test::kStains) return std::ranges::all_of(terminology::kRepairStains, is_stated);
  return test == Test::kBraf ? is_stated(codes::kBraf) || is_stated(codes::kBrafStain)
                             : is_stated(codes::kMethylation);
}

bool has_claim(std::span<const Action> actions) {
  return in_force(actions).claim != nullptr;
}

}  // namespace reflexd::triage
