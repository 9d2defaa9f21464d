#include "engine/screening/guard/premises.hpp"

#include <algorithm>
#include <list>
#include <set>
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

std::optional<Objection> objection_to_premises(const std::string& sketch, std::size_t carcinomas) {
  static const std::list<Premise> premises(premise_rows().begin(), premise_rows().end());
  if (!has_any_form(sketch)) return std::nullopt;
  for (const Premise& premise : premises) {
    const bool is_spared = (premise.applies == "no-carcinoma" && carcinomas > 0) ||
                           (premise.applies == "one-carcinoma" && carcinomas != 1);
    if (!is_spared && RE2::PartialMatch(sketch, premise.form) && !RE2::PartialMatch(sketch, premise.unless)) {
      return premise.applies == "proficient" ? Objection::kDeficiency : Objection::kUnplain;
    }
  }
  return std::nullopt;
}

// A statement as one character for each word, and the blocks that it names.
struct Outlined {
  std::string sketch;
  std::vector<std::pair<std::size_t, std::string>> blocks;  // each with its place in the sketch
};

Outlined outlined(std::string_view text) {
  static const WordClasses classes("screening/guard/premise_words.tsv");
  Outlined outline;
  for (const WordClasses::Word& word : classes.scan(text)) {
    if (word.kind == WordClasses::kCode)
      outline.blocks.emplace_back(outline.sketch.size(), to_upper(word.text));
    const bool is_scant = word.kind == WordClasses::kPercent && word.number < kScantPercent;
    if (word.kind != '.') outline.sketch += is_scant ? 'z' : word.kind;
  }
  return outline;
}

// Those that a key such as "A3-A6 tumour; A7 polyp" gives to something other than the tumour.
std::set<std::string> blocks_without_tumour(std::span<const Outlined> outlines) {
  static const RE2 entry("^#[-:=,]?[_B]{0,2}[nlm][_nlmB]*(?:[;#]|,#|$)");
  std::set<std::string> blocks;
  for (const auto& [sketch, named] : outlines) {
    for (const auto& [place, block] : named) {
      if (RE2::PartialMatch(std::string_view(sketch).substr(place), entry)) blocks.insert(block);
    }
  }
  return blocks;
}

}  // namespace

std::vector<Objected> doubted_premises(std::span<const Statement> statements, std::size_t carcinomas) {
  std::vector<Outlined> outlines;
  outlines.reserve(statements.size());
  for (const Statement& statement : statements) {
    outlines.push_back(statement.in_key || statement.role == Role::kHistory ? Outlined()
                                                                            : outlined(statement.text));
  }
  const std::set<std::string> other_blocks = blocks_without_tumour(outlines);
  std::vector<Objected> objections;
  for (std::size_t i = 0; i < statements.size(); ++i) {
    auto& [sketch, blocks] = outlines[i];
    for (const auto& [place, block] : blocks) {
      if (other_blocks.contains(block)) sketch[place] = 'X';
    }
    if (is_canned(statements[i].role)) sketch += 'g';
    if (const auto objection = objection_to_premises(sketch, carcinomas))
      objections.push_back({i, *objection});
  }
  return objections;
}

}  // namespace reflexd::triage
