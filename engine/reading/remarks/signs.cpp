#include "engine/reading/remarks/signs.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>

#include <re2/re2.h>

#include "engine/base/formats/tsv.hpp"
#include "engine/base/strings.hpp"
#include "engine/case/tumour_marks.hpp"
#include "engine/models/icdo.hpp"
#include "engine/screening/guard/guard.hpp"

namespace reflexd::intake {
namespace {

using triage::Role;

constexpr std::size_t kLongestSignQuote = 300;
constexpr std::size_t kMostSigns = 40;

const RE2& pattern_of_sign(std::string_view sign) {
  static const auto patterns = [] {
    std::map<std::string_view, std::string> joined;
    for (const TsvRow& row : shipped_tsv("reading/remarks/signs.tsv", {"sign", "pattern", "example"})) {
      for (const std::string_view name : split(row[0], ' ')) {
        joined[name].append(joined[name].empty() ? "(?i)" : "|").append(row[1]);
      }
    }
    std::map<std::string_view, std::unique_ptr<RE2>> compiled;
    for (const auto& [name, pattern] : joined) compiled[name] = std::make_unique<RE2>(pattern);
    return compiled;
  }();
  return *patterns.at(sign);
}

// Along the bowel, so that neighbours differ by one. The uterus is far from all of it, and "colon" is
// nowhere.
std::optional<int> place_of_word(const std::string& word) {
  constexpr std::array kStarts{"ce", "asc", "hep", "tra", "spl", "des", "sig", "rec"};
  constexpr int kUterus = 20;
  const std::string name = to_lower(word);
  if (name == "colon") return std::nullopt;
  if (name.starts_with("cae")) return 0;
  const auto* start = std::ranges::find_if(kStarts, [&](const char* each) { return name.starts_with(each); });
  return start == kStarts.end() ? kUterus : static_cast<int>(start - kStarts.begin());
}

class SignSearch {
 public:
  SignSearch(const text::ReportReading& reading, std::vector<text::TextFinding>& remarks)
      : reading_(reading),
        remarks_(remarks),
        most_(remarks.size() + kMostSigns),
        with_carcinoma_(parts_with_carcinoma(reading)) {}

  void run() {
    bool is_germline_test = false;
    for (const text::PlacedStatement& placed : reading_.statements) {
      if (remarks_.size() >= most_) return;
      const std::string_view words = placed.statement.text;
      if (triage::is_canned(placed.statement.role) && !has_sign("own", words)) continue;
      if (has_sign("retraction", words) && !has_sign("condition", words)) {
        add(placed, "", codes::kDoubt, name_of(triage::Objection::kUnplain));
      }
      is_germline_test = is_germline_test || has_sign("germline-test", words);
      if (std::string gene; has_sign("variant", words, &gene) &&
                            (is_germline_test || has_sign("germline", words)) &&
                            !has_sign("not-own", words)) {
        add(placed, placed.part, codes::kGermline, "positive").reading.display = to_upper(gene);
      }
      if (placed.statement.role <= Role::kReassurance && has_sign("origin", words) &&
          !has_sign("denial", words) && !has_sign("rival", words)) {
        add(placed, "", codes::kPossibleCancer, kBesideOrgan);
      }
      if (placed.statement.role <= Role::kDiagnosis) look_for_tumours(placed);
    }
  }

