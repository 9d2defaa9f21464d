#include "engine/reading/text/findings/description.hpp"

#include <algorithm>
#include <optional>

#include <re2/re2.h>

#include "engine/reading/text/findings/tumour.hpp"
#include "engine/reading/text/grammar/phrases.hpp"

namespace reflexd::text {
namespace {

using enum Kind;

constexpr std::size_t kLongestAnswer = 24;
constexpr std::size_t kLongestHeader = 40;
constexpr std::size_t kKnownCancerReach = 9;

class Describer {
 public:
  Describer(const Tokens& tokens, const Zone& zone) : tokens_(tokens), zone_(zone) {}

  std::vector<Described> run() && {
    const Section section = zone_.section;
    if (section == Section::kHistory || section == Section::kIntraoperative) return {};
    for (std::size_t i = zone_.span.first; i < zone_.span.last; ++i) {
      if (tokens_[i].is(kField)) take_field(i);
      if (tokens_[i].is(kOrigin) && section != Section::kGross) take_origin(i);
      if (tokens_[i].is(kSite) && section != Section::kGross) take_known_cancer(i);
    }
    if (section == Section::kSpecimenList || (section == Section::kGross && zone_.labelled)) {
      take_header(phrase_from(tokens_.skip(zone_.span.first, {kHeading, kReference, kOpen, kLetter, kNumber,
                                                              kClose, kColon, kStop})),
                  Directness::kListed);
    } else if (section != Section::kGross && section != Section::kAddendum) {
      take_diagnosis(is_diagnostic(section) ? Directness::kStated : Directness::kIncidental);
    }
    return std::move(found_);
  }

 private:
  void add(std::optional<Mention> mention, Directness directness) {
    if (!mention) return;
    const bool vague = mention->code == codes::kSite && is_vague_site(tokens_, *mention);
    found_.push_back({std::move(*mention), directness, vague});
  }

  void add_primary(std::optional<Mention> site, Directness directness) {
    // "A metastasis from the ovarian primary is excluded".
    static const RE2 ruled_out(
        R"((?i)^(?: \w+){0,3} (?:is|was|has been|seems|appears) (?:\w+ )?(?:excluded|unlikely|less likely|ruled out|not favou?red))");
    if (!site || site->reading.value == "C80.9") return;
    if (RE2::PartialMatch(tokens_.text.substr(tokens_[site->span.last - 1].end), ruled_out)) return;
    site->code = codes::kPrimarySite;
    add(std::move(site), directness);
  }

  // Up to the end of the sentence, or the next question.
  Span phrase_from(std::size_t first) const {
    std::size_t last = first;
    while (last < zone_.span.last && last - first < kLongestAnswer && !tokens_[last].in({kStop, kColon}) &&
           !(tokens_[last].is(kField) && tokens_[last + 1].is(kColon))) {
      ++last;
    }
    return {first, last};
  }

  void take_field(std::size_t i) {
    std::size_t colon = i + 1;
    if (tokens_[colon].is(kOpen)) {
      colon = tokens_.skip(colon + 1, {kHeading, kWord, kLetter, kAnd, kComma, kClose});
    }
    const bool opens_line = tokens_[i].after_break || tokens_[i - 1].in({kStop, kColon, kDash});
    const bool has_colon = tokens_[colon].in({kColon, kDash});
    // A word as common as "site" needs both signs of being a question.
    const bool is_question = tokens_[i].weak ? opens_line && has_colon : opens_line || has_colon;
    if (!is_question) return;
    const Span answer = phrase_from(tokens_.skip(colon, {kColon, kDash, kStop}, 2));
    const Directness directness = tokens_[i].weak ? Directness::kListed : Directness::kAnswered;
    const std::string_view code = tokens_[i].value;
    if (code == codes::kSite) add(site_in(tokens_, answer), directness);
    if (code == codes::kPrimarySite) add_primary(site_in(tokens_, answer), directness);
    if (code == codes::kHistology) add(histology_in(tokens_, answer), directness);
    if (code == codes::kGrade) add(grade_answer(tokens_, answer), directness);
    if (code == codes::kProcedure) {
      add(procedure_in(tokens_, answer), directness);
      add(site_in(tokens_, answer), Directness::kListed);
    }
  }

