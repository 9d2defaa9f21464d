#include "engine/case/terminology/questions.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <vector>

#include <re2/re2.h>

#include "engine/base/formats/tsv.hpp"
#include "engine/base/strings.hpp"
#include "engine/case/finding.hpp"
#include "engine/case/terminology/phrase_index.hpp"
#include "engine/case/terminology/terminology.hpp"

namespace reflexd::terminology {
namespace {

constexpr std::size_t kLongestName = 200;

// LOINC codes have a hyphen or letters and SNOMED's have neither, so one table holds both.
template <typename Meaning>
class StandardCodes {
 public:
  void add(const TsvRow& row, Meaning meaning) {
    entries_.emplace(row[1], std::pair(code_system(row[0]), std::move(meaning)));
  }
  const Meaning* find(CodeSystem system, std::string_view code) const {
    const auto found = entries_.find(code);
    return found != entries_.end() && found->second.first == system ? &found->second.second : nullptr;
  }

 private:
  std::unordered_map<std::string_view, std::pair<CodeSystem, Meaning>> entries_;
};

enum class Qualifier { kNone, kImmunostain, kPercent, kIntensity, kForeign, kBlood, kControl };
constexpr auto names_of(Qualifier /*tag*/) {
  return names("none", "immunostain", "percent", "intensity", "foreign", "blood", "control");
}

struct PlainNames {
  std::vector<Question> questions;
  PhraseIndex names;
  PhraseIndex qualifiers;

  void add(std::string_view name, Question question) {
    names.add(name, questions.size());
    questions.push_back(std::move(question));
  }
};

PlainNames load_plain_names() {
  PlainNames plain;
  for (const FindingType& type : finding_types()) {
    // By itself the word does not say which genes were tested.
    if (type.code == codes::kGermline) continue;
    // Any department reports a site, a procedure or a grade; only pathology reports a tumour's.
    const bool is_common =
        is_one_of(type.code, {codes::kSite, codes::kPrimarySite, codes::kProcedure, codes::kGrade,
                              codes::kMucin, codes::kRin, codes::kRnaConcentration});
    const auto add = [&](std::string_view name, bool weak) {
      const bool names_tumour = name.find("tumo") != std::string_view::npos || name.starts_with("histolog");
      plain.add(name, {std::string(type.code), weak ? Aspect::kLoose : Aspect::kWhole,
                       weak || (is_common && !names_tumour)});
    };
    for (const auto& [name, weak] : type.names) add(name, weak);
    add(type.label, false);
    add(type.code, false);
  }
  for (const Stain& stain : stains()) {
    plain.add(stain.name, {stain.code, Aspect::kWhole, stain.shared_name});
    for (const auto& [name, weak] : stain.synonyms) {
      plain.add(name, {stain.code, Aspect::kWhole, stain.shared_name || weak});
    }
  }
  for (const TsvRow& row : shipped_tsv("case/terminology/terms/qualifiers.tsv", {"effect", "words"})) {
    const auto effect = static_cast<std::size_t>(from_name<Qualifier>(row[0]).value());
    for (const std::string_view word : split(row[1], ';')) plain.qualifiers.add(word, effect);
  }
  return plain;
}

// A name taken apart into the one finding that it names and the qualifiers around that.
struct ParsedName {
  const Question* question = nullptr;
  std::array<bool, names_of(Qualifier{}).size()> qualifiers{};

  bool has(Qualifier qualifier) const { return qualifiers.at(static_cast<std::size_t>(qualifier)); }
};

std::optional<ParsedName> parse_name(std::string_view name) {
  static const PlainNames plain = load_plain_names();
  ParsedName parsed;
  parsed.qualifiers[static_cast<std::size_t>(Qualifier::kPercent)] = name.find('%') != std::string_view::npos;
  int depth = 0;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t end = word_end(name, at);
    if (end == at) {
      if (name[at] == '(' || name[at] == '[') ++depth;
      if (name[at] == ')' || name[at] == ']') --depth;
      ++at;
    } else if (const auto named = depth > 0 ? std::nullopt : plain.names.longest_at(name, at)) {
      const Question& question = plain.questions[named->value];
      if (parsed.question && parsed.question->code != question.code) return std::nullopt;
      parsed.question = &question;
      at = named->end;
    } else if (const auto qualifier = plain.qualifiers.longest_at(name, at)) {
      parsed.qualifiers.at(qualifier->value) = true;
      at = qualifier->end;
    } else if (depth > 0) {
      at = end;  // brackets hold clones and references to notes
    } else {
      return std::nullopt;
    }
  }
  return parsed.question ? std::optional(parsed) : std::nullopt;
}

}  // namespace

