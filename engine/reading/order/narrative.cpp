#include "engine/reading/order/narrative.hpp"

#include <algorithm>

#include "engine/base/strings.hpp"
#include "engine/case/terminology/terminology.hpp"
#include "engine/case/unclear.hpp"
#include "engine/models/icdo.hpp"
#include "engine/reading/remarks/remarks.hpp"
#include "engine/reading/remarks/signs.hpp"
#include "engine/reading/text/answer.hpp"
#include "engine/reading/text/report.hpp"
#include "engine/reading/text/words/tokeniser.hpp"

namespace reflexd::intake {
namespace {

constexpr std::string_view kPreliminaryDiagnosis = "preliminary-diagnosis";

// A section is as unsettled as its least settled line, and corrected if any line is.
Standing standing_together(Standing section, Standing line) {
  if (section == Standing::kDeleted) return line;
  return section == Standing::kPreliminary || line == Standing::kPreliminary ? Standing::kPreliminary
                                                                             : std::max(section, line);
}

bool is_named_preliminary(const Concept& code) {
  return text::is_called_preliminary(code.codings.empty() ? code.text : code.codings.front().display);
}

// Whether only a stain could give this finding, so that a report of no stated kind is about tissue.
bool shows_tissue(const text::TextFinding& finding) {
  if (!finding.code.starts_with(codes::kStainPrefix)) return false;
  return terminology::is_mismatch_repair_stain(finding.code) ||
         !terminology::find_stain(finding.code.substr(codes::kStainPrefix.size()))->shared_name;
}

// Where to cut text that is too long to read at once: after a line, a sentence or a word.
std::size_t first_piece_size(std::string_view text) {
  if (text.size() <= text::kLongestText) return text.size();
  const std::string_view second_half = text.substr(text::kLongestText / 2, text::kLongestText / 2);
  for (const std::string_view end : {"\n", ". ", " "}) {
    if (const std::size_t at = second_half.rfind(end); at != std::string_view::npos) {
      return text::kLongestText / 2 + at + end.size();
    }
  }
  return text::kLongestText;
}

// Outside a tissue report, a stain's name is a gene's or a blood test's. Returns false to drop the finding.
bool fit_to_report(text::TextFinding& finding, ReportKind kind) {
  if (kind == ReportKind::kTissue) return true;
  if (kind == ReportKind::kBlood) {
    if (finding.code == codes::kMethylation && finding.reading.value == "detected") {
      finding.code = codes::kMismatchRepairUnclear;
      finding.reading = {.value = std::string(unclear::kBloodMethylation)};
    }
    return finding.reading.value == unclear::kBloodMethylation;
  }
  return terminology::is_screening_result(finding.code) &&
         !terminology::is_mismatch_repair_stain(finding.code);
}

// Without it, what is left of the case could close.
bool must_not_vanish(const text::TextFinding& finding, const text::ReportReading& reading) {
  const std::string& value = finding.reading.value;
  if (finding.code == codes::kHistology) {
    return reading.parts.size() > 1 && !finding.part.empty() && icdo::is_carcinoma(value) == Truth::kYes;
  }
  return finding.code == codes::kMethylation ? value == "not detected" : is_abnormal(finding.code, value);
}

}  // namespace

void Narrative::add(const Observation& line, std::string name, text::Section section) {
  if (line.status == ResultStatus::kPending || line.status == ResultStatus::kNoResult) return;
  if (line.status == ResultStatus::kConfirmed && line.value.empty()) return;
  Place place = context_.place_of(line);
  const auto [entry, is_new] = index_.try_emplace({name, place.part}, sections_.size());
  if (is_new) {
    sections_.push_back({.name = std::move(name),
                         .section = section,
                         .place = std::move(place),
                         .first_line = &line,
                         .is_named_preliminary = is_named_preliminary(line.code)});
  }
  last_line_ = &line;
  last_section_ = entry->second;

  Gathered& gathered = sections_[entry->second];
  gathered.time = std::max(gathered.time, context_.time_of(line));
  if (line.status == ResultStatus::kDeleted) return;
  Standing standing = line.status == ResultStatus::kConfirmed ? Standing::kFinal : standing_of(line.status);
  if (gathered.name == kPreliminaryDiagnosis || gathered.is_named_preliminary) {
    standing = Standing::kPreliminary;
  }
  gathered.standing = standing_together(gathered.standing, standing);
  const bool is_coded = line.value.text.empty() && !line.value.codings.empty();
  gathered.text += is_coded ? line.value.codings.front().display : line.value.text;
  gathered.text += '\n';
}

void Narrative::add_unlabelled(const Observation& line) {
  if (last_line_ && last_line_ + 1 == &line) {
    add(line, sections_[last_section_].name, sections_[last_section_].section);
  } else {
    add(line, std::string(name_of(text::Section::kReport)), text::Section::kReport);
  }
}

bool Narrative::is_continued_by(const Observation& line, std::optional<text::Section> named) const {
  if (!last_line_ || last_line_ + 1 != &line || (named && named != sections_[last_section_].section)) {
    return false;
  }
  const auto unnumbered = [](const Observation& each) {
    std::string name = words_of(each.code);
    std::erase_if(name, is_digit);
    return name;
  };
  const std::string_view before = trim(last_line_->value.text);
  const bool is_cut_short = !before.empty() && before.back() != '.';
  const bool is_numbered = unnumbered(line) == unnumbered(*last_line_);
  // "Addendum 2" is another section, unless the sentence runs on into it.
  return named ? is_numbered && (is_cut_short || named != text::Section::kAddendum) &&
                     words_of(line.code) != words_of(last_line_->code)
               : is_numbered || is_cut_short;
}

// A note may be sent as a correction in place of the diagnosis, which it must not erase.
bool Narrative::is_only_a_note(const Gathered& gathered) const {
  const std::vector<Assertion>& found = context_.found.assertions;
  if (has_sign("unchanged", gathered.text)) {
    return std::ranges::count(found, codes::kHistology, &Assertion::code) == 0;
  }
  const auto is_finding = [](const Assertion& a) { return !a.code.starts_with(codes::kRemarkPrefix); };
  return text::is_diagnostic(gathered.section) &&
         (has_sign("note", gathered.text) || has_sign("retraction", gathered.text)) &&
         std::ranges::none_of(found, is_finding);
}

void Narrative::withdraw_earlier(const Gathered& gathered) {
  // A case may have several addenda under one code, so that none replaces another.
  if (gathered.section == text::Section::kAddendum && gathered.standing != Standing::kDeleted) return;
  if (gathered.standing == Standing::kPreliminary) return;
  if (gathered.standing == Standing::kCorrected && is_only_a_note(gathered)) {
    if (!has_sign("unchanged", gathered.text)) {
      file_under(gathered,
                 context_.remark({}, doubt(triage::Objection::kUnplain, trim(gathered.text)), gathered.time));
    }
    return;
  }
  const bool spans_parts =
      labels_several_parts_ && sections_.front().place.part == sections_.back().place.part;
  Withdrawal withdrawal{context_.submission.sender, gathered.name, spans_parts ? "" : gathered.place.part,
                        gathered.time, gathered.standing == Standing::kFinal};
  context_.found.withdrawals.push_back(withdrawal);
  if (gathered.name == name_of(text::Section::kDiagnosis) && gathered.standing != Standing::kDeleted) {
    withdrawal.section = kPreliminaryDiagnosis;
    withdrawal.preliminary_only = true;
    context_.found.withdrawals.push_back(std::move(withdrawal));
  }
}

void Narrative::read() {
  std::vector<Piece> pieces;
  std::size_t size = 0;
  for (const Gathered& gathered : sections_) {
    context_.explain(gathered.first_line->where, "report text, section " + gathered.name);
    for (std::string_view rest = gathered.text; !rest.empty();) {
      const std::string_view piece = rest.substr(0, first_piece_size(rest));
      rest.remove_prefix(piece.size());
      if (size + piece.size() > text::kLongestText) {
        read_together(std::exchange(pieces, {}));
        size = 0;
        context_.notice("",
                        "The report's text is so long that it was read in pieces; check each finding's part.",
                        gathered.name, gathered.time);
      }
      pieces.push_back({&gathered, piece});
      size += piece.size();
    }
  }
  read_together(pieces);
  for (const Gathered& gathered : sections_) withdraw_earlier(gathered);
}

void Narrative::file_under(const Gathered& gathered, Assertion& assertion) {
  assertion.standing = gathered.standing;
  assertion.origin = Origin::kText;
  assertion.section = gathered.name;
  context_.explain(gathered.first_line->where, assertion);
}

// A correction replaces its whole section, though it may only say "other results unchanged".
void Narrative::outlast_correction(const text::TextFinding& finding, Instant time) {
  text::TextFinding noted = doubt(
      triage::Objection::kUnplain,
      concatenate({"a later report leaves out what an earlier one said: \"", finding.quote.text, "\""}));
  noted.reading.display = unclear::kLeftOut;
  Assertion& remark = context_.remark({finding.part, ""}, std::move(noted), time);
  remark.section = finding.code;
  remark.instance += finding.code;
}

void Narrative::read_together(const std::vector<Piece>& pieces) {
  std::vector<std::string_view> standard;
  for (auto [marked, end] = context_.settings.standard_texts.equal_range(context_.submission.sender);
       marked != end; ++marked) {
    standard.emplace_back(marked->second);
  }
  std::vector<text::Passage> passages;
  passages.reserve(pieces.size());
  for (const auto& [gathered, words] : pieces) {
    passages.push_back({words, gathered->section, gathered->place.part, standard});
  }
  text::ReportReading reading = text::read_report(passages, context_.accession);
  if (context_.kind == ReportKind::kUnknown && std::ranges::any_of(reading.findings, shows_tissue)) {
    context_.kind = ReportKind::kTissue;
  }

  const bool has_coded_result = context_.has_screening_result();
  for (std::size_t passage = pieces.size(); text::PlacedStatement & placed : reading.statements) {
    placed.statement.follows_result = has_coded_result &&
                                      std::exchange(passage, placed.passage) != placed.passage &&
                                      pieces[passage].gathered->first_line->code.empty();
  }
  const bool is_tissue = context_.kind == ReportKind::kTissue || has_coded_result;
  for (text::TextFinding& remark : remarks_on(reading, context_.accession, is_tissue)) {
    if (context_.kind != ReportKind::kTissue && remark.code == codes::kPossibleCancer) continue;
    const Gathered& gathered = *pieces[remark.passage].gathered;
    Place about{remark.part, ""};
    file_under(gathered, context_.remark(std::move(about), std::move(remark), gathered.time));
  }
  for (text::TextFinding& finding : reading.findings) {
    if (!fit_to_report(finding, context_.kind)) continue;
    const Gathered& gathered = *pieces[finding.passage].gathered;
    if (must_not_vanish(finding, reading)) outlast_correction(finding, gathered.time);
    Place place{std::move(finding.part), std::move(finding.block)};
    if (place.block.empty() && place.part == gathered.place.part) place.block = gathered.place.block;
    Assertion& assertion = context_.assert_that(std::move(place), std::string(finding.code),
                                                std::move(finding.reading), gathered.time);
    assertion.quote = std::move(finding.quote);
    file_under(gathered, assertion);
    if (assertion.reading.value == "pending" ||
        (finding.preliminary && gathered.standing != Standing::kPreliminary)) {
      // A moment later, so that it outlives its own section's withdrawal of preliminary values.
      assertion.standing = Standing::kPreliminary;
      assertion.time += Instant::duration(1);
    }
  }
  if (context_.kind != ReportKind::kTissue) return;
  for (text::Doubt& doubt : reading.doubts) {
    const Gathered& gathered = *pieces[doubt.passage].gathered;
    context_.notice(std::move(doubt.part), std::move(doubt.text), gathered.name, gathered.time);
  }
  labels_several_parts_ = labels_several_parts_ || reading.parts.size() > 1;
  context_.found.parts.insert(context_.found.parts.end(), reading.parts.begin(), reading.parts.end());
}

}  // namespace reflexd::intake
