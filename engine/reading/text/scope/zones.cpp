#include "engine/reading/text/scope/zones.hpp"

#include <algorithm>
#include <optional>

#include <re2/re2.h>

#include "engine/base/strings.hpp"
#include "engine/reading/text/grammar/phrases.hpp"
#include "engine/reading/text/words/senses.hpp"

namespace reflexd::text {
namespace {

using enum Kind;

constexpr std::size_t kHeaderReach = 18;

bool starts_line(const Tokens& tokens, std::size_t i) {
  return tokens[i].after_break || tokens[i - 1].in({kStop, kColon});
}

bool is_heading(const Tokens& tokens, std::size_t i) {
  const std::string_view words = tokens.spelling(i);
  const bool capitals = std::ranges::none_of(words, is_lower);
  // "Microscopic exam/diagnosis:" and "Microscopy and conclusion:" head the diagnosis.
  for (std::size_t back = 1; back <= 3 && tokens[i].value == "diagnosis" && tokens[i + 1].is(kColon);
       ++back) {
    if (tokens[i - back].is(kHeading, "microscopic") && starts_line(tokens, i - back)) return true;
  }
  // "Clinical history/diagnosis:" is one heading, and the first word's.
  if (tokens[i - 1].is(kAnd) && tokens[i - 2].is(kHeading)) return false;
  const bool has_colon = tokens[tokens[i + 1].is(kAnd) ? i + 3 : i + 1].is(kColon);
  if (tokens[i - 1].is(kOpen) && tokens[i + 1].is(kClose) && starts_line(tokens, i - 1) &&
      tokens.spelling(i - 1) == "[") {
    return true;
  }
  if (!starts_line(tokens, i)) {
    if (tokens[i].value == "synoptic") {
      return tokens[i + 1].in({kStop, kColon}) &&
             !tokens[i - 1].in({kIn, kLink});  // "Colon cancer checklist"
    }
    const bool is_qualified = is_one_of(tokens[i].value, {"diagnosis", "history"}) &&
                              starts_line(tokens, i - 1);  // "Amended diagnosis:"
    return has_colon &&
           (is_qualified || (is_upper(words[0]) && !tokens[i - 1].in({kWord, kLink}) &&
                             (tokens[i].value != "specimen-list" || !tokens[i - 1].in({kSite, kProcedure}))));
  }
  if (has_colon) return true;
  const bool ends_line = tokens[i + 1].is(kStop) || tokens[i + 1].after_break;
  // "(SEE. COMMENT)" is a mention.
  return is_upper(words[0]) && !tokens[i + 1].is(kClose) &&
         (ends_line || (capitals && tokens[i].value == "diagnosis"));
}

// Whether a site, and a procedure, follow closely, as they do in a part's header.
struct Header {
  bool site = false;
  bool procedure = false;
};

Header header_after(const Tokens& tokens, std::size_t label) {
  Header header;
  std::size_t first = tokens.skip(label + 1, {kStop, kClose, kColon, kDash}, 3);
  if (tokens[first].is(kWord) && tokens[first + 1].is(kColon)) first += 2;  // a code for the kind of specimen
  for (std::size_t i = first; i < first + kHeaderReach && !tokens[i].in({kColon, kHistology}); ++i) {
    // A header may wrap, but not into the next label.
    if (tokens[i].is(kStop) && (!header.site || tokens[i + 1].in({kLetter, kNumber, kDash}))) break;
    header.site = header.site || (tokens[i].is(kSite) && i < first + 5);
    header.procedure = header.procedure || !procedure_of(tokens, i).empty();
  }
  return header;
}

// The part and block in "part B", "block B2" and "slide 2C".
Zone mentioned_at(const Tokens& tokens, std::size_t i) {
  if (!tokens[i].in({kLetter, kWord, kNumber})) return {};
  const std::string name(tokens.spelling(i));
  if (name.size() > 3 || !std::all_of(name.begin() + 1, name.end(), is_digit)) return {};
  if (is_upper(name[0])) return {.part = name.substr(0, 1), .block = name.size() > 1 ? name : ""};
  if (!tokens[i].is(kNumber)) return {};
  if (tokens[i + 1].is(kLetter) && tokens.touches_previous(i + 1)) {
    return {.part = name, .block = name + std::string(tokens.spelling(i + 1))};
  }
  // "Block 3" may be the third block of the only part.
  return {.part = tokens[i - 1].is(kReference, "part") ? name : ""};
}

bool is_successor(const std::string& part, const std::string& previous) {
  if (previous.empty()) return part == "A" || part == "1";
  const auto number = parse_integer(previous);
  return number ? parse_integer(part) == *number + 1 : part[0] == previous[0] + 1;
}

class ZoneFinder {
 public:
  ZoneFinder(const Tokens& tokens, Section section, std::string& highest_label)
      : tokens_(tokens), highest_(highest_label) {
    zones_.push_back({.section = section});
  }

