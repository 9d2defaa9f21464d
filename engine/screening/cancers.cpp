#include "engine/screening/cancers.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "engine/base/strings.hpp"
#include "engine/case/terminology/terminology.hpp"
#include "engine/case/tumour_marks.hpp"
#include "engine/models/gate.hpp"
#include "engine/screening/results.hpp"

namespace reflexd::triage {
namespace {

constexpr std::chrono::days kOneYear{366};
constexpr std::chrono::days kAfterResection{60};
// Each part is compared with every group of its patient. Past this many, the rest stand alone.
constexpr std::size_t kMostCompared = 200;

// In the order in which they are placed, so that a vague part meets every cancer that it could be.
enum class Nature { kExact, kVague, kMetastasis, kResult, kUnrelated };

// A stretch of the bowel, from the caecum at 0 to the rectum at 9. The uterus is all one.
struct Stretch {
  int first = 0;
  int last = 9;

  bool meets(Stretch other, int gap = 0) const {
    return first <= other.last + gap && other.first <= last + gap;
  }
};

Stretch stretch_of(const Evidence& evidence) {
  const Finding* site = evidence.find(codes::kSite);
  if (!site || icdo::is_colorectal(site->reading.value) != Truth::kYes) return {};
  const std::string& code = site->reading.value;
  if (site->reading.display == "Right colon") return {0, 4};
  if (site->reading.display == "Left colon") return {5, 7};
  if (code.starts_with("C18")) {
    const int segment = std::max(code.back() - '0', 1);
    return segment > 7 ? Stretch{} : Stretch{segment, segment};
  }
  return code.starts_with("C19") ? Stretch{8, 8} : Stretch{9, 9};
}

// Roughly where a mark such as "20cm" or "distal" puts a tumour whose site is only "colon".
Stretch stretch_at(std::string_view position) {
  constexpr std::int64_t kFurthestDistalCm = 45;
  constexpr std::int64_t kNearestProximalCm = 80;
  const auto cm =
      position.ends_with("cm") ? parse_integer(position.substr(0, position.size() - 2)) : std::nullopt;
  const bool is_distal =
      cm ? *cm <= kFurthestDistalCm
         : is_one_of(position, {"distal", "hartmann", "anteriorresection", "abdominoperineal"});
  if (is_distal) return {5, 9};
  return position == "proximal" || cm >= kNearestProximalCm ? Stretch{0, 4} : Stretch{};
}

bool has_screening_result(const Evidence& evidence) {
  const auto counts = [](const auto& each) { return terminology::is_screening_result(each.code); };
  return std::ranges::any_of(evidence.findings, counts) || std::ranges::any_of(evidence.conflicts, counts);
}

bool is_screened_site(const Evidence& evidence, std::string_view code) {
  return ask(evidence, code, icdo::is_colorectal) != Truth::kNo ||
         ask(evidence, code, icdo::is_uterine) != Truth::kNo;
}

// What grouping asks about a part.
struct Traits {
  Nature nature = Nature::kUnrelated;
  Cancer cancer = Cancer::kOther;
  Stretch stretch;
  Truth is_resection = Truth::kUnknown;
  bool is_called_separate = false;
  std::string_view position;  // such as "20cm" or "distal"

  Stretch likely_stretch() const {
    return stretch.first == 0 && stretch.last == 9 ? stretch_at(position) : stretch;
  }
};

Traits traits_of(const Part& part) {
  const Evidence& evidence = part.evidence;
  Traits traits{.cancer = enrolled_cancer(evidence),
                .stretch = stretch_of(evidence),
                .is_resection = procedure_is(evidence, "resection").value_or(Truth::kUnknown)};
  const bool is_metastatic = ask(evidence, codes::kHistology, icdo::is_metastatic) == Truth::kYes;
  for (const Finding& remark : part.remarks) {
    if (remark.code != kTumourMark) continue;
    traits.is_called_separate |= remark.reading.value == kCalledSeparate;
    if (remark.reading.value != kCalledSeparate) traits.position = remark.reading.value;
  }
  const bool at_home = is_screened_site(evidence, codes::kSite);
  if (traits.cancer != Cancer::kOther) {
    const bool is_vague = traits.cancer == Cancer::kColorectal && traits.stretch.first != traits.stretch.last;
    traits.nature = is_vague ? Nature::kVague : Nature::kExact;
    if (!at_home || (is_metastatic && !stated(evidence, codes::kPrimarySite).empty())) {
      traits.nature = Nature::kMetastasis;
    }
  } else if (has_screening_result(evidence) &&
             ask(evidence, codes::kHistology, icdo::is_carcinoma) != Truth::kNo) {
    const bool is_other_tumour = !is_screened_site(evidence, codes::kPrimarySite) ||
                                 (!at_home && !is_metastatic && !stated(evidence, codes::kHistology).empty());
    const bool names_source = std::ranges::count(part.remarks, codes::kSource, &Finding::code) > 0;
    if (!is_other_tumour && (at_home || is_metastatic || names_source)) traits.nature = Nature::kResult;
  }
  return traits;
}

class Grouper {
 public:
  Grouper(std::span<const Part> parts, std::span<const SendOut> links)
      : parts_(parts), order_(parts.size()), group_of_(parts.size()) {
    std::map<PartName, std::size_t> index;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      traits_.push_back(traits_of(parts[i]));
      groups_.push_back({.parts = {i}, .is_cancer = traits_[i].cancer != Cancer::kOther});
      order_[i] = group_of_[i] = index[parts[i].name] = i;
    }
    for (const SendOut& link : links) {
      const auto from = index.find({link.from_accession, link.from_part});
      const auto to = index.find({link.to_accession, link.to_part});
      if (from == index.end() || to == index.end()) continue;
      if (!link.active) {
        apart_.insert(std::minmax(from->second, to->second));
      } else if (!is_spoken_for(from->second)) {
        unite(from->second, to->second);
      }
    }
  }

