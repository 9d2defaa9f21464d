#include "engine/screening/guard/guard.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include <re2/re2.h>

#include "engine/base/formats/tsv.hpp"
#include "engine/base/strings.hpp"
#include "engine/case/terminology/word_classes.hpp"

namespace reflexd::triage {
namespace {

using terminology::WordClasses;

constexpr std::string_view kMentions = "PQRrdTSHBMmuG";
constexpr std::string_view kUnknownWords = "_FwZ";
// Below these, a percentage qualifies a methylation result and a stain.
constexpr double kSmallPercent = 20;
constexpr double kMostPercent = 60;

// The rows of forms.tsv.
struct Forms {
  std::vector<std::pair<std::unique_ptr<RE2>, std::string>> rewrites;
  std::map<std::string_view, std::unique_ptr<RE2>> tests;

  bool finds(std::string_view test, const std::string& sketch) const {
    return RE2::PartialMatch(sketch, *tests.at(test));
  }
};

const Forms& known_forms() {
  static const Forms forms = [] {
    Forms loaded;
    std::map<std::string_view, std::string> patterns;
    for (const TsvRow& row :
         shipped_tsv("screening/guard/forms.tsv", {"use", "form", "becomes", "example"})) {
      if (row[0] == "rewrite") {
        loaded.rewrites.emplace_back(std::make_unique<RE2>(row[1]), row[2]);
        continue;
      }
      for (const std::string_view use : split(row[0], ' ')) {
        patterns[use].append(patterns[use].empty() ? "" : "|").append(row[1]);
      }
    }
    for (const auto& [use, pattern] : patterns) {
      const bool is_whole = is_one_of(use, {"proficient", "sporadic"});
      loaded.tests[use] = std::make_unique<RE2>(is_whole ? "^(?:" + pattern + ")*$" : pattern);
    }
    return loaded;
  }();
  return forms;
}

char class_of(const WordClasses::Word& word) {
  static const RE2 variant(R"([A-Za-z]{0,3}\d{2,4}[A-Za-z]+)");
  if (word.kind == WordClasses::kCode && RE2::FullMatch(word.text, variant)) return 'v';
  if (word.kind == WordClasses::kNumber) return word.number == 0 ? '0' : '9';
  if (word.kind == WordClasses::kPercent && word.number < kMostPercent) {
    return word.number < kSmallPercent ? 'z' : '5';
  }
  return word.kind;
}

// One character for each word, by its class in words.tsv.
std::string sketch_of(std::string_view text) {
  static const WordClasses classes("screening/guard/words.tsv");
  std::string sketch;
  bool is_after_in = false;  // an unknown word then limits a result to some place
  for (const WordClasses::Word& word : classes.scan(text)) {
    if (word.kind == '.') continue;
    if (word.kind != 'Z') sketch += is_after_in && word.kind == WordClasses::kUnknown ? 'Z' : class_of(word);
    is_after_in = word.kind == 'Z' || (is_after_in && word.kind == WordClasses::kNumber);
  }
  // A cross, an arrow, a query or a footnote's mark can qualify a result as a word does.
  static const RE2 qualifying_mark(
      R"([✗✘✕❌↓↑→←⇒⚠†‡≠]|\(\?+\)|: *\?\w|\w ?(\([a-c1-3]\)|\[\d\]|[¹²³#])\W*$)");
  if (RE2::PartialMatch(text, qualifying_mark)) sketch += '!';
  return sketch;
}

std::string simplified(std::string sketch) {
  for (const auto& [form, replacement] : known_forms().rewrites) {
    RE2::GlobalReplace(&sketch, *form, replacement);
  }
  return sketch;
}

std::optional<Objection> objection_to_result(const std::string& sketch) {
  const Forms& forms = known_forms();
  const bool proficient = forms.finds("proficient", sketch);
  const bool sporadic = forms.finds("sporadic", sketch);
  if (proficient != sporadic) return proficient ? Objection::kNormal : Objection::kDeficiency;
  if (proficient) return std::nullopt;
  return forms.finds("worrying", sketch) ? Objection::kWorrying : Objection::kUnplain;
}

// A doubt about the result counts too, unless it is only advice for some circumstance.
bool raises_concern(const Statement& statement, const std::string& sketch, bool is_about_case) {
  const Forms& forms = known_forms();
  const bool is_conditional = forms.finds("conditional", sketch) && !forms.finds("alarm", sketch);
  if (!is_canned(statement.role) && forms.finds("not-sporadic", sketch)) return true;
  const bool names_carrier = forms.finds(statement.role == Role::kHistory ? "history" : "carrier", sketch) &&
                             !forms.finds("not-carrier", sketch);
  return (statement.role == Role::kConcern && !is_conditional && !forms.finds("reassures", sketch)) ||
         (names_carrier && is_about_case);
}

std::optional<Objection> objection_to_finding(const std::string& sketch, bool is_general) {
  const Forms& forms = known_forms();
  if (forms.finds("explained", sketch)) {
    return forms.finds("supposed", sketch) ? Objection::kBare : Objection::kDeficiency;
  }
  const bool has_outcome = forms.finds("bare-result", sketch) || forms.finds("outcome", sketch);
  const bool only_defines = sketch[0] == '^' && !forms.finds("worrying", sketch);
  if (is_general && (!has_outcome || only_defines)) return Objection::kBare;
  const auto objection = objection_to_result(simplified(sketch));
  if (objection == Objection::kUnplain && forms.finds("harmless", sketch)) return Objection::kBare;
  return objection || has_outcome ? objection : Objection::kBare;
}

// A role alone never excuses words that sound like this tumour's loss.
Objection objection_to_aside(std::string sketch) {
  std::erase_if(sketch, [](char kind) { return kUnknownWords.find(kind) != std::string_view::npos; });
  sketch = simplified(std::move(sketch));
  if (!known_forms().finds("alarm", sketch)) return Objection::kBare;
  return known_forms().finds("unexplained", sketch) ? Objection::kWorrying : Objection::kDeficiency;
}

std::optional<Objection> objection_to(const Statement& statement, std::string sketch) {
  const Forms& forms = known_forms();
  const bool is_general = forms.finds("general", sketch) && !forms.finds("particular", sketch);
  const bool may_be_this_case = statement.role < Role::kMethod || forms.finds("particular", sketch);
  const bool goes_on = sketch[0] == '^';
  if (raises_concern(statement, sketch, may_be_this_case && !is_general)) return Objection::kConcern;
  if (statement.role == Role::kResult && sketch.ends_with('!')) return Objection::kUnplain;
  if (statement.is_clause && forms.finds("doubt", sketch)) return Objection::kUnplain;
  if (statement.role == Role::kResult || (statement.role == Role::kDiagnosis && !goes_on)) {
    return objection_to_finding(sketch, is_general);
  }
  const bool asks = statement.role == Role::kHistory && forms.finds("question", sketch);
  return is_general || asks || (goes_on && !may_be_this_case) ? Objection::kBare
                                                              : objection_to_aside(std::move(sketch));
}

// Whether the first statement only names the test that the next one reports.
bool is_title(std::span<const Statement> statements, const std::string& sketch) {
  return statements.size() > 1 && statements[0].role != Role::kConcern &&
         !statements[0].text.ends_with('.') &&
         (statements[1].role == Role::kResult || statements[1].role == Role::kMethod) &&
         known_forms().finds("title", sketch);
}

// The statement's sketch if it is a mention or goes on about one, and otherwise empty. `topic` is the last
// mention, while the statements go on about it.
std::string sketch_on_topic(const Statement& statement, char& topic) {
  const Forms& forms = known_forms();
  std::string sketch = sketch_of(statement.text);
  if (const std::size_t mention = sketch.find_last_of(kMentions); mention != std::string::npos) {
    if (!is_canned(statement.role)) topic = sketch[mention];
    return sketch;
  }
  const bool is_concern = statement.role == Role::kConcern;
  if (!is_concern && (forms.finds("new-topic", sketch) ||
                      (statement.role == Role::kDiagnosis && !forms.finds("worrying", sketch)))) {
    if (statement.role <= Role::kDiagnosis) topic = 0;
    return "";
  }
  const bool goes_on = is_concern || forms.finds("outcome", sketch) || forms.finds("not-sporadic", sketch);
  return topic != 0 && goes_on ? std::string{'^', topic} + sketch : "";
}

}  // namespace

std::vector<Objected> guard(std::span<const Statement> statements) {
  std::vector<Objected> objections;
  char topic = 0;
  for (std::size_t i = 0; i < statements.size(); ++i) {
    const Statement& statement = statements[i];
    if (statement.follows_result) topic = 'Q';
    std::string sketch = sketch_on_topic(statement, topic);
    const bool takes_back = !is_canned(statement.role) && known_forms().finds("retraction", sketch);
    std::ranges::replace(sketch, 'J', 'W');
    const bool gives_nothing = sketch.empty() || statement.in_key || is_title(statements.subspan(i), sketch);
    auto objection = gives_nothing ? Objection::kBare : objection_to(statement, std::move(sketch));
    if (takes_back && objection < Objection::kUnplain) objection = Objection::kUnplain;
    if (objection) objections.push_back({i, *objection});
  }
  return objections;
}

bool mentions_screening(std::string_view text) {
  return sketch_of(text).find_first_of(kMentions) != std::string::npos;
}

bool is_plain_result(const Statement& statement) {
  const std::string sketch = sketch_of(statement.text);
  if (statement.role != Role::kResult || sketch.find_first_of(kMentions) == std::string::npos) return false;
  const auto objection = objection_to_result(simplified(sketch));
  return known_forms().finds("bare-result", sketch) && objection < Objection::kUnplain;
}

}  // namespace reflexd::triage
