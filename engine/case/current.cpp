#include "engine/case/current.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "engine/base/strings.hpp"
#include "engine/case/bar_code.hpp"
#include "engine/case/terminology/terminology.hpp"
#include "engine/case/unclear.hpp"

namespace reflexd {
namespace {

using Assertions = std::span<const Assertion* const>;

// An assertion that stands in its block.
struct Contender {
  const Assertion* assertion = nullptr;
  bool preliminary = false;
};

template <typename Key, typename Visit>
void for_each_run(Assertions sorted, Key key, Visit visit) {
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto last = std::find_if(first + 1, sorted.end(),
                                   [&](const Assertion* next) { return key(*next) != key(**first); });
    visit(Assertions(first, last));
    first = last;
  }
}

bool is_text(const Assertion& assertion) {
  return assertion.origin == Origin::kText;
}

// Coded results, then text, then the specimen's label, which is only a fallback for what the report says.
int tier_of(const Assertion& assertion) {
  if (!is_text(assertion)) return 0;
  return assertion.section == "specimen" ? 2 : 1;
}

// Whether `broad` is a vaguer way to say `narrow`: "C18.9" for "C18.2", or "low" for "moderate".
bool covers(std::string_view code, std::string_view broad, std::string_view narrow) {
  if (code == codes::kGrade) {
    return (broad == "low" && (narrow == "well" || narrow == "moderate")) ||
           (broad == "high" && narrow == "poor");
  }
  const bool is_site = code == codes::kSite || code == codes::kPrimarySite;
  return is_site && broad.size() == 5 && broad.ends_with(".9") && narrow.starts_with(broad.substr(0, 4));
}

bool readings_agree(const Assertion& first, const Assertion& second) {
  const Reading& a = first.reading;
  const Reading& b = second.reading;
  if (a.value != b.value) return covers(first.code, a.value, b.value) || covers(first.code, b.value, a.value);
  return a.number == b.number &&
         (!a.score || !b.score || (a.score->low <= b.score->high && b.score->low <= a.score->high));
}

// A total order, so that the choice among agreeing values does not depend on arrival. Least is best.
auto vagueness(const Contender& contender) {
  const Assertion& a = *contender.assertion;
  const Reading& reading = a.reading;
  const bool is_broad = reading.value.ends_with(".9") || reading.value == "low" || reading.value == "high";
  const double width =
      reading.score ? reading.score->high - reading.score->low : std::numeric_limits<double>::max();
  return std::tuple(is_broad, width, -a.time.time_since_epoch(), reading.score.value_or(Interval{}).low,
                    reading.number,
                    std::tie(a.block, reading.value, reading.display, a.quote.text, a.quote.begin, a.origin));
}

// Adds what stands among one block's coded, or its text, assertions, which are sorted best first.
// Returns the time of the deletion that cleared the block, if one did.
Instant settle(Assertions ranked, Instant cleared, std::vector<Contender>& standing) {
  const auto firm =
      std::ranges::find_if(ranked, [](const Assertion* a) { return a->standing >= Standing::kFinal; });
  const bool deleted = firm != ranked.end() && (*firm)->standing == Standing::kDeleted;
  if (deleted) cleared = std::max(cleared, (*firm)->time);

  // A preliminary value counts as final from the time of its confirmation.
  const auto confirmation =
      std::ranges::find(ranked.begin(), firm, Standing::kConfirmed, &Assertion::standing);
  auto best = std::ranges::find(confirmation, firm, Standing::kPreliminary, &Assertion::standing);
  bool preliminary = false;
  if (best == firm && (firm == ranked.end() || deleted)) {
    best = std::ranges::find(ranked.begin(), firm, Standing::kPreliminary, &Assertion::standing);
    preliminary = true;
  }
  for (auto tie = best;
       tie != ranked.end() && (*tie)->time == (*best)->time && (*tie)->standing == (*best)->standing; ++tie) {
    if ((*tie)->time > cleared) standing.push_back({*tie, preliminary || (*tie)->reading.value == "pending"});
  }
  return cleared;
}

// The latest entry by a person for the whole part; null if there is none.
const Assertion* last_entry(Assertions assertions) {
  const Assertion* last = nullptr;
  for (const Assertion* a : assertions) {
    if (a->origin == Origin::kManual && a->block.empty() && (!last || a->time > last->time)) last = a;
  }
  return last;
}

// It settles what came before it, and a sender that repeats one of those values says nothing new.
std::vector<const Assertion*> since_entry(Assertions assertions, const Assertion* entry) {
  std::vector<const Assertion*> kept;
  std::ranges::copy_if(assertions, std::back_inserter(kept), [&](const Assertion* a) {
    if (!entry || a == entry) return true;
    return a->time >= entry->time &&
           std::ranges::find(entry->corrects, gist_of(a->reading)) == entry->corrects.end();
  });
  return kept;
}

void drop_unless_all(std::vector<Contender>& standing, bool (*is_weak)(const Assertion&)) {
  const auto weak = [&](const Contender& contender) { return is_weak(*contender.assertion); };
  if (!std::ranges::all_of(standing, weak)) std::erase_if(standing, weak);
}

std::vector<Contender> standing_in_each_block(Assertions assertions) {
  std::vector<Contender> standing;
  for_each_run(
      assertions, [](const Assertion& a) { return std::tie(a.block); },
      [&](Assertions block) {
        Instant cleared = Instant::min();
        for_each_run(block, tier_of, [&](Assertions ranked) { cleared = settle(ranked, cleared, standing); });
      });
  drop_unless_all(standing, [](const Assertion& a) { return a.reading.value == "pending"; });
  drop_unless_all(standing, [](const Assertion& a) { return tier_of(a) == 2; });
  return standing;
}

Finding to_finding(const Contender& contender) {
  const Assertion& a = *contender.assertion;
  return {a.code,
          a.instance,
          a.reading,
          contender.preliminary,
          a.origin,
          a.block,
          a.message,
          a.quote,
          a.origin == Origin::kManual ? a.sender : ""};
}

// Neither displaces the standing value, but no screen may close while a repeat shows otherwise, or because
// a correction of one section repeats what an addendum had overturned.
void note_contrary_result(const Assertion& standing, Assertions all, PartFindings& part) {
  if (!terminology::is_screening_result(standing.code)) return;
  const auto contrary = std::ranges::find_if(all, [&](const Assertion* a) {
    if (a->reading.value == "pending" || a->reading.value == standing.reading.value) return false;
    if (a->standing == Standing::kPreliminary) return a->time > standing.time;
    return standing.standing == Standing::kCorrected && a->standing == Standing::kFinal &&
           is_text(standing) && is_text(*a) && a->section != standing.section;
  });
  if (contrary == all.end()) return;
  const bool is_repeat = (*contrary)->standing == Standing::kPreliminary;
  Finding& remark = part.remarks.emplace_back(to_finding({*contrary}));
  remark.quote = {
      concatenate({is_repeat ? "a later, preliminary result for " : "another section's result for ",
                   terminology::label(standing.code), " differs"})};
  remark.instance = standing.code + (*contrary)->reading.value;
  remark.code = codes::kDoubt;
  remark.reading = {.value = "unplain", .display = std::string(unclear::kOwnWords)};
}

// Decides one finding from all the assertions about it.
void decide(Assertions assertions, PartFindings& part) {
  const Assertion* entry = last_entry(assertions);
  const std::vector<const Assertion*> current = since_entry(assertions, entry);
  std::vector<Contender> standing = standing_in_each_block(current);
  if (standing.empty()) return;
  std::ranges::sort(standing, {},
                    [](const Contender& s) { return std::pair(is_text(*s.assertion), vagueness(s)); });
  const Assertion& sharpest = *standing.front().assertion;
  const auto agrees = [&](const Contender& other) { return readings_agree(sharpest, *other.assertion); };
  const auto outranked = std::ranges::find_if(
      standing, [&](const Contender& s) { return is_text(*s.assertion) != is_text(sharpest); });
  const std::span<const Contender> peers(standing.begin(), outranked);

  if (sharpest.code.starts_with(codes::kRemarkPrefix)) {
    part.remarks.push_back(to_finding(standing.front()));
    return;
  }
  if (!std::ranges::all_of(peers, agrees)) {
    Conflict& conflict = part.conflicts.emplace_back(Conflict{sharpest.code, {}});
    std::ranges::transform(peers, std::back_inserter(conflict.values), to_finding);
    return;
  }
  part.findings.push_back(to_finding(*std::ranges::min_element(peers, {}, &Contender::preliminary)));
  note_contrary_result(sharpest, current, part);
  const auto dissent = std::find_if_not(outranked, standing.end(), agrees);
  if (dissent != standing.end()) {
    part.overruled.push_back(to_finding(*dissent));
    return;
  }
  const auto loser = std::ranges::find_if(current, [&](const Assertion* a) {
    const bool is_outdated = a->standing == Standing::kCorrected && sharpest.standing == Standing::kFinal &&
                             a->block == sharpest.block && tier_of(*a) == tier_of(sharpest);
    return (is_outdated || (a == entry && a->standing != Standing::kDeleted)) &&
           !readings_agree(sharpest, *a);
  });
  if (loser != current.end()) part.overruled.push_back(to_finding({*loser}));
}

// An MMR-UNCLEAR or a doubt that stands in for an unreadable value has that finding's code as its section.
bool is_stand_in(const Assertion* a) {
  return !is_text(*a) && !a->section.empty() &&
         is_one_of(a->code, {codes::kMismatchRepairUnclear, codes::kDoubt});
}

// Whether `value` would have replaced the unreadable one. A mended message often keeps its time.
bool mends(const Assertion& value, const Assertion& stand_in) {
  const bool is_firm = value.standing >= Standing::kFinal || stand_in.standing == Standing::kPreliminary;
  const bool is_later =
      value.time > stand_in.time || (value.time == stand_in.time && value.standing >= stand_in.standing &&
                                     value.message != stand_in.message);
  return is_firm && is_later;
}

void drop_mended(std::vector<const Assertion*>& assertions) {
  if (std::ranges::none_of(assertions, is_stand_in)) return;
  std::map<std::pair<std::string_view, std::string_view>, std::vector<const Assertion*>> by_code_and_block;
  std::set<std::string_view> codes_given;
  for (const Assertion* a : assertions) {
    by_code_and_block[{a->code, a->block}].push_back(a);
    codes_given.insert(a->code);
  }
  std::erase_if(assertions, [&](const Assertion* a) {
    const auto is_mended_in = [&](std::string_view block) {
      return std::ranges::any_of(by_code_and_block[{a->section, block}],
                                 [&](const Assertion* value) { return mends(*value, *a); });
    };
    if (!is_stand_in(a)) return false;
    if (a->reading.display == unclear::kLeftOut) return codes_given.contains(a->section);
    const bool takes_back_nothing =
        a->reading.display == unclear::kTakenBack && !codes_given.contains(a->section);
    return takes_back_nothing || is_mended_in(a->block) || is_mended_in("");
  });
}

PartFindings findings_of(std::string name, std::vector<const Assertion*>& assertions) {
  drop_mended(assertions);
  const auto place = [](const Assertion* a) {
    // Shorter first, so that nucleus 2 precedes nucleus 10.
    return std::tuple(std::string_view(a->code), a->instance.size(), std::tie(a->instance, a->block),
                      tier_of(*a));
  };
  std::ranges::sort(assertions, [&](const Assertion* a, const Assertion* b) {
    if (const auto order = place(a) <=> place(b); std::is_neq(order)) return std::is_lt(order);
    return std::tie(b->time, b->standing) < std::tie(a->time, a->standing);
  });
  PartFindings part{std::move(name)};
  part.findings.reserve(assertions.size());
  for_each_run(
      assertions, [](const Assertion& a) { return std::tie(a.code, a.instance); },
      [&](Assertions finding) { decide(finding, part); });
  return part;
}

}  // namespace