  std::vector<Zone> run() && {
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      const Token& token = tokens_[i];
      if (token.is(kStop)) {
        sentence_ = i + 1;
        if (ends_paragraph(i) && i > zones_.back().span.first + 2) {
          zones_.back().first_paragraph_end = std::min(zones_.back().first_paragraph_end, i);
        }
        if (ends_preamble(i)) open(i + 1, {.section = Section::kReport});
      } else if (token.is(kHeading) && is_heading(tokens_, i)) {
        take_heading(i);
      } else if (token.is(kField) && !token.weak && tokens_[i + 1].is(kColon)) {
        take_field(i);
      } else if (token.in({kLetter, kNumber}) && opens_part(i)) {
        take_label(std::string(tokens_.spelling(i)), label_start(i));
      } else if (tokens_[i - 1].is(kReference) || tokens_[i - 1].is(kHeading, "specimen-list") ||
                 is_bare_block(i)) {
        take_mention(i);
      }
    }
    zones_.back().span.last = tokens_.size();
    return std::move(zones_);
  }

 private:
  void open(std::size_t first, Zone zone) {
    zone.span.first = zones_.back().span.last = std::max(first, zones_.back().span.first);
    zones_.push_back(std::move(zone));
  }

  bool ends_paragraph(std::size_t stop) const {
    if (stop + 1 >= tokens_.size()) return false;
    return tokens_.text.substr(tokens_[stop].end, tokens_[stop + 1].begin - tokens_[stop].end).find("\n\n") !=
           std::string_view::npos;
  }

  // The diagnosis may follow under a heading that reflexd does not know, or under none.
  bool ends_preamble(std::size_t stop) const {
    const Zone& zone = zones_.back();
    if (zone.section != Section::kHistory && zone.section != Section::kSpecimenList) return false;
    const bool has_words = tokens_.skip(zone.span.first, {kHeading, kColon, kStop}) < stop;
    return has_words && ends_paragraph(stop) &&
           (zone.section == Section::kHistory || !tokens_[stop + 1].in({kLetter, kNumber, kReference}));
  }

  void take_heading(std::size_t i) {
    const Section section = from_name<Section>(tokens_[i].value).value();
    const bool under_label = zones_.back().labelled && i - zones_.back().span.first <= kHeaderReach;
    // "A. Colon, biopsy. Diagnosis: ..." stays with its part.
    if (section == Section::kDiagnosis && under_label && is_diagnostic(zones_.back().section)) return;
    open(i, {.section = section});
  }

  // Synoptic lines often follow a history or a gross description with no heading between.
  void take_field(std::size_t i) {
    const Zone& zone = zones_.back();
    const bool is_histology = tokens_[i].value == codes::kHistology;
    if (is_histology && !is_diagnostic(zone.section)) open(i, {.section = Section::kSynoptic});
  }

  bool is_announced(std::size_t i) const {
    const bool says_part = tokens_[i - 1].is(kReference, "part");
    return says_part || tokens_[i - 1].is(kHeading, "specimen-list");
  }

  std::size_t label_start(std::size_t i) const {
    return is_announced(i) || tokens_[i - 1].is(kOpen) ? i - 1 : i;
  }

  // "B.", "(B)", "2:" or "Part B" at the start of a line.
  bool opens_part(std::size_t i) const {
    const std::string_view name = tokens_.spelling(i);
    const bool punctuated = tokens_.text.substr(tokens_[i].end, 1).find_first_of(".):") == 0;
    return name.size() <= 2 && starts_line(tokens_, label_start(i)) && (punctuated || is_announced(i)) &&
           is_label(std::string(name), i);
  }

  // Numbers also head the items of a diagnosis, and letters those of a numbered part.
  bool is_label(const std::string& name, std::size_t i) const {
    const bool numbered = is_digit(name[0]);
    if (!label_.empty() && numbered != is_digit(label_[0])) return false;
    const Header header = header_after(tokens_, i);
    if (header.site && header.procedure) return true;
    if (tokens_[i - 1].is(kReference, "part")) return true;
    if (is_known(name)) {
      // Later sections repeat the labels, often without the specimens' names.
      const bool opens_section =
          tokens_.skip(zones_.back().span.first, {kHeading, kColon, kStop, kOpen}) == i;
      if (opens_section && highest_ != "1") return true;
      if (!label_.empty() && is_successor(name, label_)) return true;
    }
    const bool follows = !label_.empty() && is_successor(name, label_);
    if (numbered) return follows && (header.site || header.procedure);
    if (header.site || header.procedure) return is_known(name) || is_successor(name, highest_);
    return follows && !tokens_[i + 2].is(kLetter);
  }

