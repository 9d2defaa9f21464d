#include "engine/reading/text/screen/molecular.hpp"

#include <algorithm>
#include <optional>

#include <re2/re2.h>

#include "engine/base/strings.hpp"
#include "engine/case/terminology/word_classes.hpp"
#include "engine/case/unclear.hpp"

namespace reflexd::text {
namespace {

using terminology::WordClasses;
using triage::Role;
using ClassedWords = std::vector<WordClasses::Word>;

// Sets of the classes in molecular.tsv.
constexpr std::string_view kMsiNames = "THLS";
constexpr std::string_view kBrafNames = "BVE";
constexpr std::string_view kMethylationNames = "Mmu";
constexpr std::string_view kSubjects = "THLSBVEMmuPOCc";
constexpr std::string_view kOutcomes = "HLShlsiYDNAXmuekFq%";
constexpr char kOtherVariant = 'w';

// Where a report gives a level and no threshold. Laboratories' own lie between 5% and 20%.
constexpr double kClearMethylation = 20;
constexpr double kUnstableShare = 0.3;
constexpr int kTitleSentences = 6;
constexpr std::size_t kAdjectiveReach = 4;  // in words
// A sentence with more than this of unknown words is no answer to a title.
constexpr int kMostOtherWords = 6;

enum class Assay { kNone, kMsi, kBraf, kMethylation };

// Words that give one outcome to one or more subjects.
struct Clause : Phrase {
  bool inferred = false;  // it follows "consistent with"

  bool leads() const { return find(kOutcomes) < find(kSubjects) && has(kSubjects); }

  // "Shows promoter methylation", but not "has gone for methylation" or "methylation is reported below".
  bool shows(std::string_view kinds) const {
    constexpr std::ptrdiff_t kMostWordsBetween = 2;
    const std::size_t verb = find("d");
    const std::size_t object = find(kinds, verb);
    return object < words.size() &&
           std::count_if(
               words.begin() + static_cast<std::ptrdiff_t>(verb),
               words.begin() + static_cast<std::ptrdiff_t>(object),
               [](const auto& word) { return word.kind == '_'; }) <= kMostWordsBetween;
  }