  std::vector<Group> run() && {
    std::ranges::sort(order_, {}, [&](std::size_t i) {
      return std::tuple(traits_[i].nature, traits_[i].is_resection != Truth::kYes, parts_[i].collected,
                        std::tie(parts_[i].name));
    });
    for (std::size_t compared = 0; const std::size_t i : order_) {
      if (traits_[i].nature == Nature::kUnrelated) break;
      if (compared++ == kMostCompared) placed_.clear();
      place(i);
      if (traits_[i].cancer != Cancer::kOther && compared <= kMostCompared) placed_.push_back(i);
    }
    std::erase_if(groups_, [](const Group& group) { return group.parts.empty(); });
    for (Group& group : groups_) {
      std::ranges::sort(group.parts, {}, [&](std::size_t i) {
        return std::tuple(std::max(traits_[i].nature, Nature::kVague), parts_[i].collected,
                          std::tie(parts_[i].name));
      });
    }
    return std::move(groups_);
  }

 private:
  // Release 0.1.0 let one result be linked to two patients, which must not make their cancers one.
  bool is_spoken_for(std::size_t part) const {
    return traits_[part].cancer == Cancer::kOther && groups_[group_of_[part]].is_cancer;
  }

  void unite(std::size_t part, std::size_t other) {
    if (group_of_[part] == group_of_[other]) return;
    Group leaving = std::exchange(groups_[group_of_[part]], {});
    Group& joined = groups_[group_of_[other]];
    for (const std::size_t member : leaving.parts) group_of_[member] = group_of_[other];
    joined.parts.insert(joined.parts.end(), leaving.parts.begin(), leaving.parts.end());
    joined.is_cancer |= leaving.is_cancer;
  }

  bool names_as_source(std::size_t citing, std::size_t source) const {
    return std::ranges::any_of(parts_[citing].remarks, [&](const Finding& remark) {
      const PartName& name = parts_[source].name;
      // A cancer's own report mentions earlier ones in passing, and only a send-out names their blocks.
      const bool names_block = remark.reading.display.empty()
                                   ? traits_[citing].nature == Nature::kResult ||
                                         parts_[citing].collected == parts_[source].collected
                                   : remark.reading.display == name.part;
      return remark.code == codes::kSource && equals_ignoring_case(remark.reading.value, name.accession) &&
             names_block;
    });
  }

  // Whether something suggests that `a` is another tumour than `b`, though their sites agree.
  bool stands_apart(std::size_t a, std::size_t b) const {
    const Traits& own = traits_[a];
    const Traits& other = traits_[b];
    if (own.is_called_separate || !own.likely_stretch().meets(other.likely_stretch())) return true;
    if (parts_[a].name.accession == parts_[b].name.accession) {
      const bool are_both_marked = !own.position.empty() && !other.position.empty();
      return own.position != other.position && other.is_resection != Truth::kYes &&
             own.is_resection != Truth::kYes && (are_both_marked || own.position == kPolyp);
    }
    // By then the resected tumour was gone.
    return own.nature == Nature::kVague && other.is_resection == Truth::kYes && parts_[a].collected &&
           parts_[b].collected && *parts_[a].collected - *parts_[b].collected > kAfterResection;
  }

