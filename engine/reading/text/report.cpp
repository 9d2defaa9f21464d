#include "engine/reading/text/report.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "engine/base/strings.hpp"
#include "engine/case/terminology/terminology.hpp"
#include "engine/models/icdo.hpp"
#include "engine/reading/text/findings/candidates.hpp"
#include "engine/reading/text/findings/description.hpp"
#include "engine/reading/text/findings/features.hpp"
#include "engine/reading/text/findings/origin.hpp"
#include "engine/reading/text/findings/results.hpp"
#include "engine/reading/text/findings/tumour.hpp"
#include "engine/reading/text/grammar/phrases.hpp"
#include "engine/reading/text/layout/layout.hpp"
#include "engine/reading/text/layout/standard_text.hpp"
#include "engine/reading/text/passage.hpp"
#include "engine/reading/text/roles/statements.hpp"
#include "engine/reading/text/scope/preliminary.hpp"
#include "engine/reading/text/scope/quotation.hpp"
#include "engine/reading/text/scope/sentences.hpp"
#include "engine/reading/text/scope/zones.hpp"
#include "engine/reading/text/screen/molecular.hpp"
#include "engine/reading/text/screen/referral.hpp"
#include "engine/reading/text/words/tokeniser.hpp"

namespace reflexd::text {
namespace {

constexpr std::size_t kLongestDoubtQuote = 160;

// The best for each part and code.
using Descriptions = std::map<std::pair<std::string, std::string_view>, const Candidate*>;

class ReportReader {
 public:
  ReportReader(std::span<const Passage> passages, std::string_view accession) : passages_(passages) {
    parsed_.reserve(passages.size());
    result_.texts.reserve(passages.size());
    std::vector<std::vector<Statement>> all_statements;
    for (const Passage& passage : passages) {
      result_.texts.push_back(lay_out(without_standard_text(passage.text, passage.standard_texts)));
      all_statements.push_back(statements_in(result_.texts.back(), passage.section));
    }
    reads_referral_ = adopt_referred_loss(all_statements);
    std::string highest_label;
    for (const Passage& passage : passages) {
      std::vector<Statement>& statements = all_statements[parsed_.size()];
      Tokens tokens = tokenise(result_.texts[parsed_.size()], statements);
      std::vector<Zone> zones = find_zones(tokens, passage.section, highest_label);
      std::vector<Span> quotations = find_quotations(tokens, accession);
      PreliminaryText preliminary = find_preliminary(tokens);
      if (passage.section != Section::kHistory) lineages_.add_those_in(tokens);
      is_preliminary_ = is_preliminary_ || preliminary.covers_report;
      parsed_.push_back({std::move(statements), std::move(tokens), std::move(zones), std::move(quotations),
                         std::move(preliminary.spans)});
    }
  }

  ReportReading run() && {
    survey();
    add_descriptions();
    for (std::size_t passage = 0; passage < parsed_.size(); ++passage) add_results(passage);
    const bool uses_labels =
        std::ranges::any_of(passages_, [&](const Passage& p) { return follows_labels(p.part); });
    if (uses_labels) result_.parts.assign(labels_.begin(), labels_.end());
    return std::move(result_);
  }

 private:
  // Finds the labels, the descriptions, and the parts that hold a cancer.
  void survey() {
    for (std::size_t passage = 0; passage < parsed_.size(); ++passage) {
      for (Zone& zone : parsed_[passage].zones) {
        if (zone.labelled && zone.section != Section::kHistory) labels_.insert(zone.part);
        has_diagnosis_ |= zone.section == Section::kDiagnosis;
        has_plain_diagnosis_ |= zone.section == Section::kDiagnosis &&
                                (zone.span.first > 0 || parsed_[passage].zones.size() == 1);
        for (Described& described : describe(parsed_[passage].tokens, zone)) {
          const bool preliminary = is_preliminary(passage, described.mention.span);
          candidates_.push_back({std::move(described), passage, &zone, preliminary});
        }
      }
    }
    if (std::ranges::count(candidates_, codes::kHistology, &Candidate::code) == 0) adopt_referred_diagnosis();
    place_by_organ();
    find_cancers();
  }