  // "BRAF is not" followed by some other word says nothing of the outcome.
  bool denies() const {
    if (has("Au") || !has("N")) return has("Au");
    return find("N") < find(kSubjects) || has("DYdXxmiHs") || find("_a", find("N")) == words.size();
  }
};

ClassedWords classed(std::string_view text) {
  static const WordClasses classes("reading/text/screen/molecular.tsv");
  static const RE2 variant(R"((?i)[A-Z]\d{3}[A-Z]|[A-Z]{3}\d{3}[A-Z]{3})");
  ClassedWords words = classes.scan(text);
  std::erase_if(words, [](const auto& word) { return word.kind == '.'; });
  for (std::size_t i = 0; i < words.size(); ++i) {
    WordClasses::Word& word = words[i];
    const bool is_set_aside =
        word.kind == 'V' && i > 0 && (words[i - 1].kind == 'o' || (i > 1 && words[i - 2].kind == 'o'));
    if (is_set_aside || (word.kind == WordClasses::kCode && RE2::FullMatch(word.text, variant))) {
      word.kind = kOtherVariant;
    }
    const bool is_answer = i > 0 && i + 1 == words.size() && words[i - 1].kind == ':';
    if (is_answer && is_one_of(word.text, {"Y", "N"})) word.kind = word.text[0];
    // A normal promoter is not methylated.
    const auto following = std::span(words).subspan(i).first(std::min(words.size() - i, kAdjectiveReach));
    if (equals_ignoring_case(word.text, "normal") &&
        (is_answer || std::ranges::count(following, 'M', &WordClasses::Word::kind) > 0)) {
      word.kind = 'A';
    }
  }
  return words;
}

// Whether a piece between commas is more of the clause before it.
bool continues(const Clause& before, const Clause& piece) {
  const bool only_compares =
      !piece.words.empty() && piece.words.back().text.empty() && !piece.has(kSubjects);  // with a threshold
  if (!before.has(kOutcomes) || only_compares) return true;
  // "No mutation in BRAF, or methylation", but not "..., methylation accounts for the loss".
  const bool says_more =
      piece.has("TBM") && std::ranges::count(piece.words, '_', &WordClasses::Word::kind) > 1;
  if (!piece.has(kOutcomes)) return (before.leads() && !says_more) || !piece.has("TBMPO");
  // "No mutation in KRAS or BRAF was detected".
  const bool only_completes = piece.has("D") && !piece.has("HLSYNAXmuekF");
  return before.leads() && before.has("N") && !before.has("D") && only_completes;
}

// Takes out "cut-off 10%" and "(reference: not detected)", and gives the percentage if there is one.
std::optional<double> take_threshold(Clause& piece) {
  const std::size_t at = piece.find("r");
  if (at == piece.words.size()) return std::nullopt;
  const std::size_t first = at > 0 && piece.words[at - 1].kind == '%' ? at - 1 : at;
  const std::size_t percent = piece.find("%", first);
  const auto threshold =
      percent < piece.words.size() ? std::optional(piece.words[percent].number) : std::nullopt;
  const bool is_under = piece.find("<") < first;
  const bool is_over = piece.find(">") < first;
  piece.words.resize(first);
  if (is_under || is_over) piece.words.push_back({is_under ? 'A' : 'D'});
  return threshold;
}

struct Clauses {
  std::vector<Clause> clauses;
  std::optional<double> threshold;
};

Clauses parse_clauses(const ClassedWords& words) {
  Clauses parsed;
  Clause piece;
  bool is_fresh = true;
  for (std::size_t i = 0; i <= words.size(); ++i) {
    const char kind = i < words.size() ? words[i].kind : ';';
    if (std::string_view(",()[];f").find(kind) == std::string_view::npos) {
      piece.words.push_back(words[i]);
      continue;
    }
    if (const auto threshold = take_threshold(piece)) parsed.threshold = threshold;
    if (!is_fresh && continues(parsed.clauses.back(), piece)) {
      parsed.clauses.back().append(piece);
    } else {
      parsed.clauses.push_back(piece);
    }
    is_fresh = kind == ';' || kind == 'f';
    piece = {{}, kind == 'f' || (piece.inferred && kind != ';')};
  }
  return parsed;
}

// "4 of 5 markers are unstable".
std::optional<std::string_view> status_by_count(const Clause& clause) {
  const ClassedWords& words = clause.words;
  for (std::size_t at = clause.find("9"); at + 2 < words.size(); at = clause.find("9", at + 1)) {
    if (words[at + 1].kind != '/' || words[at + 2].kind != '9' || words[at].number > words[at + 2].number) {
      continue;
    }
    const double share = words[at].number / words[at + 2].number;
    if (!clause.has("i") && clause.has("s")) return share == 1 ? "MSS" : "";
    if (!clause.has("iT") || clause.has("N")) break;
    if (share == 0) return "MSS";
    return share >= kUnstableShare && words[at].number > 1 ? "MSI-H" : "MSI-L";
  }
  return std::nullopt;
}

std::string_view msi_value(const Clause& clause) {
  const bool denied = clause.denies();
  if (clause.has("H") && clause.has("S") && !clause.has("N")) return "";  // a list of choices
  if (clause.has("H")) return denied ? "MSS" : "MSI-H";
  if (clause.has("SL")) {
    if (denied && !clause.has("iT")) return "";
    return clause.has("L") ? "MSI-L" : "MSS";
  }
  if (clause.has("hl") && !denied && !clause.has("_")) return clause.has("h") ? "MSI-H" : "MSI-L";
  if (const auto counted = status_by_count(clause)) return *counted;
  if (clause.has("s")) return denied == clause.has("i") ? "MSS" : "";
  if (denied) return clause.has("ADYdi") || !clause.has("a") ? "MSS" : "";
  if (clause.has("l") || (clause.has("9%") && !clause.has("YD"))) return "";
  // "MSI by PCR: Yes" says that it was done.
  if (clause.has("a") && equals_ignoring_case(clause.words.back().text, "yes")) return "";
  return clause.has("YDih") ? "MSI-H" : "";
}

// "BRAF analysis: V600E" and "BRAF V600E, 31%", but not "Test: BRAF V600E" or "Advice: BRAF V600E".
bool names_variant_as_answer(const Clause& clause) {
  const std::size_t colon = clause.find(":");
  if (!clause.has("Vw")) return false;
  const bool asks_for_result = clause.find("Bx") < colon || clause.find("_") > colon;
  if (!clause.has("aI")) return clause.has("%") || (asks_for_result && colon < clause.find("Vw"));
  return clause.find("B") < colon && colon < clause.find("Vw") &&
         clause.find("aI", colon) == clause.words.size();
}

// "Ancillary studies: none". A plain yes or no belongs to its own label, and not to a title above it.
bool answers_another_question(const Clause& line) {
  if (!line.has(":") || line.has("sihlXxVg%")) return false;
  return line.find(line.has("Ct") ? "YD" : "_YD") < line.find(":");
}

class MolecularReader {
 public:
  explicit MolecularReader(std::string_view asked) {
    if (asked == codes::kMsi) title_ = Assay::kMsi;
    if (asked == codes::kBraf) title_ = Assay::kBraf;
    if (asked == codes::kMethylation) title_ = Assay::kMethylation;
    names_v600e_ = asked == codes::kBraf;
  }