  // "Compatible with the patient's known colonic ..." ties this tumour to the earlier one.
  bool matches_known_cancer(std::size_t site) const {
    bool is_known = false;
    for (std::size_t i = site - 1; site - i <= kKnownCancerReach; --i) {
      if (tokens_[i].is(kInference)) return is_known && stance_on(tokens_, i) == Stance::kAffirmed;
      if (tokens_[i].in({kStop, kSemicolon, kNot, kHypothetical, kAnd})) break;
      is_known = is_known || tokens_[i].in({kPrior, kBehaviour});
    }
    return false;
  }

  // "Consistent with a metastasis from the known rectal cancer".
  void take_known_cancer(std::size_t i) {
    if (tokens_[i + 1].is(kHistology) && !tokens_[i + 2].in({kAnd, kHypothetical}) &&
        matches_known_cancer(i)) {
      add_primary(site_in(tokens_, {i, i + 1}), Directness::kStated);
    }
  }

  bool follows_metastasis(std::size_t from) const {
    if (tokens_[from - 2].is(kNumber) && tokens_.spelling(from - 1).size() == 2) return false;  // "9 cm from"
    for (std::size_t i = from - 1; from - i <= kKnownCancerReach && !tokens_[i].in({kStop, kColon}); --i) {
      if (tokens_[i].is(kBehaviour, "6") || tokens_[i].is(kWord, "spread")) return true;
    }
    return false;
  }

  // "Primary site in the colon", "metastatic from the rectum".
  bool take_origin_after(std::size_t i) {
    const std::size_t site = tokens_.skip(i + 1, {kIn, kLink, kColon, kPrior}, 2);
    const bool is_tied =
        tokens_[i].value.empty() ? site > i + 1 || tokens_[site + 1].is(kHistology) : follows_metastasis(i);
    if (!is_tied || !tokens_[site].is(kSite) || tokens_[site].after_break ||
        tokens_[site + 1].in({kAnd, kHypothetical}) || tokens_[i - 1].is(kSite)) {
      return false;
    }
    if (stance_before(tokens_, i) == Stance::kAffirmed) {
      add_primary(site_in(tokens_, {site, tokens_.skip(site, {kSite})}), Directness::kStated);
    }
    return true;
  }

  // "Consistent with a colorectal primary", "of endometrial origin".
  void take_origin(std::size_t i) {
    if (take_origin_after(i) || !tokens_[i].value.empty()) return;
    const std::size_t site = tokens_[i - 1].is(kHistology) ? i - 2 : i - 1;
    if (!tokens_[site].is(kSite) || tokens_[i].after_break || tokens_[i + 1].is(kTumour)) return;
    const bool one_of_several = tokens_[site - 1].in({kAnd, kComma}) && tokens_[site - 2].in({kSite, kWord});
    const bool ruled_on = tokens_[site - 1].is(kLink, "for") || tokens_[i + 1].is(kAnd);
    if (one_of_several || ruled_on) return;
    if (stance_on(tokens_, i) != Stance::kAffirmed && !matches_known_cancer(site)) return;
    for (std::size_t before = site; site - before < kLongestAnswer && !tokens_[before].is(kStop); --before) {
      if (tokens_[before].in({kHypothetical, kCondition, kNot})) return;
    }
    add_primary(site_in(tokens_, {site, site + 1}), Directness::kStated);
  }

  void take_header(Span header, Directness directness) {
    add(site_in(tokens_, header), directness);
    add(procedure_in(tokens_, header), directness);
  }

  // The last phrase before the token that names a procedure and a site, or else the last to start with a
  // site.
  std::optional<Span> header_before(std::size_t index) const {
    std::optional<Span> starts_with_site;
    std::optional<Span> complete;
    std::optional<std::size_t> wrapped_from;  // a header that wraps leaves its first organs on earlier lines
    Span phrase{zone_.span.first, zone_.span.first};
    for (std::size_t i = zone_.span.first; i <= index; ++i) {
      if (i < index && !tokens_[i].in({kStop, kColon})) continue;
      phrase.last = std::min(i, phrase.first + kLongestHeader);
      const auto site = site_in(tokens_, phrase);
      const bool is_complete = site && procedure_in(tokens_, phrase);
      const bool is_header =
          is_complete ||
          (site &&
           site->span.first <= tokens_.skip(phrase.first, {kReference, kLetter, kNumber, kDash}, 3) + 3);
      if (is_header && !wrapped_from) wrapped_from = phrase.first;
      if (is_complete) complete = Span{*wrapped_from, phrase.last};
      if (is_header) starts_with_site = phrase;
      if (tokens_[i].is(kColon) || (!is_header && phrase.last - phrase.first > 1)) wrapped_from.reset();
      phrase.first = i + 1;
    }
    return complete ? complete : starts_with_site;
  }