CodeSystem code_system(std::string_view name) {
  const auto is = [name](std::initializer_list<std::string_view> spellings) {
    return std::ranges::any_of(spellings,
                               [name](auto spelling) { return equals_ignoring_case(name, spelling); });
  };
  if (is({"99RFX", "urn:reflexd:finding"})) return CodeSystem::kOwn;
  if (is({"SCT", "http://snomed.info/sct", "SNM3", "SNM", "SNOMED", "SNOMEDCT", "SNOMED CT", "SNOMED-CT",
          "2.16.840.1.113883.6.96", "urn:oid:2.16.840.1.113883.6.96"})) {
    return CodeSystem::kSnomed;
  }
  if (is({"LN", "http://loinc.org", "LOINC", "2.16.840.1.113883.6.1", "urn:oid:2.16.840.1.113883.6.1"})) {
    return CodeSystem::kLoinc;
  }
  if (is({"CAPECC", "CAPECP", "CAP eCC", "CAP eCP"})) return CodeSystem::kCap;
  if (is({"I10", "I10C", "2.16.840.1.113883.6.43.1", "urn:oid:2.16.840.1.113883.6.43.1"}) ||
      to_lower(name).find("icd") != std::string::npos) {
    return CodeSystem::kIcd;
  }
  return CodeSystem::kLocal;
}

const Question* standard_question(CodeSystem system, std::string_view code) {
  static const auto questions = [] {
    StandardCodes<Question> loaded;
    for (const TsvRow& row :
         shipped_tsv("case/terminology/terms/questions.tsv", {"system", "code", "meaning", "aspect"})) {
      loaded.add(row, {std::string(row[2]), from_name<Aspect>(row[3]).value()});
    }
    return loaded;
  }();
  return questions.find(system, code);
}

std::optional<Question> named_question(std::string_view name) {
  static const RE2 panel(
      R"((?i)(?:mismatch repair|MMR)(?: proteins?)?(?: by)?(?: IHC)?(?: with|[-,:]| -)? ((?:MLH|MSH|PMS)-?\d))");
  static const RE2 beside_result(R"((?i)\bclone$|^MSI score$)");
  if (name.size() > kLongestName) return std::nullopt;
  auto parsed = parse_name(name);
  // "Mismatch repair by IHC with MLH1"
  if (std::string protein; !parsed && RE2::FullMatch(name, panel, &protein)) {
    parsed = parse_name(protein);
  }
  if (parsed && RE2::PartialMatch(name, beside_result)) return std::nullopt;
  if (!parsed) return std::nullopt;
  Question question = *parsed->question;
  if (parsed->has(Qualifier::kImmunostain)) {
    question.shared_name = false;
    if (question.code == codes::kBraf) question = {"IHC-BRAFV600E"};
    if (question.code == codes::kMsi) question = {std::string(codes::kMismatchRepairUnclear)};
  }
  const bool is_stain = question.code.starts_with(codes::kStainPrefix);
  if (!is_stain && !is_screening_result(question.code)) return question;
  if (parsed->has(Qualifier::kControl) || (is_stain && parsed->has(Qualifier::kForeign))) return std::nullopt;
  if (parsed->has(Qualifier::kBlood)) {
    if (question.code != codes::kMethylation && question.code != codes::kBraf) return std::nullopt;
    question.aspect = Aspect::kBlood;
  }
  if (!is_stain) return question;
  if (parsed->has(Qualifier::kPercent)) question.aspect = Aspect::kPercent;
  if (parsed->has(Qualifier::kIntensity)) question.aspect = Aspect::kIntensity;
  return question;
}

std::string_view standard_answer(CodeSystem system, std::string_view code) {
  static const auto answers = [] {
    StandardCodes<std::string_view> loaded;
    for (const TsvRow& row : shipped_tsv("case/terminology/terms/answers.tsv", {"system", "code", "words"})) {
      loaded.add(row, row[2]);
    }
    return loaded;
  }();
  const std::string_view* words = answers.find(system, code);
  return words ? *words : std::string_view();
}

std::string_view snomed_topography(std::string_view system, std::string_view code) {
  static const auto rows = shipped_tsv("case/terminology/terms/topography.tsv", {"edition", "code", "site"});
  if (!code.starts_with('T')) return {};
  code.remove_prefix(code.starts_with("T-") ? 2 : 1);
  const std::string name = to_upper(system);
  std::string_view edition;
  if (is_one_of(name, {"SNM", "SNM2", "SNOMED2", "SNOMED II"})) edition = "2";
  if (is_one_of(name, {"SNM3", "SNOMED3", "SRT", "HTTP://SNOMED.INFO/SRT"})) edition = "3";
  const auto row =
      std::ranges::find_if(rows, [&](const TsvRow& r) { return r[0] == edition && r[1] == code; });
  return row == rows.end() ? std::string_view() : (*row)[2];
}

}  // namespace reflexd::terminology
