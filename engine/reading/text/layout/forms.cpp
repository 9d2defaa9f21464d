#include <algorithm>

#include <fmt/core.h>
#include <re2/re2.h>

#include "engine/base/strings.hpp"
#include "engine/reading/text/layout/lines.hpp"
#include "engine/reading/text/words/tokeniser.hpp"

namespace reflexd::text {
namespace {

using enum Kind;
using RowCells = std::vector<std::string_view>;

constexpr std::size_t kLongestTableLine = 400;

const RE2& ticked_box() {
  static const RE2 box(R"(\[ ?[Xx✓] ?\]|\( ?[Xx] ?\)|_+[Xx]_+|[☒☑])");
  return box;
}

bool has_kind(std::string_view text, Kinds kinds) {
  return std::ranges::any_of(tokenise(text).list, [&](const Token& token) { return token.in(kinds); });
}

// What a table's heading says of the cells below it.
enum class Column { kResult, kQuestion, kPart, kControl, kAside };

Column column_headed(std::string_view heading) {
  static const RE2 aside(
      R"((?i)clone|referen|range|expected|dilution|method|platform|vendor|source|supplier|units?$|date|cut-?off)");
  static const RE2 control(R"((?i)control|ctrl|normal|non-?(neoplastic|tumou?r)|stroma)");
  static const RE2 part(R"(^(?:(?i:part|block|specimen) )?[A-Z]\d{0,2}\b)");
  if (RE2::PartialMatch(heading, aside)) return Column::kAside;
  if (RE2::PartialMatch(heading, control)) return Column::kControl;
  if (RE2::PartialMatch(heading, part)) return Column::kPart;
  return has_kind(heading, {kLoss, kIntact}) ? Column::kQuestion : Column::kResult;
}

bool is_heading_row(const RowCells& cells) {
  static const RE2 names_tests(
      R"((?i)^(bio)?(marker|antibod|antigen|protein|stain|test|assay|gene|analyte|target|investigation|ihc|mmr protein)\w*( ?\(.*\)| name|/\w+)?:?$)");
  return cells.size() > 1 && RE2::PartialMatch(cells.front(), names_tests);
}

std::string spelt_out(const RowCells& headings, const RowCells& cells) {
  std::vector<std::string> lines;
  std::string control;
  for (std::size_t i = 1; i < cells.size(); ++i) {
    const Column column = column_headed(headings[i]);
    if (column == Column::kAside || cells[i].empty()) continue;
    if (column == Column::kControl) {
      control += fmt::format(" (internal control: {})", cells[i]);
    } else if (column == Column::kPart) {
      const std::string_view label = headings[i].substr(0, headings[i].find(" ("));
      lines.push_back(
          fmt::format("Block {}, {}: {}", label.substr(label.rfind(' ') + 1), cells[0], cells[i]));
    } else if (lines.empty()) {
      lines.push_back(
          fmt::format("{} {}: {}", cells[0], column == Column::kQuestion ? headings[i] : "", cells[i]));
    } else {
      lines.back() += fmt::format(", {}", cells[i]);
    }
  }
  return join(lines, "\n") + control;
}

// "MSH6 intact ..... No".
bool is_question_and_answer(const RowCells& cells) {
  return cells.size() == 2 && !cells[0].ends_with(':') && !cells[0].ends_with('.') &&
         has_kind(cells[0], kTargets | Kinds{kField}) && !has_kind(cells[1], {kStain, kColon});
}

}  // namespace

std::vector<std::string_view> cells_in(std::string_view line) {
  static const RE2 gap(R"(\s*(?:\||\.{3,}|_{4,})\s*|\s*\t\s*| {2,})");
  if (line.size() > kLongestTableLine) return {line};
  if (line.starts_with('|')) line = trim(line.substr(1));
  RowCells cells;
  std::size_t start = 0;
  re2::StringPiece found;
  for (std::size_t at = 0; gap.Match(line, at, line.size(), RE2::UNANCHORED, &found, 1);) {
    const auto begin = static_cast<std::size_t>(found.data() - line.data());
    at = begin + found.size();
    // Typists put two spaces after a full stop or a label.
    if (found == "  " && begin > 0 &&
        std::string_view(".:)-").find(line[begin - 1]) != std::string_view::npos) {
      continue;
    }
    cells.push_back(line.substr(start, begin - start));
    start = at;
  }
  if (start < line.size() || cells.empty()) cells.push_back(line.substr(start));
  return cells;
}

void drop_unticked(Lines& lines) {
  // An empty box denies its option only on a form where others are ticked.
  if (std::ranges::none_of(lines,
                           [](const std::string& line) { return RE2::PartialMatch(line, ticked_box()); })) {
    return;
  }
  static const RE2 unticked(R"((?:\[ *\]|\( +\)|___|☐)[^\x01]*)");
  // "MSS [ ]  MSI-H [X]" ends with a box, so each belongs to the words before it.
  static const RE2 boxes_follow(R"([A-Za-z] *(?:\[ *\]|\( +\)|☐|\x01)\W*$)");
  static const RE2 option_then_box(R"(([^:\x01☐\[\]()]+)(\[ *\]|\( +\)|☐|\x01))");
  Lines kept;
  for (std::string& line : lines) {
    const bool was_blank = line.empty();
    RE2::GlobalReplace(&line, ticked_box(), "\x01");
    if (RE2::PartialMatch(line, boxes_follow)) RE2::GlobalReplace(&line, option_then_box, "\\2 \\1 ");
    RE2::GlobalReplace(&line, unticked, "");
    const bool is_answer = trim(line).starts_with('\x01') && !kept.empty() && !kept.back().empty() &&
                           kept.back().find(": ") == std::string::npos && !has_kind(line, kTargets);
    std::erase(line, '\x01');
    if (is_answer) {
      kept.back().append(kept.back().ends_with(':') ? " " : ": ").append(trim(line));
    } else if (was_blank || !trim(line).empty()) {
      kept.emplace_back(trim(line));
    }
  }
  lines = std::move(kept);
}

void settle_questions(Lines& lines) {
  static const RE2 choices(
      R"((?i) ?[(\[](?:y|yes|intact|retained|present|positive|detected|normal)(?: ?/ ?| or )(?:n|no|lost|loss|absent|negative|not detected|abnormal)(?: ?/ ?[\w ]{1,15}){0,3}[)\]](\??\s*[:?=]|\s{2,}|\s*\.{3}))");
  const auto answered = [](std::string_view answer) {
    return fmt::format(
        R"((?i)\b(?:performed|tested|test(?:ing)?|done|stained|analys[ie][sd]|analyzed|assessed|evaluated|examined|carried out|undertaken|run|attempted|available|completed) *[:?=-]+ *(?:{})( *(?:[.,;(]|$)))",
        answer);
  };
  static const RE2 done(answered("yes|y"));
  static const RE2 not_done(answered("no|n"));
  for (std::string& line : lines) {
    RE2::GlobalReplace(&line, choices, "\\1");
    RE2::GlobalReplace(&line, done, "performed\\1");
    RE2::GlobalReplace(&line, not_done, "not performed\\1");
  }
}

void spell_out_rows(Lines& lines) {
  std::string heading_line;
  RowCells headings;
  for (std::string& line : lines) {
    const RowCells cells = cells_in(line);
    if (is_heading_row(cells) && !has_kind(cells.back(), kTargets)) {
      heading_line = std::exchange(line, "");
      headings = cells_in(heading_line);
    } else if (cells.size() > 1 && cells.size() == headings.size() && !cells[0].empty()) {
      line = spelt_out(headings, cells);
    } else if (cells.size() > 1 && cells.size() < headings.size() &&
               column_headed(headings[cells.size() - 1]) == Column::kControl) {
      line = spelt_out(headings, cells);
      if (line.starts_with(' ')) line = fmt::format("{}: not reported", cells[0]);
    } else if (is_question_and_answer(cells)) {
      line = fmt::format("{}: {}", cells[0], cells[1]);
    } else if (cells.size() == 1 && !line.empty()) {
      headings.clear();
    }
  }
}

}  // namespace reflexd::text
