#include "engine/record/report/headline.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/case/terminology/terminology.hpp"
#include "engine/record/report/finding_text.hpp"

namespace reflexd {
namespace {

template <typename Describe>
std::vector<std::string> lines_by_part(const Report& report, const Describe& describe) {
  std::vector<std::string> lines;
  for (const PartReport& part : report.parts) {
    describe(part, [&](const std::string& line) {
      std::string labelled = report.parts.size() == 1 ? line : fmt::format("{}: {}", part.part, line);
      if (!line.empty() && std::ranges::count(lines, labelled) == 0) lines.push_back(std::move(labelled));
    });
  }
  return lines;
}

bool doubts_diagnosis(const Suggestion& suggestion) {
  return std::ranges::count(suggestion.details, Detail{"fits_diagnosis", R"("no")"}) > 0;
}

std::string with_method(const Suggestion& suggestion) {
  return fmt::format("{}: {}", suggestion.model.title, suggestion.summary);
}

}  // namespace

std::vector<std::string> reasons_to_look(const Report& report) {
  return lines_by_part(report, [](const PartReport& part, const auto& add) {
    if (part.triage && part.triage->state == triage::State::kReview) add("Screening waits for a review");
    for (const Conflict& conflict : part.conflicts) {
      add(fmt::format("The results for {} disagree", terminology::label(conflict.code)));
    }
    for (const Suggestion& suggestion : part.suggestions) {
      if (doubts_diagnosis(suggestion)) add("The stains do not fit the diagnosis");
      if (suggestion.status == SuggestionStatus::kFailedQc) add(with_method(suggestion));
    }
  });
}

std::vector<std::string> specimen_lines(const Report& report) {
  return lines_by_part(report, [](const PartReport& part, const auto& add) {
    add(specimen_words(part.findings));
    if (part.diagnosis) add("Diagnosis: " + part.diagnosis->text);
  });
}

std::vector<std::string> suggestion_lines(const Report& report) {
  return lines_by_part(report, [](const PartReport& part, const auto& add) {
    for (const Suggestion& suggestion : part.suggestions) {
      if (suggestion.status == SuggestionStatus::kOk) add(with_method(suggestion));
    }
    if (part.triage) {
      add("Screening: " +
          (part.triage->next_action.empty() ? part.triage->reason : part.triage->next_action));
    }
  });
}

std::vector<std::string> result_lines(const Report& report) {
  return lines_by_part(report, [](const PartReport& part, const auto& add) {
    add(result_words(part.findings));
    for (const Conflict& conflict : part.conflicts) add(conflict_words(conflict));
  });
}

}  // namespace reflexd