  std::vector<ScreenResult> read(std::span<const triage::Statement> statements) && {
    for (const triage::Statement& statement : statements) {
      if (++title_age_ > kTitleSentences) title_ = Assay::kNone;
      if (!is_canned(statement.role) && statement.role != Role::kHistory) take_statement(statement);
    }
    const bool knows_variant = std::ranges::any_of(found_, [](const ScreenResult& result) {
      return result.code == codes::kBraf ||
             (result.code == codes::kBrafStain && result.reading.value == "positive");
    });
    if (!unnamed_variant_.empty() && !knows_variant) {
      found_.push_back(
          {codes::kMismatchRepairUnclear, {.value = std::string(unclear::kBrafVariant)}, unnamed_variant_});
    }
    return std::move(found_);
  }

 private:
  void take_statement(const triage::Statement& statement) {
    text_ = statement.text;
    whole_ = {{classed(text_)}};
    const Clauses parsed = parse_clauses(whole_.words);
    threshold_ = parsed.threshold;
    const bool is_awaited = whole_.has("e") && statement.role == Role::kRequest;
    const bool gives_results = statement.role == Role::kResult || statement.role == Role::kDiagnosis;
    const Assay title = std::exchange(title_, next_title(statement.role));
    static const RE2 supposition(
        R"((?i)^\W*(\w+: )?(the )?(presence|absence|detection|finding|lack) of [^,;:]* (indicate|suggest|support|favou?r|make|argue|implie|point|raise|exclude)s? )");
    if ((!gives_results && !is_awaited) || RE2::PartialMatch(text_, supposition)) return;
    const auto other_words = std::ranges::count(whole_.words, '_', &WordClasses::Word::kind);
    const bool may_answer = !whole_.has("THLSBMmuPO") && !answers_another_question(whole_) &&
                            (!is_title_answered_ || whole_.has("Ct") || other_words == 0) &&
                            other_words <= (statement.role == Role::kResult ? kMostOtherWords : 0);
    take_clauses(parsed.clauses, may_answer ? title : Assay::kNone, is_awaited);
  }

  void take_clauses(const std::vector<Clause>& clauses, Assay subject, bool is_awaited) {
    bool is_answered = false;
    for (const Clause& clause : clauses) {
      const std::vector<Assay> named = assays_in(clause);
      if (clause.has("PO") || !named.empty()) subject = named.size() == 1 ? named.front() : Assay::kNone;
      if (!named.empty()) is_answered = false;
      if (is_awaited && !clause.has("e")) continue;
      const std::size_t before = found_.size();
      for (const Assay assay :
           named.empty() && (!is_answered || clause.has("C")) ? std::vector{subject} : named) {
        take_clause(assay, clause);
      }
      is_answered = is_answered || found_.size() > before;
    }
    // A test's own answer ends its title, unless the next line may give the normal tissue's.
    if (is_answered && title_ != Assay::kMethylation) title_ = Assay::kNone;
    if (is_answered) title_age_ = kTitleSentences - 1;
    is_title_answered_ = is_title_answered_ || is_answered;
  }

  static std::vector<Assay> assays_in(const Clause& clause) {
    std::vector<Assay> named;
    if (clause.has(kMsiNames) || (clause.has("g") && clause.has("is"))) named.push_back(Assay::kMsi);
    if (clause.has(kBrafNames)) named.push_back(Assay::kBraf);
    if (clause.has(kMethylationNames) && (!clause.has("O") || clause.has("P"))) {
      named.push_back(Assay::kMethylation);
    }
    return named;
  }

  Assay next_title(Role role) {
    const std::vector<Assay> named = assays_in(whole_);
    if (named.empty()) {
      return whole_.has("P") || (whole_.has("O") && role != Role::kMethod && !whole_.has("%")) ? Assay::kNone
                                                                                               : title_;
    }
    if (role == Role::kReassurance) return Assay::kNone;
    title_age_ = 0;
    is_title_answered_ = false;
    if (whole_.has(kBrafNames)) {
      names_v600e_ = whole_.has("VE");
      is_stain_ = whole_.has("E") || (whole_.has("I") && !whole_.has("P") && !whole_.has("a"));
    }
    return named.size() == 1 ? named.front() : Assay::kNone;
  }

