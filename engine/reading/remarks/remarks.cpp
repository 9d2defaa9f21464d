#include "engine/reading/remarks/remarks.hpp"

#include <algorithm>
#include <set>

#include <re2/re2.h>

#include "engine/base/digest.hpp"
#include "engine/base/strings.hpp"
#include "engine/case/terminology/terminology.hpp"
#include "engine/case/tumour_marks.hpp"
#include "engine/reading/remarks/attribution.hpp"
#include "engine/reading/remarks/signs.hpp"
#include "engine/reading/remarks/tumours.hpp"
#include "engine/reading/text/layout/standard_text.hpp"
#include "engine/reading/text/roles/statements.hpp"
#include "engine/screening/guard/premises.hpp"

namespace reflexd::intake {
namespace {

using text::TextFinding;
using triage::Objection;

constexpr std::size_t kLongestRemark = 1000;
// More would tell a person nothing further.
constexpr std::size_t kMostRemarks = 40;

// What the reader made of a statement, and of the part that it is about.
struct Reader {
  bool took_any = false;
  bool took_closing = false;
  bool found_abnormal = false;
};

// Empty if the reader's results answer the objection.
std::optional<Objection> unanswered(Objection objection, const Reader& reader) {
  if (objection == Objection::kBare) {
    return reader.took_closing ? std::optional(Objection::kUnplain) : std::nullopt;
  }
  const bool is_answered = (objection == Objection::kDeficiency && reader.found_abnormal) ||
                           (objection == Objection::kNormal && reader.took_any);
  return is_answered ? std::nullopt : std::optional(objection);
}

std::vector<triage::Statement> statements_of(const text::ReportReading& reading) {
  std::vector<triage::Statement> statements;
  std::ranges::transform(reading.statements, std::back_inserter(statements),
                         &text::PlacedStatement::statement);
  return statements;
}

Reader reader_of(const text::PlacedStatement& placed, std::span<const TextFinding* const> results) {
  const std::string_view words = placed.statement.text;
  Reader reader;
  for (const TextFinding* result : results) {
    const bool is_here =
        result->passage == placed.passage && words.begin() <= result->place && result->place < words.end();
    reader.took_any |= is_here;
    reader.took_closing |= is_here && could_close(result->code, result->reading.value);
    // Methylation explains a loss, but is no sign that the loss was read.
    reader.found_abnormal |=
        (is_here || (result->part == placed.part && result->code != codes::kMethylation)) &&
        is_abnormal(result->code, result->reading.value);
  }
  return reader;
}

void add_doubts(const text::ReportReading& reading, std::vector<TextFinding>& remarks) {
  std::vector<const TextFinding*> results;
  for (const TextFinding& finding : reading.findings) {
    if (terminology::is_screening_result(finding.code)) results.push_back(&finding);
  }
  std::array<std::size_t, names_of(Objection{}).size()> counts{};
  const auto raise = [&](const text::PlacedStatement& placed, Objection raised) {
    const auto objection = unanswered(raised, reader_of(placed, results));
    if (!objection || ++counts.at(static_cast<std::size_t>(*objection)) > kMostRemarks) return;
    TextFinding& remark = remarks.emplace_back(doubt(*objection, placed.statement.text));
    remark.passage = placed.passage;
    remark.part = placed.part;
  };
  for (const auto& [index, raised] : triage::guard(statements_of(reading))) {
    raise(reading.statements[index], raised);
  }
  for (std::size_t i = 0; i < reading.statements.size(); ++i) {
    if (!reader_of(reading.statements[i], results).took_closing) continue;
    if (const auto cause = doubted_attribution(reading.statements, i)) {
      raise(reading.statements[*cause], Objection::kUnplain);
    }
  }
}

void add_doubted_premises(const text::ReportReading& reading, std::vector<TextFinding>& remarks) {
  const std::vector<triage::Objected> objections =
      triage::doubted_premises(statements_of(reading), parts_with_carcinoma(reading).size());
  for (const auto& [index, objection] :
       std::span(objections).first(std::min(objections.size(), kMostRemarks))) {
    const text::PlacedStatement& placed = reading.statements[index];
    remarks.emplace_back(doubt(objection, placed.statement.text)).passage = placed.passage;
  }
}

void add_retractions_and_variants(const text::ReportReading& reading, std::vector<TextFinding>& remarks) {
  const std::size_t most = remarks.size() + kMostRemarks;
  bool is_germline_test = false;
  for (const text::PlacedStatement& placed : reading.statements) {
    if (remarks.size() >= most) return;
    const std::string_view words = placed.statement.text;
    if (triage::is_canned(placed.statement.role) && !has_sign("own", words)) continue;
    if (has_sign("retraction", words) && !has_sign("condition", words)) {
      remarks.push_back(noted_in(placed, "", codes::kDoubt, name_of(Objection::kUnplain)));
    }
    is_germline_test = is_germline_test || has_sign("germline-test", words);
    if (std::string gene; has_sign("variant", words, &gene) &&
                          (is_germline_test || has_sign("germline", words)) && !has_sign("not-own", words)) {
      remarks.push_back(noted_in(placed, placed.part, codes::kGermline, "positive"));
      remarks.back().reading.display = to_upper(gene);
    }
  }
}

void add_sources(const text::ReportReading& reading, std::string_view accession,
                 std::vector<TextFinding>& remarks) {
  std::set<std::pair<std::string, std::string>> seen;
  for (const text::PlacedStatement& placed : reading.statements) {
    if (placed.statement.role > triage::Role::kMethod) continue;
    for (TextFinding& source : sources_in(placed.statement.text, accession)) {
      if (seen.size() >= kMostRemarks || !seen.emplace(source.reading.value, source.reading.display).second) {
        continue;
      }
      source.passage = placed.passage;
      source.part = placed.part;
      remarks.push_back(std::move(source));
    }
  }
}

}  // namespace

bool could_close(std::string_view code, std::string_view value) {
  return terminology::is_screening_result(code) && is_one_of(value, {"positive", "MSS", "detected"});
}

bool is_abnormal(std::string_view code, std::string_view value) {
  if (terminology::is_mismatch_repair_stain(code)) return !is_one_of(value, {"positive", "pending"});
  return value == "MSI-H" || (code == codes::kMethylation && value == "detected");
}

TextFinding doubt(Objection objection, std::string_view words) {
  return {.code = codes::kDoubt,
          .reading = {.value = std::string(name_of(objection))},
          .quote = {abbreviate(words, kLongestRemark)}};
}

// Whether it is an accession shows only beside the patient's cases.
std::vector<TextFinding> sources_in(std::string_view words, std::string_view accession) {
  static const RE2 named(
      R"((?:(?i:block|part) +([A-Z])\d{0,2},? +(?i:of|from) +(?:\w+ +)?)?\b((?:[A-Z]{1,4}[-/]?\d{2,4}|\d\d[A-Z]{1,3})[-/]?\d{1,8})\b(?:(?:[- ]|,? \(?(?i:block|part) )([A-Z])\d{0,2}\b)?)");
  constexpr std::size_t kShortestAccession = 5;
  std::vector<TextFinding> sources;
  re2::StringPiece rest = words;
  for (std::string before, number, after;
       sources.size() < kMostRemarks && RE2::FindAndConsume(&rest, named, &before, &number, &after);) {
    const bool is_other = number.size() >= kShortestAccession && !equals_ignoring_case(number, accession);
    if (!is_other || (before.empty() && after.empty() && has_sign("passing", words))) continue;
    sources.push_back(
        {.code = codes::kSource, .reading = {.value = number, .display = before.empty() ? after : before}});
  }
  return sources;
}

std::vector<TextFinding> remarks_on(const text::ReportReading& reading, std::string_view accession,
                                    bool is_tissue) {
  std::vector<TextFinding> remarks;
  add_doubts(reading, remarks);
  // Any laboratory's results can be entered in error.
  const auto is_screening = [](const TextFinding& finding) {
    return terminology::is_screening_result(finding.code);
  };
  if (is_tissue || std::ranges::any_of(reading.findings, is_screening)) {
    add_doubted_premises(reading, remarks);
  }
  if (const auto& cancer = reading.possible_cancer) {
    remarks.push_back(
        {.passage = cancer->passage,
         .code = codes::kPossibleCancer,
         .reading = {.value = std::string(reading.is_cancer_beside_organ ? kBesideOrgan : kNearOrgan)},
         .quote = {cancer->text}});
  }
  add_retractions_and_variants(reading, remarks);
  std::ranges::move(remarks_on_tumours(reading), std::back_inserter(remarks));
  add_sources(reading, accession, remarks);
  return remarks;
}

std::optional<TextFinding> remark_on_answer(std::string_view question, std::string_view answer,
                                            std::string_view code, std::string_view value) {
  const std::string words = concatenate({question, ": ", answer});
  if (!triage::mentions_screening(words)) return std::nullopt;
  // An answer may be whole sentences, such as a comment.
  std::vector<triage::Statement> statements = text::statements_in(words, text::Section::kReport);
  if (!code.empty()) statements.front().role = triage::Role::kResult;
  std::optional<TextFinding> gravest;
  std::optional<Objection> worst;
  for (const auto& [index, raised] : triage::guard(statements)) {
    // A number or a code needs no word to be an outcome.
    const auto objection = unanswered(raised, {!value.empty(), false, is_abnormal(code, value)});
    if (objection > worst) gravest = doubt(*(worst = objection), statements[index].text);
  }
  return gravest;
}

std::optional<TextFinding> remark_on_circumstance(std::string_view question, std::string_view answer) {
  const std::string words = concatenate({question, ": ", answer});
  const triage::Statement statement{words};
  const std::vector<triage::Objected> objections = triage::doubted_premises({&statement, 1}, 1);
  return objections.empty() ? std::nullopt : std::optional(doubt(objections.front().objection, words));
}

std::optional<TextFinding> remark_on_history(std::string_view history) {
  const triage::Statement statement{history, triage::Role::kHistory};
  const bool is_concern = std::ranges::count(triage::guard({&statement, 1}), Objection::kConcern,
                                             &triage::Objected::objection) > 0;
  return is_concern ? std::optional(doubt(Objection::kConcern, history)) : std::nullopt;
}

std::string remark_instance(const TextFinding& remark) {
  constexpr std::size_t kBytes = 6;
  const std::string digest =
      sha256_of_fields({remark.reading.value, remark.reading.display, text::gist_of(remark.quote.text)});
  return to_hex(digest.substr(0, kBytes));
}

}  // namespace reflexd::intake
