#include "engine/reading/remarks/tumours.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "engine/base/strings.hpp"
#include "engine/case/tumour_marks.hpp"
#include "engine/models/icdo.hpp"
#include "engine/reading/remarks/signs.hpp"
#include "engine/screening/guard/guard.hpp"

namespace reflexd::intake {
namespace {

constexpr std::size_t kMostTumourRemarks = 40;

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

bool affirms(std::string_view sign, std::string_view words, std::string* found = nullptr) {
  return has_sign(sign, words, found) && !has_sign("denial", words);
}

class TumourSearch {
 public:
  explicit TumourSearch(const text::ReportReading& reading)
      : reading_(reading), with_carcinoma_(parts_with_carcinoma(reading)) {}

  std::vector<text::TextFinding> run() && {
    for (const text::PlacedStatement& placed : reading_.statements) {
      if (remarks_.size() >= kMostTumourRemarks) break;
      const auto& [words, role] = std::pair(placed.statement.text, placed.statement.role);
      if (role > triage::Role::kReassurance) continue;
      if (affirms("origin", words) && !has_sign("rival", words)) {
        add(placed, "", codes::kPossibleCancer, kBesideOrgan);
      }
      if (role > triage::Role::kDiagnosis) continue;
      follow_headers(words);
      note_marks(placed);
      note_listed_sites(placed);
      if (diagnoses_carcinoma(words)) note_carcinoma(placed);
    }
    return std::move(remarks_);
  }

 private:
  void follow_headers(std::string_view words) {
    if (!has_sign("specimen", words, &header_site_) && has_sign("other-specimen", words)) {
      header_site_.clear();
    }
  }

  void note_marks(const text::PlacedStatement& placed) {
    const std::string_view words = placed.statement.text;
    if (std::string position; has_sign("position", words, &position)) {
      std::erase(position, ' ');
      add(placed, placed.part, kTumourMark, to_lower(position));
    }
    if (affirms("apart", words) && !has_sign("shallow", words)) {
      add(placed, placed.part, kTumourMark, kCalledSeparate);
    }
  }

  // "Adenocarcinomas of the caecum and sigmoid".
  void note_listed_sites(const text::PlacedStatement& placed) {
    std::string sites;
    if (!affirms("sites", placed.statement.text, &sites) || has_sign("rival", placed.statement.text)) return;
    for (std::string site; has_sign("segment", sites, &site);
         sites.erase(0, sites.find(site) + site.size())) {
      note_place(placed, site);
    }
  }

  bool diagnoses_carcinoma(std::string_view words) const {
    return (affirms("carcinoma", words) || (!with_carcinoma_.empty() && affirms("ditto", words))) &&
           (!has_sign("shallow", words) || has_sign("invasion", words));
  }

  void note_carcinoma(const text::PlacedStatement& placed) {
    const std::string_view words = placed.statement.text;
    if (with_carcinoma_.empty() && !std::exchange(has_unplaced_, true)) {
      add(placed, "", codes::kPossibleCancer, has_sign("organ", words) ? kNearOrgan : kOrganUnsaid);
    }
    if (has_sign("spread", words)) return;
    std::string home = std::exchange(header_site_, {});
    if (!home.empty() && is_unread_beside_another(placed.part)) {
      add(placed, "", codes::kDoubt, name_of(triage::Objection::kUnplain));
    }
    const bool names_home = has_sign("home", words, &home) || has_sign("heading", words, &home);
    if (names_home && !reading_.is_cancer_beside_organ && !std::exchange(has_placed_, true)) {
      add(placed, "", codes::kPossibleCancer, kBesideOrgan);
    }
    if (!home.empty()) note_place(placed, home);
  }

  // A case that has one cancer in the queue is not listed for a possible second.
  bool is_unread_beside_another(std::string_view part) const {
    return !part.empty() && !with_carcinoma_.empty() && !with_carcinoma_.contains(part) &&
           !with_carcinoma_.contains("");
  }

  void note_place(const text::PlacedStatement& placed, const std::string& site) {
    std::set<int>& places = places_[placed.part];
    const std::optional<int> place = place_of_word(site);
    const bool is_new = place && places.insert(*place).second;
    const bool is_one_part = !placed.part.empty() || reading_.parts.size() <= 1;
    if (is_new && is_one_part && *places.rbegin() - *places.begin() > 1) {
      add(placed, placed.part, codes::kMultipleTumours, "present");
    }
  }

  void add(const text::PlacedStatement& placed, std::string part, std::string_view code,
           std::string_view value) {
    remarks_.push_back(noted_in(placed, std::move(part), code, value));
  }

  const text::ReportReading& reading_;
  const std::set<std::string_view> with_carcinoma_;
  std::vector<text::TextFinding> remarks_;
  std::string header_site_;  // of the specimen whose diagnosis comes next
  bool has_placed_ = false;
  bool has_unplaced_ = false;
  std::map<std::string, std::set<int>> places_;  // of each part's carcinomas
};

}  // namespace

std::set<std::string_view> parts_with_carcinoma(const text::ReportReading& reading) {
  std::set<std::string_view> parts;
  for (const text::TextFinding& finding : reading.findings) {
    if (finding.code == codes::kHistology && icdo::is_carcinoma(finding.reading.value) == Truth::kYes) {
      parts.insert(finding.part);
    }
  }
  return parts;
}

std::vector<text::TextFinding> remarks_on_tumours(const text::ReportReading& reading) {
  return TumourSearch(reading).run();
}

}  // namespace reflexd::intake
