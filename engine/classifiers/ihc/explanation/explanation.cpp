#include "engine/classifiers/ihc/explanation/explanation.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/base/formats/json_writer.hpp"
#include "engine/classifiers/ihc/explanation/next_steps.hpp"
#include "engine/classifiers/ihc/explanation/reasons.hpp"
#include "engine/models/percent.hpp"

namespace reflexd::ihc {
namespace {

// A rival gets a line of evidence only if it is worth the reader's time.
constexpr std::size_t kMostExplained = 2;
constexpr double kLeastExplained = 0.1;
constexpr double kLeastSubtypeShare = 0.6;
constexpr std::size_t kMostUnusedNamed = 8;

template <typename... Pieces>
void append(std::string& text, const Pieces&... pieces) {
  ((text += pieces), ...);
}

const Tumour* favoured_subtype(const Ranked& entry, const Differential& differential) {
  const Tumour& likeliest = differential.knowledge.tumours[entry.likeliest];
  const bool stands_out = entry.likeliest != entry.type && entry.likeliest_share >= kLeastSubtypeShare;
  return stands_out && !is_unconfirmed(likeliest, differential.workup) ? &likeliest : nullptr;
}

Candidate to_candidate(const Ranked& entry, const Reasons& reasons, const Differential& differential,
                       json::Writer& out) {
  const Knowledge& knowledge = differential.knowledge;
  const Tumour& type = knowledge.tumours[entry.type];
  Candidate candidate{type.name, rounded(entry.probability), type.code};
  candidate.details.reserve(4);
  const auto add_results = [&](const char* name, std::span<const Reason> list) {
    out.array(list, [&](const Reason& reason) { out.value(result_label(reason.result, knowledge)); });
    candidate.details.push_back({name, out.take()});
  };
  add_results("for", reasons.in_favour());
  add_results("against", reasons.against());

  // Estimates are the rule, so only the exceptions are listed.
  for (const RateSource source : {RateSource::kCited, RateSource::kLearned, RateSource::kOverridden}) {
    const auto has_source = [&](const Reason& reason) { return reason.source == source; };
    if (source != RateSource::kCited && std::ranges::none_of(reasons.all(), has_source)) continue;
    out.array(reasons.all(), [&](const Reason& reason) {
      if (has_source(reason)) out.value(knowledge.stains[reason.result.stain].name);
    });
    candidate.details.push_back({std::string(name_of(source)), out.take()});
  }
  if (const Tumour* subtype = favoured_subtype(entry, differential)) {
    candidate.details.push_back({"subtype", out.value(subtype->code).take()});
  }
  if (is_unconfirmed(type, differential.workup)) {
    candidate.details.push_back(
        {"needs", out.value(confirmation_words(*type.confirmation, knowledge)).take()});
  }
  return candidate;
}

void append_reasons(std::string& line, std::span<const Reason> list, const Knowledge& knowledge) {
  if (list.empty()) line += "nothing";
  for (const Reason& reason : list) {
    append(line, &reason == list.data() ? "" : ", ", result_label(reason.result, knowledge), " (");
    if (reason.source != RateSource::kUnrated) append(line, std::to_string(reason.percent), "% ");
    append(line, name_of(reason.source), ')');
  }
}

std::string reasons_line(const Ranked& entry, const Reasons& reasons, const Knowledge& knowledge) {
  std::string line;
  line.reserve(256);
  append(line, "For ", knowledge.tumours[entry.type].name, ": ");
  append_reasons(line, reasons.in_favour(), knowledge);
  line += ". Against: ";
  append_reasons(line, reasons.against(), knowledge);
  line += '.';
  return line;
}

std::string summary_line(const Differential& differential, bool poor_fit) {
  const auto& [knowledge, ranker, workup, ranking, advice, opinion] = differential;
  const Ranked& first = ranking.front();
  std::string line;
  line.reserve(160);
  if (poor_fit) {
    line += "No tumour type fits these stains well; the nearest is ";
  } else {
    line += first.probability < 0.5 ? "No clear leader; first is " : "Favours ";
  }
  append(line, knowledge.tumours[first.type].name, " (", percent_words(first.probability), ')');
  if (const Tumour* subtype = favoured_subtype(first, differential)) {
    append(line, ", most like ", subtype->name);
  }
  if (ranking.size() > 1 && ranking[1].probability >= kLeastExplained) {
    append(line, "; then ", knowledge.tumours[ranking[1].type].name, " (",
           percent_words(ranking[1].probability), ')');
  }
  return line;
}

std::string setting_line(const Workup& workup, const Knowledge& knowledge) {
  std::string line;
  line.reserve(96);
  append(line, "From ", std::to_string(workup.results.size()), " stains; sex ", name_of(workup.sex), ", age ",
         workup.age ? std::to_string(*workup.age) : "unknown",
         workup.site_is_primary ? ", primary site " : ", site ",
         workup.site ? std::string_view(knowledge.sites[*workup.site].name) : "unknown");
  const Morphology& morphology = workup.morphology;
  if (morphology.family) append(line, "; morphology ", knowledge.families[*morphology.family].name);
  if (morphology.behaviour) {
    append(line, "; ", morphology.is_metastatic ? "metastatic" : name_of(*morphology.behaviour));
  }
  return line + '.';
}

void add_unused_caveat(const Workup& workup, Suggestion& suggestion) {
  if (workup.unused.empty()) return;
  const std::size_t named = std::min(workup.unused.size(), kMostUnusedNamed);
  std::string line = "Not used: ";
  for (std::size_t i = 0; i < named; ++i) append(line, i == 0 ? "" : ", ", workup.unused[i]);
  if (named < workup.unused.size()) line += fmt::format(" and {} more", workup.unused.size() - named);
  suggestion.caveats.push_back(line + '.');
}

Suggestion too_few_stains(const Differential& differential) {
  const auto& [knowledge, ranker, workup, ranking, advice, opinion] = differential;
  const std::size_t count = count_lineage_stains(workup, knowledge);
  std::vector<std::size_t> wanted = workup.undecided;
  std::erase_if(wanted,
                [&](std::size_t stain) { return !differential.knowledge.stains[stain].shows_lineage(); });
  const std::size_t undecided = wanted.size();
  for (const Advice& next : advice) {
    if (count + wanted.size() < kFewestStains) wanted.push_back(next.stain);
  }
  Suggestion suggestion{.status = SuggestionStatus::kIncomplete};
  std::vector<std::string> stains;
  for (const std::size_t stain : wanted) {
    const std::string& name = knowledge.stains[stain].name;
    stains.push_back(stains.size() < undecided ? "a clear result for " + name : name);
    suggestion.missing.push_back(std::string(codes::kStainPrefix) + name);
  }
  suggestion.summary =
      fmt::format("A differential needs {} diagnostic stains and has {}", kFewestStains, count);
  if (!stains.empty()) append(suggestion.summary, "; most useful: ", join(stains, ", "));
  add_unused_caveat(workup, suggestion);
  return suggestion;
}

Suggestion ranked_suggestion(const Differential& differential) {
  const auto& [knowledge, ranker, workup, ranking, advice, opinion] = differential;
  Suggestion suggestion;
  suggestion.ranking.reserve(ranking.size());
  suggestion.evidence.reserve(kMostExplained + 2);
  json::Writer out;
  Reasons reasons;
  bool poor_fit = true;
  for (const Ranked& entry : ranking) {
    reasons.weigh(knowledge.tumours[entry.likeliest], workup, ranker);
    const std::size_t place = suggestion.ranking.size();
    if (place == 0 || (place < kMostExplained && entry.probability >= kLeastExplained)) {
      suggestion.evidence.push_back(reasons_line(entry, reasons, knowledge));
    }
    poor_fit = poor_fit && !fits(knowledge.tumours[entry.likeliest], workup, knowledge.method);
    suggestion.ranking.push_back(to_candidate(entry, reasons, differential, out));
  }
  suggestion.result = suggestion.ranking.front().name;
  suggestion.probability = suggestion.ranking.front().probability;
  suggestion.summary = summary_line(differential, poor_fit);

  add_next_steps(differential, suggestion);
  suggestion.evidence.push_back(setting_line(workup, knowledge));
  if (poor_fit) {
    suggestion.caveats.emplace_back(
        "Check the stains and their controls, and consider a mixed or unlisted tumour.");
  }
  add_unused_caveat(workup, suggestion);
  const bool has_morphology = workup.morphology.family || workup.morphology.behaviour;
  suggestion.caveats.push_back(concatenate(
      {has_morphology ? "Only the broad kind of morphology is considered." : "Morphology is not considered.",
       " A stain's percent is how often that tumour gives that result; estimates are model-written."}));
  suggestion.details.push_back({"poor_fit", out.value(poor_fit).take()});
  return suggestion;
}

// A doubt leads the summary, which is the one line that every form of a report shows.
void add_opinion(const Opinion& opinion, const Knowledge& knowledge, Suggestion& suggestion) {
  std::vector<std::string> against;
  against.reserve(opinion.against.size());
  for (const StainResult result : opinion.against) against.push_back(result_label(result, knowledge));
  const std::string unusual = join(against, ", ");
  const std::string& diagnosis = opinion.diagnosis;
  if (opinion.fit == Fit::kNo) {
    suggestion.summary = fmt::format("The stains do not fit the diagnosis of {}: {}. {}", diagnosis, unusual,
                                     suggestion.summary);
    suggestion.caveats.insert(
        suggestion.caveats.begin(),
        "Review the diagnosis, the stains and the specimen's identity. The doubt rests on the stains alone.");
  } else if (!opinion.is_listed) {
    suggestion.caveats.push_back(fmt::format(
        "The diagnosis '{}' is not a tumour of the knowledge base, and was not checked.", diagnosis));
  } else if (suggestion.status == SuggestionStatus::kOk) {
    suggestion.evidence.insert(suggestion.evidence.begin(),
                               fmt::format("The stains {} the diagnosis of {}{}{}.",
                                           opinion.fit == Fit::kYes ? "fit" : "neither bear out nor rule out",
                                           diagnosis, against.empty() ? "" : "; unusual for it: ", unusual));
  }
  json::Writer out;
  suggestion.details.push_back({"fits_diagnosis", out.value(name_of(opinion.fit)).take()});
  suggestion.details.push_back({"against_diagnosis", out.array(against).take()});
}

}  // namespace

Suggestion explain(const Differential& differential) {
  const bool has_enough = count_lineage_stains(differential.workup, differential.knowledge) >= kFewestStains;
  Suggestion suggestion = has_enough ? ranked_suggestion(differential) : too_few_stains(differential);
  if (differential.opinion) add_opinion(*differential.opinion, differential.knowledge, suggestion);
  return suggestion;
}

}  // namespace reflexd::ihc