  // "Immunostains on A3", "A3:" and "MLH1 (A3)". A clone, such as M1, can look the same, so the part must
  // have been labelled.
  bool is_bare_block(std::size_t i) const {
    const Zone mention = mentioned_at(tokens_, i);
    if (mention.block.empty() || !is_known(mention.part)) return false;
    const Token& after = tokens_[tokens_[i].is(kNumber) ? i + 2 : i + 1];
    if (tokens_[i - 2].is(kStain)) {
      if (is_block_cell(tokens_, i)) return true;
      if (tokens_[i - 1].is(kOpen)) return after.is(kClose) && mention.block.size() == 2;
    }
    const Token& before = tokens_[tokens_[i - 1].in({kOpen, kIn, kDash, kColon, kComma}) ? i - 2 : i - 1];
    return before.in({kImmuno, kStaining, kRepair, kAssay, kTest}) || before.is(kWord, "performed") ||
           before.is(kWord, "purpose") || (starts_line(tokens_, i) && after.is(kColon));
  }

  bool is_known(const std::string& name) const {
    return !highest_.empty() && is_digit(name[0]) == is_digit(highest_[0]) &&
           std::pair(name.size(), name) <= std::pair(highest_.size(), highest_);
  }

  void take_label(const std::string& name, std::size_t first) {
    Section section = zones_.back().section;
    // A comment between parts A and B is A's.
    if (!label_.empty() && is_successor(name, label_)) {
      const auto last_label = zones_.begin() + static_cast<std::ptrdiff_t>(label_zone_);
      // So is a gross description, where "Jar 2" and not just a bare label comes next.
      const bool is_announced_part = tokens_[first].is(kReference, "part");
      const auto is_aside = [&](const Zone& zone) {
        return zone.section == Section::kComment || zone.section == Section::kSynoptic ||
               zone.section == Section::kAddendum ||
               (zone.section == Section::kGross && is_announced_part && is_diagnostic(last_label->section));
      };
      if (std::all_of(last_label + 1, zones_.end(), is_aside)) {
        for (auto zone = last_label; zone != zones_.end(); ++zone) {
          if (zone->part.empty()) zone->part = label_;
        }
        section = last_label->section;
      }
    }
    label_ = name;
    if (!is_known(name)) highest_ = name;
    label_zone_ = zones_.size();
    open(first, {.section = section, .part = name, .labelled = true});
  }

  // "Similar to part A" is still about the part that it stands in.
  bool is_comparison(std::size_t i) const {
    static const RE2 compares(
        R"((?i)\b(similar|same|identical|distinct|differ\w*|(un)?related|separate|resembl\w+|compar\w+|(un)?like|see|cf)\b(\W+\w+){0,5}\W+$)");
    const std::size_t start = tokens_[sentence_].begin;
    return zones_.back().labelled && start <= tokens_[i].begin &&
           RE2::PartialMatch(tokens_.text.substr(start, tokens_[i].begin - start), compares);
  }

  // "Stains on block B2 show ..." covers its sentence and what follows.
  void take_mention(std::size_t i) {
    Zone zone = mentioned_at(tokens_, i);
    if (zone.part.empty() || is_comparison(i)) return;
    const std::size_t next = i + (tokens_.touches_previous(i + 1) && tokens_[i + 1].is(kLetter) ? 2 : 1);
    const Zone other = tokens_[next].in({kAnd, kComma, kDash}) ? mentioned_at(tokens_, next + 1) : Zone{};
    if (!other.part.empty()) zone.block.clear();
    if (!other.part.empty() && other.part != zone.part) zone.part.clear();
    zone.section = zones_.back().section;
    // A second mention in a sentence starts where it stands.
    const bool is_second = zones_.back().span.first >= sentence_ && !zones_.back().part.empty();
    open(is_second ? i : sentence_, std::move(zone));
  }

  const Tokens& tokens_;
  std::string& highest_;
  std::vector<Zone> zones_;
  std::size_t sentence_ = 0;  // its first token
  std::string label_;         // the last one
  std::size_t label_zone_ = 0;
};

}  // namespace

std::vector<Zone> find_zones(const Tokens& tokens, Section section, std::string& highest_label) {
  return ZoneFinder(tokens, section, highest_label).run();
}

}  // namespace reflexd::text