  // The site in "rectal adenocarcinoma" or "adenocarcinoma of the right colon".
  std::optional<Mention> attached_site(Span histology) const {
    for (std::size_t i = histology.first; i < histology.last; ++i) {
      const bool adjoins = tokens_[i].is(kHistology) && tokens_[i - 1].is(kSite) && !tokens_[i].after_break;
      if (adjoins) return site_in(tokens_, {i - 1, i});
    }
    const std::size_t link = tokens_.skip(histology.last, {kWord, kGrade, kComma}, 2);
    if (!tokens_[link].is(kLink, "of") && !tokens_[link].is(kIn)) return std::nullopt;
    const std::size_t first = tokens_.skip(link + 1, {kWord}, 2);
    // "Carcinoma in two lymph nodes" says where it has gone, so "in" counts only for the bowel and the
    // uterus.
    const bool is_home = tokens_[first].is(kSite) && (same_organ(tokens_[first].value, "C18.9") ||
                                                      same_organ(tokens_[first].value, "C54.1"));
    if (tokens_[link].is(kIn) && (!is_home || tokens_[histology.first].is(kBehaviour))) return std::nullopt;
    return site_in(tokens_, {first, tokens_.skip(first, {kSite})});
  }

  void take_diagnosis(Directness directness) {
    auto histology = histology_in(tokens_, zone_.span);
    if (histology && histology->reading.value.starts_with("8000")) histology.reset();
    if (!histology) {
      const auto header = directness == Directness::kStated
                              ? header_before(std::min(zone_.span.last, zone_.span.first + kLongestHeader))
                              : std::nullopt;
      if (header && (zone_.labelled || procedure_in(tokens_, *header))) {
        take_header(*header, Directness::kListed);
      }
      return;
    }
    const Span span = histology->span;
    auto attached = attached_site(span);
    const auto header = header_before(span.first);
    auto site = header ? site_in(tokens_, *header) : std::nullopt;
    // A cancer of one organ in a specimen of another has spread there.
    const bool elsewhere = attached && site && !names_organ(*header, attached->reading.value);
    const std::string_view code = histology->reading.value;
    if (code.ends_with("/6") || (elsewhere && code.ends_with("/3"))) {
      add_primary(std::move(attached), directness);
    } else if (!elsewhere) {
      add(std::move(attached), directness);
    }
    // Any sentence may start with an organ's name.
    const bool is_sure =
        header && (procedure_in(tokens_, *header) || zone_.labelled || header->first <= zone_.span.first + 3);
    if (is_sure || directness == Directness::kStated) {
      add(std::move(site), is_sure ? directness : Directness::kListed);
    }
    add(procedure_in(tokens_, header.value_or(sentence_around(span, 0))), directness);
    if (!header) {
      // "Adenocarcinoma, sigmoid colon".
      const std::size_t last = tokens_[span.last].in({kComma, kOpen})
                                   ? tokens_.skip(span.last, {kComma, kOpen, kGrade, kWord, kSite})
                                   : span.first;
      take_header({sentence_around(span, 0).first, last}, std::min(directness, Directness::kListed));
    }
    add(grade_in(tokens_, sentence_around(span, 1)), directness);
    add(std::move(histology), directness);
  }

  bool names_organ(Span header, std::string_view site) const {
    for (std::size_t i = header.first; i < header.last; ++i) {
      if (tokens_[i].is(kSite) && same_organ(tokens_[i].value, site)) return true;
    }
    return false;
  }

  // With as many more sentences after it.
  Span sentence_around(Span span, int more) const {
    const Span limit{std::max(zone_.span.first, span.first - std::min(span.first, kLongestAnswer)),
                     std::min(zone_.span.last, span.last + kLongestAnswer)};
    while (span.first > limit.first && !tokens_[span.first - 1].is(kStop)) --span.first;
    while (span.last < limit.last && (!tokens_[span.last].is(kStop) || more-- > 0)) ++span.last;
    return span;
  }

  const Tokens& tokens_;
  const Zone& zone_;
  std::vector<Described> found_;
};

}  // namespace

std::vector<Described> describe(const Tokens& tokens, const Zone& zone) {
  return Describer(tokens, zone).run();
}

}  // namespace reflexd::text