  // A laboratory that only does the molecular test gives the cancer as its reason for referral.
  void adopt_referred_diagnosis() {
    for (std::size_t passage = 0; passage < parsed_.size(); ++passage) {
      ParsedPassage& text = parsed_[passage];
      for (Zone& zone : text.zones) {
        if (zone.section != Section::kHistory ||
            !to_lower(text.tokens.spelling(zone.span.first)).starts_with("reason for") ||
            read_molecular(text.statements).empty()) {
          continue;
        }
        for (Described& described :
             describe(text.tokens, {.span = zone.span, .section = Section::kDiagnosis})) {
          candidates_.push_back({std::move(described), passage, &zone});
        }
      }
    }
  }

  // A synoptic report seldom repeats its part's label, but its organ may be that of only one specimen.
  void place_by_organ() {
    std::map<std::string_view, std::set<std::string>> labels_by_organ;
    for (const Candidate& candidate : candidates_) {
      if (candidate.code() == codes::kSite && candidate.zone->labelled) {
        labels_by_organ[organ_of(candidate.value())].insert(candidate.zone->part);
      }
    }
    for (const Candidate& candidate : candidates_) {
      if (candidate.code() != codes::kSite || !candidate.zone->part.empty() ||
          candidate.zone->section == Section::kSpecimenList) {
        continue;
      }
      const auto labels = labels_by_organ.find(organ_of(candidate.value()));
      if (labels != labels_by_organ.end() && labels->second.size() == 1) {
        candidate.zone->part = *labels->second.begin();
      }
    }
  }

  // Metastases count only where the report has no primary.
  void find_cancers() {
    int gravest = gravity("/6");
    for (const Candidate& candidate : candidates_) {
      if (candidate.code() != codes::kHistology || candidate.described.directness < Directness::kStated) {
        continue;
      }
      has_stated_histology_ = true;
      const std::string& label = candidate.zone->part;
      described_.insert(label);
      if (gravity(candidate.value()) < gravity("/6") || !labels_.contains(label)) continue;
      involved_.insert(label);
      if (gravity(candidate.value()) < gravest) continue;
      if (std::exchange(gravest, gravity(candidate.value())) < gravity(candidate.value())) cancers_.clear();
      if (cancers_.empty()) principal_ = label;
      cancers_.insert(label);
    }
  }

  // The text's labels count unless the sender's specimen is named in another way.
  bool follows_labels(std::string_view sent_part) const {
    return sent_part.empty() || labels_.contains(sent_part);
  }

  std::string part_of(std::size_t passage, const Zone& zone) const {
    const std::string_view sent = passages_[passage].part;
    if (!follows_labels(sent)) return std::string(sent);
    if (labels_.contains(zone.part) || (labels_.empty() && !zone.part.empty())) return zone.part;
    if (sent.empty() && labels_.size() == 1) return *labels_.begin();
    if (sent.empty()) return involved_.size() == 1 ? principal_ : "";
    // The whole report came under one specimen, so words about "the tumour" cannot mean a part without one.
    const bool misplaced = !cancers_.empty() && !cancers_.contains(sent);
    if (!misplaced) return std::string(sent);
    return cancers_.size() == 1 ? principal_ : "";
  }

  // Screening that trails the list of parts is the cancer's, and not that of a margin which happens to be
  // last.
  const Zone& screened_zone(const Zone& zone, std::size_t token) const {
    static const Zone unlabelled;
    const bool is_last = zone.labelled && cancers_.size() == 1 && zone.part == *labels_.rbegin() &&
                         !involved_.contains(zone.part);
    return is_last && (token > zone.first_paragraph_end || !described_.contains(zone.part)) ? unlabelled
                                                                                            : zone;
  }

  void add_descriptions() {
    Descriptions best;
    for (const Candidate& candidate : candidates_) {
      const std::string& label = candidate.zone->part;
      const bool pooled = !follows_labels(passages_[candidate.passage].part);
      if (pooled && !principal_.empty() && labels_.contains(label) && label != principal_) continue;
      const Directness directness = candidate.described.directness;
      if (directness == Directness::kIncidental && !needs_incidental(candidate)) continue;
      std::string part = part_of(candidate.passage, *candidate.zone);
      if (part.empty() && labels_.size() > 1 && directness < Directness::kStated) continue;
      const Candidate*& held = best[{std::move(part), candidate.code()}];
      if (held && is_second_tumour(candidate, *held)) {
        add(candidate.passage, *candidate.zone,
            {codes::kMultipleTumours, {.value = "present"}, candidate.described.mention.span});
      }
      if (!held || supersedes(candidate, *held)) held = &candidate;
    }
    for (const auto& [key, candidate] : best) {
      add(candidate->passage, *candidate->zone, candidate->described.mention);
    }
    place_carcinomas(best);
  }