std::string gist_of(const Reading& reading) {
  if (reading.number) return std::to_string(*reading.number);
  return reading.score ? reading.value + ' ' + std::to_string(reading.score->low) : reading.value;
}

CurrentFindings current_findings(const Case& stored) {
  // A bar code names a part only once there is another to tell it from.
  const bool has_lone_bar_code = std::ranges::count_if(stored.parts, terminology::is_bar_code_part) == 1;
  const auto names_part = [&](std::string_view part) {
    return !has_lone_bar_code || !terminology::is_bar_code_part(part);
  };
  std::vector<std::string_view> parts;
  std::ranges::copy_if(stored.parts, std::back_inserter(parts), names_part);
  if (parts.empty()) parts.emplace_back("A");

  const bool has_several = parts.size() > 1;
  std::map<std::string_view, std::vector<const Assertion*>> by_part;
  for (const Assertion& assertion : stored.assertions) {
    const std::string_view named = names_part(assertion.part) ? assertion.part : std::string_view();
    by_part[has_several ? named : parts.front()].push_back(&assertion);
  }

  CurrentFindings current;
  for (const std::string_view part : parts) {
    current.parts.push_back(findings_of(std::string(part), by_part[part]));
  }
  if (has_several) current.unassigned = findings_of("", by_part[""]);
  return current;
}

}  // namespace reflexd