  void add(std::string_view code, std::string_view value) {
    if (!value.empty()) found_.push_back({code, {.value = std::string(value)}, text_});
  }

  void take_clause(Assay assay, const Clause& clause) {
    const bool is_supposed = clause.has("n") || (clause.has("e") && whole_.has("n"));
    if (assay == Assay::kNone || is_supposed || (clause.has("N") && !clause.denies()) || clause.has("ck") ||
        (clause.has("p") && !clause.has("e"))) {
      return;
    }
    const std::array kCodes{std::string_view(), codes::kMsi, codes::kBraf, codes::kMethylation};
    const std::string_view code = kCodes.at(static_cast<std::size_t>(assay));
    if (clause.has("e")) {
      // "MSI testing by immunohistochemistry" is the stains.
      if (!clause.has("N") && (assay != Assay::kMsi || !clause.has("I"))) add(code, "pending");
    } else if (assay == Assay::kMsi) {
      take_msi(clause);
    } else if (clause.inferred || clause.has("F")) {
      return;
    } else if (assay == Assay::kBraf) {
      take_braf(clause);
    } else {
      take_methylation(clause);
    }
  }

  // A status that is inferred from the stains or the morphology is no test's result.
  void take_msi(const Clause& clause) {
    const bool is_measured =
        whole_.has("g") || (whole_.has("a") && (!whole_.has("I") || (clause.has("a") && !clause.has("I"))));
    if (!is_measured && (clause.inferred || clause.has("PIz") || (whole_.has("P") && !clause.has("T")))) {
      return;
    }
    if (clause.has("C") && !clause.has("t") && !clause.has("H")) return;
    // A count of markers only supports a status that is given in words.
    if (whole_.has("HLS") && !clause.has("HLSFq")) return;
    add(codes::kMsi, clause.has("Fq") && !clause.has("HLS") ? "indeterminate" : msi_value(clause));
  }

  void take_braf(const Clause& clause) {
    if (clause.has("Cq") || (clause.has("o") && clause.denies())) return;
    const bool is_denied = clause.denies();
    const bool names_other = clause.has("w") && !clause.has("V");
    const bool is_found = clause.has("YDX") || clause.shows("xV") || names_variant_as_answer(clause);
    if (is_stain_ && (is_denied || is_found)) {
      add(codes::kBrafStain, is_denied ? "negative" : "positive");
    } else if (is_denied ? !names_other : is_found && names_other) {
      add(codes::kBraf, "not detected");
    } else if (is_found && !is_denied && (names_v600e_ || whole_.has("V"))) {
      add(codes::kBraf, "detected");
    } else if (is_found && !is_denied) {
      unnamed_variant_ = text_;
    }
  }

  void take_methylation(const Clause& clause) {
    const std::size_t at = whole_.find("%");
    const bool has_level =
        at < whole_.words.size() && whole_.words[at].number != threshold_ && !whole_.has("BVO");
    const double level = has_level ? whole_.words[at].number : 100;
    const bool is_denied = clause.denies() || (has_level && (level == 0 || level < threshold_));
    // "Neoplastic content was 60%" is no level, and nor is the figure after "unmethylated".
    const bool gives_level = has_level && clause.has("%") && (whole_.has("Mm") || !whole_.has("_u"));
    const bool is_found = clause.has("YDm") || clause.shows("M") || gives_level;
    if (is_denied) {
      if (!clause.has("C") || clause.has("t")) add(codes::kMethylation, "not detected");
    } else if (is_found && clause.has("C")) {
      add(codes::kMismatchRepairUnclear, unclear::kBloodMethylation);
    } else if (clause.has("ql") ||
               (is_found && (whole_.has("q") || (!threshold_ && level < kClearMethylation)))) {
      if (!whole_.has("A")) add(codes::kMismatchRepairUnclear, unclear::kLowMethylation);
      if (whole_.has("A")) add(codes::kMethylation, "not detected");
    } else if (is_found) {
      add(codes::kMethylation, whole_.has("A") && !whole_.has("CBVOPc") ? "not detected" : "detected");
    }
  }

  std::vector<ScreenResult> found_;
  std::string_view text_;
  Clause whole_;
  std::optional<double> threshold_;
  Assay title_ = Assay::kNone;
  int title_age_ = 0;
  bool is_title_answered_ = false;
  bool names_v600e_ = false;  // the latest words about BRAF do
  bool is_stain_ = false;
  std::string_view unnamed_variant_;
};

}  // namespace

std::vector<ScreenResult> read_molecular(std::span<const triage::Statement> statements,
                                         std::string_view asked) {
  return MolecularReader(asked).read(statements);
}

}  // namespace reflexd::text