  // The first carcinoma that the text affirms. A history's counts only where nothing else names a histology.
  std::optional<Candidate> first_carcinoma() {
    for (const bool in_history : {false, true}) {
      for (std::size_t passage = 0; passage < parsed_.size(); ++passage) {
        for (Zone& zone : parsed_[passage].zones) {
          const auto named = (zone.section == Section::kHistory) == in_history
                                 ? carcinoma_in(parsed_[passage].tokens, zone.span)
                                 : std::nullopt;
          if (named) return Candidate{{*named}, passage, &zone};
        }
      }
      if (has_plain_diagnosis_ || std::ranges::count(candidates_, codes::kHistology, &Candidate::code) > 0) {
        break;
      }
    }
    return std::nullopt;
  }

  void note_carcinoma_beside_organ() {
    for (std::size_t passage = 0; passage < parsed_.size(); ++passage) {
      const Tokens& tokens = parsed_[passage].tokens;
      for (const Zone& zone : parsed_[passage].zones) {
        const auto named = zone.section == Section::kHistory
                               ? std::nullopt
                               : carcinoma_beside_screened_organ(tokens, zone.span);
        if (!named) continue;
        result_.possible_cancer = {passage, "",
                                   abbreviate(quote_of(tokens, named->span).text, kLongestDoubtQuote)};
        result_.is_cancer_beside_organ = true;
        return;
      }
    }
  }

  void place_carcinomas(const Descriptions& best) {
    const std::optional<Candidate> first = first_carcinoma();
    if (!first) return;
    OrganSurvey organs;
    for (std::size_t passage = 0; passage < parsed_.size(); ++passage) {
      organs.add(parsed_[passage].tokens, {0, parsed_[passage].tokens.size()}, passage);
    }
    if (organs.names_screened_organ()) {
      const Quote words = quote_of(parsed_[first->passage].tokens, first->described.mention.span);
      result_.possible_cancer = {first->passage, "", abbreviate(words.text, kLongestDoubtQuote)};
    }
    note_carcinoma_beside_organ();
    infer_origins(best, organs);
  }

  // Gives a carcinoma the site that the rest of the report implies, or the primary from which it has spread.
  void infer_origins(const Descriptions& best, const OrganSurvey& organs) {
    const auto stated = [&](const std::string& part, std::string_view code) {
      const auto found = best.find({part, code});
      return found == best.end() ? nullptr : found->second;
    };
    std::vector<std::pair<const Candidate*, const Candidate*>> carcinomas;  // each with its site, or null
    const Candidate* other_primary = nullptr;
    for (const auto& [key, histology] : best) {
      if (key.second != codes::kHistology || icdo::is_carcinoma(histology->value()) != Truth::kYes) continue;
      const Candidate* site = stated(key.first, codes::kSite);
      const Candidate* primary = stated(key.first, codes::kPrimarySite);
      if (!primary) carcinomas.emplace_back(histology, site);
      const Candidate* origin =
          primary || icdo::is_metastatic(histology->value()) == Truth::kYes ? primary : site;
      if (origin && may_spread_to_screened_organs(origin->value()) &&
          (!other_primary || origin->value() == "C56.9")) {
        other_primary = origin;
      }
    }
    for (const auto& [histology, site] : carcinomas) {
      const Mention& mention = histology->described.mention;
      if (!site && carcinomas.size() == 1) {
        const auto home = organs.only_home_of(histology->value());
        if (home) {
          add(histology->passage, *histology->zone,
              {codes::kSite, home->mention.reading,
               home->passage == histology->passage ? home->mention.span : mention.span});
        }
      } else if (site && other_primary && is_screened_organ(site->value()) &&
                 seems_spread(parsed_[histology->passage].tokens, mention, site->value())) {
        add(histology->passage, *histology->zone,
            {codes::kPrimarySite, other_primary->described.mention.reading, mention.span});
      }
    }
  }

  // Prose stands in for a diagnosis that is missing, and a comment only where there is no such section at
  // all.
  bool needs_incidental(const Candidate& candidate) const {
    if (candidate.code() == codes::kGrade) return true;
    return candidate.zone->section == Section::kMicroscopic
               ? !has_stated_histology_ || candidate.code() == codes::kSite
               : !has_diagnosis_;
  }