 private:
  void look_for_tumours(const text::PlacedStatement& placed) {
    const std::string_view words = placed.statement.text;
    if (std::string position; has_sign("position", words, &position)) {
      std::erase(position, ' ');
      add(placed, placed.part, kTumourMark, to_lower(position));
    }
    if (has_sign("apart", words) && !has_sign("denial", words) && !has_sign("shallow", words)) {
      add(placed, placed.part, kTumourMark, kCalledSeparate);
    }
    if (std::string site; has_sign("specimen", words, &site)) {
      header_site_ = site;
    } else if (has_sign("other-specimen", words)) {
      header_site_.clear();
    }
    if (std::string sites;
        has_sign("sites", words, &sites) && !has_sign("denial", words) && !has_sign("rival", words)) {
      for (std::string site; has_sign("segment", sites, &site);
           sites.erase(0, sites.find(site) + site.size())) {
        note_place(placed, site);
      }
    }
    const bool is_ditto = !with_carcinoma_.empty() && has_sign("ditto", words);
    if (!(has_sign("carcinoma", words) || is_ditto) || has_sign("denial", words)) return;
    if (has_sign("shallow", words) && !has_sign("invasion", words)) return;
    if (with_carcinoma_.empty() && !std::exchange(has_unplaced_, true)) {
      add(placed, "", codes::kPossibleCancer, has_sign("organ", words) ? kNearOrgan : kOrganUnsaid);
    }

    if (has_sign("spread", words)) return;
    // Beside a cancer that was read, one that was not would go unnoticed.
    if (!with_carcinoma_.empty() && !placed.part.empty() && !with_carcinoma_.contains(placed.part) &&
        !with_carcinoma_.contains("") && !header_site_.empty()) {
      add(placed, "", codes::kDoubt, name_of(triage::Objection::kUnplain));
    }

    std::string home = std::exchange(header_site_, {});
    const bool names_home = has_sign("home", words, &home) || has_sign("heading", words, &home);
    if (names_home && !reading_.is_cancer_beside_organ && !std::exchange(has_placed_, true)) {
      add(placed, "", codes::kPossibleCancer, kBesideOrgan);
    }
    if (!home.empty()) note_place(placed, home);
  }

  void note_place(const text::PlacedStatement& placed, const std::string& home) {
    std::set<int>& places = places_[placed.part];
    const std::optional<int> place = place_of_word(home);
    const bool is_new = place && places.insert(*place).second;
    const bool is_one_part = !placed.part.empty() || reading_.parts.size() <= 1;
    if (is_new && is_one_part && *places.rbegin() - *places.begin() > 1) {
      add(placed, placed.part, codes::kMultipleTumours, "present");
    }
  }

  text::TextFinding& add(const text::PlacedStatement& placed, const std::string& part, std::string_view code,
                         std::string_view value) {
    return remarks_.emplace_back(
        text::TextFinding{.passage = placed.passage,
                          .part = part,
                          .code = code,
                          .reading = {.value = std::string(value)},
                          .quote = {abbreviate(trim(placed.statement.text), kLongestSignQuote)}});
  }

  const text::ReportReading& reading_;
  std::vector<text::TextFinding>& remarks_;
  std::size_t most_;
  std::set<std::string_view> with_carcinoma_;
  std::string header_site_;  // of the specimen whose diagnosis comes next
  bool has_placed_ = false;
  bool has_unplaced_ = false;
  std::map<std::string, std::set<int>> places_;  // of each part's carcinomas
};

}  // namespace

bool has_sign(std::string_view sign, std::string_view text, std::string* found) {
  const RE2& pattern = pattern_of_sign(sign);
  if (found == nullptr) return RE2::PartialMatch(text, pattern);
  // Each of a sign's rows has a group of its own.
  std::vector<re2::StringPiece> groups(static_cast<std::size_t>(pattern.NumberOfCapturingGroups()) + 1);
  if (!pattern.Match(text, 0, text.size(), RE2::UNANCHORED, groups.data(), static_cast<int>(groups.size()))) {
    return false;
  }
  const auto group = std::find_if(groups.begin() + 1, groups.end(), [](auto each) { return !each.empty(); });
  *found = group == groups.end() ? std::string() : std::string(*group);
  return true;
}

std::string without_sign(std::string_view sign, std::string_view text) {
  std::string rest(text);
  RE2::GlobalReplace(&rest, pattern_of_sign(sign), " ");
  return rest;
}

std::set<std::string_view> parts_with_carcinoma(const text::ReportReading& reading) {
  std::set<std::string_view> parts;
  for (const text::TextFinding& finding : reading.findings) {
    if (finding.code == codes::kHistology && icdo::is_carcinoma(finding.reading.value) == Truth::kYes) {
      parts.insert(finding.part);
    }
  }
  return parts;
}

void add_signs(const text::ReportReading& reading, std::vector<text::TextFinding>& remarks) {
  SignSearch(reading, remarks).run();
}

}  // namespace reflexd::intake
