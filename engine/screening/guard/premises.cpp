#include "engine/screening/guard/premises.hpp"

#include <algorithm>
#include <list>
#include <string>

#include <re2/re2.h>

#include "engine/base/formats/tsv.hpp"
#include "engine/base/strings.hpp"
#include "engine/case/terminology/word_classes.hpp"

namespace reflexd::triage {
namespace {

using terminology::WordClasses;

// Few tests are valid with less tumour than this.
constexpr double kScantPercent = 10;
constexpr double kFirstYear = 1950;
constexpr double kLastYear = 2100;

// A row of premises.tsv.
struct Premise {
  explicit Premise(const TsvRow& row)
      : applies(row[0]), form(row[1]), unless(row[2].empty() ? "^$" : row[2]) {}

  std::string_view applies;
  RE2 form;
  RE2 unless;
};

const std::vector<TsvRow>& premise_rows() {
  static const std::vector<TsvRow> rows =
      shipped_tsv("screening/guard/premises.tsv", {"applies", "form", "unless", "example"});
  return rows;
}

// Most statements match no form, and this tells so in one pass.
bool has_any_form(const std::string& sketch) {
  static const RE2 any([] {
    std::vector<std::string> forms;
    for (const TsvRow& row : premise_rows()) forms.emplace_back(row[1]);
    return join(forms, "|");
  }());
  return RE2::PartialMatch(sketch, any);
}

// What the rows' `applies` asks about.
struct Setting {
  std::size_t carcinomas = 0;
  bool is_after_results = false;
  bool is_history = false;

  bool suits(std::string_view applies) const {
    if (is_history || applies == "history") return is_history && applies == "history";
    if (applies == "no-carcinoma") return carcinomas == 0;
    if (applies == "one-carcinoma") return carcinomas == 1;
    return applies != "afterwards" || is_after_results;
  }
};

std::optional<Objection> objection_to_premises(const std::string& sketch, const Setting& setting) {
  static const std::list<Premise> premises(premise_rows().begin(), premise_rows().end());
  if (!has_any_form(sketch)) return std::nullopt;
  for (const auto& [applies, form, unless] : premises) {
    if (!setting.suits(applies) || !RE2::PartialMatch(sketch, form) || RE2::PartialMatch(sketch, unless)) {
      continue;
    }
    if (is_one_of(applies, {"sporadic", "history"})) return Objection::kNormal;
    return applies == "proficient" ? Objection::kDeficiency : Objection::kUnplain;
  }
  return std::nullopt;
}

// A statement as one character for each word, and the blocks that it names.
struct Outlined {
  std::string sketch;
  std::vector<std::pair<std::size_t, std::string>> blocks;  // each with its place in the sketch
};

char premise_class(const WordClasses::Word& word) {
  if (word.kind == WordClasses::kPercent && word.number < kScantPercent) return 'z';
  if (word.kind == WordClasses::kNumber && word.number > kFirstYear && word.number < kLastYear) return 'y';
  if (word.kind != WordClasses::kNumber || word.number > 1) return word.kind;
  return word.number > 0 && 100 * word.number < kScantPercent ? 'z' : '1';
}

Outlined outlined(std::string_view text) {
  static const WordClasses classes("screening/guard/premise_words.tsv");
  Outlined outline;
  for (const WordClasses::Word& word : classes.scan(text)) {
    if (word.kind == WordClasses::kCode) {
      outline.blocks.emplace_back(outline.sketch.size(), to_upper(word.text));
    }
    if (word.kind != '.') outline.sketch += premise_class(word);
  }
  return outline;
}

// What a report says of its blocks, in a key such as "A3-A6 tumour; A7 polyp; A9-A14 nodes" or in passing.
class BlockKey {
 public:
  explicit BlockKey(std::span<const Outlined> outlines) {
    static const RE2 entry("^#(?:-#)?[-:=,]?[_B]{0,2}[nlm][_nlmB]*(?:[;#]|,#|$)");
    static const RE2 lesion_before(R"(^[^IT]*l[^IT]*\([st]?$)");
    static const RE2 confined_before("[IT]_?4[st]?$");
    constexpr std::size_t kMostBlocks = 400;
    std::size_t seen = 0;
    for (const auto& [sketch, named] : outlines) {
      for (auto first = named.begin(); first != named.end() && ++seen < kMostBlocks; ++first) {
        const std::string_view before = std::string_view(sketch).substr(0, first->first);
        const std::string_view rest = std::string_view(sketch).substr(first->first);
        const auto last = rest.starts_with("#-#") ? first + 1 : first;
        const Run run{place_of(first->second), place_of(last->second)};
        if (RE2::PartialMatch(rest, entry) || RE2::PartialMatch(before, lesion_before)) {
          without_tumour_.push_back(run);
        } else if (RE2::PartialMatch(before, confined_before) && last + 1 == named.end()) {
          all_of_tumour_.push_back(run);
        }
      }
    }
  }

  bool rules_out(std::string_view block) const {
    const BlockPlace place = place_of(block);
    const auto is_of_part = [&](const Run& run) { return run.first.second[0] == block[0]; };
    const auto holds = [&](const Run& run) {
      return is_of_part(run) && run.first <= place && place <= run.last;
    };
    return std::ranges::any_of(without_tumour_, holds) ||
           (std::ranges::any_of(all_of_tumour_, is_of_part) && std::ranges::none_of(all_of_tumour_, holds));
  }

 private:
  // Shorter names come first, so that A9 precedes A10.
  using BlockPlace = std::pair<std::size_t, std::string_view>;
  struct Run {
    BlockPlace first;
    BlockPlace last;
  };

  static BlockPlace place_of(std::string_view block) { return {block.size(), block}; }

  std::vector<Run> without_tumour_;
  std::vector<Run> all_of_tumour_;
};

}  // namespace

std::vector<Objected> doubted_premises(std::span<const Statement> statements, std::size_t carcinomas) {
  std::vector<Outlined> outlines;
  outlines.reserve(statements.size());
  for (const Statement& statement : statements) {
    outlines.push_back(statement.in_key ? Outlined() : outlined(statement.text));
  }
  const BlockKey key(outlines);
  std::vector<Objected> objections;
  // Text with no diagnosis is an addendum, and so comes after the results too.
  Setting setting{.carcinomas = carcinomas, .is_after_results = carcinomas == 0};
  for (std::size_t i = 0; i < statements.size(); ++i) {
    auto& [sketch, blocks] = outlines[i];
    for (const auto& [place, block] : blocks) {
      if (key.rules_out(block)) sketch[place] = 'X';
    }
    const Role role = statements[i].role;
    if (is_canned(role)) sketch += 'g';
    if (role == Role::kReassurance) sketch += 'R';
    setting.is_history = role == Role::kHistory;
    if (const auto objection = objection_to_premises(sketch, setting)) objections.push_back({i, *objection});
    setting.is_after_results |= role == Role::kResult && sketch.find('P') != std::string::npos;
  }
  return objections;
}

}  // namespace reflexd::triage