  void add_results(std::size_t passage) {
    const Tokens& tokens = parsed_[passage].tokens;
    const std::vector<Zone>& zones = parsed_[passage].zones;
    for (Mention& mention : results_in(parsed_[passage], lineages_)) {
      const Zone& zone = zone_at(zones, mention.span.last - 1);
      const bool is_referred = reads_referral_ && terminology::is_mismatch_repair_stain(mention.code);
      if (zone.section == Section::kHistory && !is_referred) continue;
      const Zone& owner =
          terminology::is_screening_result(mention.code) ? screened_zone(zone, mention.span.first) : zone;
      add(passage, owner, std::move(mention));
    }
    for (const Statement& statement : parsed_[passage].statements) {
      const Span span = span_of_words(tokens, statement.text);
      result_.statements.push_back(
          {passage, part_of(passage, screened_zone(zone_at(zones, span.last - 1), span.first)), statement});
    }
    for (const Zone& zone : zones) {
      const bool is_microscopy = is_diagnostic(zone.section) || zone.section == Section::kMicroscopic ||
                                 zone.section == Section::kComment || zone.section == Section::kAddendum;
      if (!is_microscopy) continue;
      for (Mention& mention : read_features(tokens, zone.span)) add(passage, zone, std::move(mention));
    }
  }

  // An addendum comes after the report that called itself preliminary, and speaks for itself.
  bool is_preliminary(std::size_t passage, Span span) const {
    return overlaps(parsed_[passage].preliminary, span) ||
           (is_preliminary_ && passages_[passage].section != Section::kAddendum);
  }

  // Reports repeat themselves, so each value is kept once a passage: the first, unless a later one is final
  // or has a score.
  void add(std::size_t passage, const Zone& zone, Mention mention) {
    const Tokens& tokens = parsed_[passage].tokens;
    std::string part = part_of(passage, zone);
    const bool is_doubt = mention.code.empty();
    const std::string& said = is_doubt ? mention.reading.display : mention.reading.value;
    const auto [entry, is_new] =
        seen_.try_emplace({passage, part, mention.code, said}, result_.findings.size());
    if (is_doubt) {
      if (!is_new) return;
      const std::string words = abbreviate(quote_of(tokens, mention.span).text, kLongestDoubtQuote);
      result_.doubts.push_back({passage, std::move(part), fmt::format("{}: \"{}\"", said, words)});
      return;
    }
    const bool preliminary = is_preliminary(passage, mention.span);
    if (!is_new) {
      const TextFinding& held = result_.findings[entry->second];
      if (std::pair(!preliminary, mention.reading.score.has_value()) <=
          std::pair(!held.preliminary, held.reading.score.has_value())) {
        return;
      }
    }
    if (is_new) result_.findings.emplace_back();
    const bool is_inferred =
        labels_.size() > 1 && !part.empty() && part != zone.part && part != passages_[passage].part;
    if (is_inferred && !std::exchange(has_inferred_part_, true)) {
      result_.doubts.push_back(
          {passage, part,
           fmt::format("Text that names no part was read as part {}'s, because that is where the cancer is.",
                       part)});
    }
    std::string block = part == zone.part ? zone.block : "";
    result_.findings[entry->second] = {passage,
                                       std::move(part),
                                       std::move(block),
                                       mention.code,
                                       std::move(mention.reading),
                                       quote_of(tokens, mention.span),
                                       preliminary,
                                       tokens.text.data() + tokens[mention.span.last - 1].begin};
  }

  std::span<const Passage> passages_;
  std::vector<ParsedPassage> parsed_;
  TumourLineages lineages_;
  std::vector<Candidate> candidates_;
  std::set<std::string, std::less<>> labels_;
  std::set<std::string, std::less<>> described_;  // the labels that have a histology
  std::set<std::string, std::less<>> involved_;   // the labels whose diagnosis is a cancer
  std::set<std::string, std::less<>> cancers_;    // those of them with a primary, if any has one
  std::string principal_;                         // the first of them
  bool is_preliminary_ = false;
  bool reads_referral_ = false;
  bool has_diagnosis_ = false;
  bool has_plain_diagnosis_ = false;  // not just the start of a passage, which a history may have swallowed
  bool has_inferred_part_ = false;
  bool has_stated_histology_ = false;
  std::map<std::tuple<std::size_t, std::string, std::string_view, std::string>, std::size_t> seen_;
  ReportReading result_;
};

}  // namespace

ReportReading read_report(std::span<const Passage> passages, std::string_view accession) {
  return ReportReader(passages, accession).run();
}

}  // namespace reflexd::text
