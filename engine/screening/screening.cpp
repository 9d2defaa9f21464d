#include "engine/screening/screening.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "engine/base/strings.hpp"
#include "engine/case/terminology/terminology.hpp"
#include "engine/models/gate.hpp"
#include "engine/screening/results.hpp"

namespace reflexd::triage {
namespace {

bool is_pooled(std::string_view code) {
  return terminology::is_screening_result(code) || code == codes::kMultipleTumours;
}

struct Contribution {
  Finding finding;
  const Part* part = nullptr;

  bool is_pending() const { return finding.reading.value == "pending"; }
};

// A biopsy's result does not answer a test that is awaited on the resection, but a send-out's does.
void drop_answered(std::vector<Contribution>& values) {
  const std::vector<Contribution> all = values;
  const auto answers = [](const Contribution& result, const Contribution& awaited) {
    return !result.is_pending() && (result.part->collected >= awaited.part->collected ||
                                    enrolled_cancer(result.part->evidence) == Cancer::kOther);
  };
  std::erase_if(values, [&](const Contribution& awaited) {
    return awaited.is_pending() &&
           std::ranges::any_of(all, [&](const Contribution& result) { return answers(result, awaited); });
  });
}

bool is_concern(const Finding& remark) {
  return remark.code == codes::kDoubt && remark.reading.value == name_of(Objection::kConcern);
}

// A coded variant's remark has its gene as its display.
bool reports_variant(const Finding& remark) {
  return is_concern(remark) && !remark.reading.display.empty();
}

// Zero if it is no result yet.
std::ptrdiff_t gravity_of(const Finding& germline) {
  static constexpr std::array<std::string_view, 3> kGravestFirst{"positive", "uncertain", "negative"};
  return kGravestFirst.end() - std::ranges::find(kGravestFirst, germline.reading.value);
}

// Each gene has its own result. Null if there is none.
const Finding* gravest_germline(const Evidence& evidence) {
  const auto results = evidence.with_prefix(codes::kGermline);
  const auto gravest = std::ranges::max_element(results, {}, gravity_of);
  return gravest == results.end() || gravity_of(*gravest) == 0 ? nullptr : &*gravest;
}

std::optional<Outcome> outcome_of(std::string_view germline) {
  if (germline == "positive") return Outcome::kPositive;
  if (germline == "negative") return Outcome::kNegative;
  return germline == "uncertain" ? std::optional(Outcome::kUncertain) : std::nullopt;
}

}  // namespace

Screening::Screening(std::span<const Part> parts, std::span<const SendOut> links, const Settings& settings)
    : parts_(parts), pool_of_(parts.size()) {
  for (Group& group : group_cancers(parts, links)) {
    for (const std::size_t part : group.parts) pool_of_[part] = pools_.size();
    pools_.push_back({std::move(group)});
  }
  std::map<std::string_view, Person> persons;
  for (std::size_t i = 0; i < parts.size(); ++i) survey(i, persons[parts[i].person]);
  for (Pool& pool : pools_) {
    const Person& person = persons[parts[pool.group.parts.front()].person];
    if (pool.group.parts.size() > 1) pool_results(pool);
    pool_history(pool);
    if (pool.group.is_cancer && read_results(workup_of(pool).evidence, settings).is_deficient()) {
      pool.inherited_risk = risk_beside(pool, person);
    }
    if (person.carries_variant) pool.inherited_risk = kReportedVariant;
    pool.entry = assess(workup_of(pool), settings);
    if (pool.entry) describe(pool, person);
  }
}

void Screening::survey(std::size_t index, Person& person) const {
  const Part& part = parts_[index];
  const Pool* pool = &pools_[pool_of_[index]];
  const auto found_variant = [](const Action& a) {
    return a.verb == Verb::kOutcome && a.details.at(0) == name_of(Outcome::kPositive);
  };
  if (pool->group.is_cancer) person.cancers.insert(pool);
  if (std::ranges::any_of(part.actions, found_variant)) person.diagnosed.insert(pool);
  if (std::ranges::any_of(part.remarks, is_concern)) person.concerning.insert(pool);
  person.carries_variant |= std::ranges::any_of(part.remarks, reports_variant);
  const Finding* germline = gravest_germline(part.evidence);
  if (!germline) return;
  person.carries_variant |= germline->reading.value == "positive";
  person.has_germline_variant |= germline->reading.value != "negative";
  if (!person.germline || gravity_of(*germline) > gravity_of(*person.germline)) person.germline = germline;
}

// The head describes the cancer, and every part adds its results.
void Screening::pool_results(Pool& pool) const {
  const Evidence& head = parts_[pool.group.parts.front()].evidence;
  std::ranges::copy_if(head.findings, std::back_inserter(pool.findings),
                       [](const Finding& f) { return !is_pooled(f.code); });
  std::ranges::copy_if(head.conflicts, std::back_inserter(pool.conflicts),
                       [](const Conflict& c) { return !is_pooled(c.code); });
  std::map<std::string, std::vector<Contribution>> by_code;
  for (const std::size_t index : pool.group.parts) {
    const Part& part = parts_[index];
    const auto add = [&](Finding finding) {
      if (!is_pooled(finding.code)) return;
      finding.block = part.name.accession + '-' + part.name.part;
      by_code[finding.code].push_back({finding, &part});
    };
    std::ranges::for_each(part.evidence.findings, add);
    for (const Conflict& conflict : part.evidence.conflicts) std::ranges::for_each(conflict.values, add);
  }
  for (auto& [code, values] : by_code) {
    drop_answered(values);
    const bool is_awaited = std::ranges::any_of(values, &Contribution::is_pending);
    if (!std::ranges::all_of(values, &Contribution::is_pending)) {
      std::erase_if(values, std::mem_fn(&Contribution::is_pending));
    }
    const auto agrees = [&](const Contribution& other) {
      return other.finding.reading.value == values.front().finding.reading.value;
    };
    if (std::ranges::all_of(values, agrees)) {
      pool.findings.push_back(values.front().finding);
      pool.findings.back().preliminary = is_awaited || std::ranges::any_of(values, [](const Contribution& c) {
                                           return c.finding.preliminary;
                                         });
    } else {
      std::ranges::transform(values, std::back_inserter(pool.conflicts.emplace_back(Conflict{code}).values),
                             &Contribution::finding);
    }
  }
  std::ranges::sort(pool.findings, {}, &Finding::code);
  std::ranges::sort(pool.conflicts, {}, &Conflict::code);
}

void Screening::pool_history(Pool& pool) const {
  for (const std::size_t index : pool.group.parts) {
    const Part& part = parts_[index];
    pool.remarks.insert(pool.remarks.end(), part.remarks.begin(), part.remarks.end());
    // Waiving a stray result's own entry says nothing of the cancer that it later joins.
    if (pool.group.is_cancer && enrolled_cancer(part.evidence) == Cancer::kOther) continue;
    const std::string& specimen = pool.specimens.emplace_back(part.name.accession + '-' + part.name.part);
    for (Action action : part.actions) {
      if (action.verb == Verb::kWaive) action.details.push_back(specimen);
      pool.actions.push_back(std::move(action));
    }
  }
  std::ranges::stable_sort(pool.actions, {}, &Action::time);
}

std::string Screening::risk_beside(const Pool& pool, const Person& person) {
  const auto has_other = [&](const std::set<const Pool*>& pools) {
    return pools.size() > pools.count(&pool);
  };
  if (person.has_germline_variant || has_other(person.diagnosed)) return "the patient has a germline variant";
  if (has_other(person.cancers)) return "the patient has another colorectal or endometrial cancer";
  return has_other(person.concerning) ? "another of the patient's reports raises an inherited cause" : "";
}

Workup Screening::workup_of(const Pool& pool) const {
  Evidence evidence = parts_[pool.group.parts.front()].evidence;
  if (pool.group.parts.size() > 1) {
    evidence.findings = pool.findings;
    evidence.conflicts = pool.conflicts;
  }
  const bool imported =
      std::ranges::all_of(pool.group.parts, [&](std::size_t i) { return parts_[i].imported; });
  return {evidence, pool.remarks, pool.actions, pool.inherited_risk, imported, pool.specimens};
}

void Screening::describe(Pool& pool, const Person& person) const {
  Entry& entry = *pool.entry;
  for (const std::size_t i : pool.group.parts) {
    if (!entry.screened) entry.probability = std::max(entry.probability, parts_[i].probability);
    if (pool.group.parts.size() > 1) entry.parts.push_back(parts_[i].name);
  }
  for (const std::size_t i : pool.group.proposed) entry.proposed.push_back(parts_[i].name);
  std::ranges::copy_if(pool.findings, std::back_inserter(entry.results),
                       [](const Finding& f) { return is_pooled(f.code); });
  for (const Conflict& conflict : pool.conflicts) {
    if (is_pooled(conflict.code)) {
      entry.results.insert(entry.results.end(), conflict.values.begin(), conflict.values.end());
    }
  }
  if (!entry.awaits_outcome || !person.germline) return;
  entry.offered_outcome = outcome_of(person.germline->reading.value);
  entry.gene = person.germline->reading.display;
}

std::optional<Entry> Screening::entry_of(std::size_t part) const {
  const Pool& pool = pools_[pool_of_[part]];
  std::optional<Entry> entry = pool.entry;
  if (entry && part != pool.group.parts.front()) {
    entry->same_cancer_as = parts_[pool.group.parts.front()].name;
  }
  return entry;
}

}  // namespace reflexd::triage