  // Whether two primaries, or parts of them, are one cancer.
  Truth are_one(std::size_t a, std::size_t b) const {
    const Traits& first = traits_[a];
    const Traits& second = traits_[b];
    const auto& [this_day, that_day] = std::pair(parts_[a].collected, parts_[b].collected);
    const bool is_one_case = parts_[a].name.accession == parts_[b].name.accession;
    const Truth in_time = this_day && that_day ? truth_of(std::chrono::abs(*this_day - *that_day) <= kOneYear)
                                               : either(truth_of(is_one_case), Truth::kUnknown);
    // An endoscopist and a surgeon often name neighbouring segments.
    const Truth in_place =
        either(truth_of(first.stretch.meets(second.stretch)),
               both(truth_of(!is_one_case && first.stretch.meets(second.stretch, 1)), Truth::kUnknown));
    const Truth both_resected = both(first.is_resection, second.is_resection);
    const Truth may_be_one =
        both_resected == Truth::kUnknown ? both_resected : truth_of(both_resected == Truth::kNo);
    const bool are_told_apart = stands_apart(a, b) || stands_apart(b, a);
    return both(both(in_time, are_told_apart ? Truth::kUnknown : Truth::kYes), both(in_place, may_be_one));
  }

  Truth fits(std::size_t part, const Group& group) const {
    const Traits& traits = traits_[part];
    Truth fit = Truth::kYes;
    bool shares_case = false;
    for (const std::size_t member : group.parts) {
      const Traits& other = traits_[member];
      if (apart_.contains(std::minmax(part, member))) return Truth::kNo;
      if (other.cancer == Cancer::kOther) continue;
      if (traits.cancer != Cancer::kOther && traits.cancer != other.cancer) return Truth::kNo;
      shares_case |= parts_[member].name.accession == parts_[part].name.accession;
      if (traits.nature <= Nature::kVague && other.nature <= Nature::kVague) {
        fit = both(fit, are_one(part, member));
      }
    }
    if (traits.nature != Nature::kResult) return fit;
    // A node's result is that of the cancer that came with it.
    return shares_case && ask(parts_[part].evidence, codes::kHistology, icdo::is_metastatic) == Truth::kYes
               ? Truth::kYes
               : Truth::kUnknown;
  }

  bool is_source_of(std::size_t part, const Group& group) const {
    return std::ranges::any_of(group.parts, [&](std::size_t member) {
      const bool may_agree =
          traits_[part].cancer == Cancer::kOther || (traits_[part].cancer == traits_[member].cancer &&
                                                     traits_[part].stretch.meets(traits_[member].stretch));
      return may_agree && !apart_.contains(std::minmax(part, member)) &&
             (names_as_source(part, member) || names_as_source(member, part));
    });
  }

  void place(std::size_t part) {
    const Group& own = groups_[group_of_[part]];
    const auto is_placed = [&](std::size_t member) {
      return std::ranges::find(placed_, member) != placed_.end();
    };
    if (std::ranges::any_of(own.parts, is_placed)) return;
    std::set<std::size_t> named;
    std::set<std::size_t> sure;
    std::set<std::size_t> possible;
    std::set<std::size_t> met;
    for (const std::size_t other : placed_) {
      const std::size_t group = group_of_[other];
      if (parts_[other].person != parts_[part].person || !met.insert(group).second) continue;
      const Truth fit = fits(part, groups_[group]);
      if (is_source_of(part, groups_[group])) named.insert(group);
      if (fit == Truth::kYes) sure.insert(group);
      if (fit != Truth::kNo) possible.insert(group);
    }
    const std::set<std::size_t>& best = named.empty() ? sure : named;
    if (best.size() == 1) {
      unite(part, groups_[*best.begin()].parts.front());
      return;
    }
    for (const std::size_t group : best.empty() ? possible : best) groups_[group].proposed.push_back(part);
    groups_[group_of_[part]].is_unmatched =
        best.size() > 1 || (traits_[part].nature == Nature::kResult && !own.is_cancer);
  }

  std::span<const Part> parts_;
  std::vector<Traits> traits_;
  std::vector<std::size_t> order_;
  std::vector<std::size_t> group_of_;
  std::vector<Group> groups_;
  std::vector<std::size_t> placed_;  // the enrolled parts so far
  std::set<std::pair<std::size_t, std::size_t>> apart_;
};

}  // namespace

std::vector<Group> group_cancers(std::span<const Part> parts, std::span<const SendOut> links) {
  return Grouper(parts, links).run();
}

bool bears_on_screening(const Part& part) {
  return has_screening_result(part.evidence) || part.evidence.find(codes::kGermline) != nullptr ||
         std::ranges::count(part.remarks, codes::kDoubt, &Finding::code) > 0 ||
         enrolled_cancer(part.evidence) != Cancer::kOther;
}

}  // namespace reflexd::triage
