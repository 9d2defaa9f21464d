#include "engine/classifiers/msi/histology.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "engine/base/embedded.hpp"
#include "engine/base/formats/json_writer.hpp"
#include "engine/base/strings.hpp"
#include "engine/case/terminology/terminology.hpp"
#include "engine/classifiers/msi/features.hpp"
#include "engine/learning/training/finding_rows.hpp"
#include "engine/models/parameters.hpp"
#include "engine/models/percent.hpp"

namespace reflexd::msi {
namespace {

constexpr std::string_view kHistologyName = "msi-histology";
constexpr std::string_view kProbabilityRange = "probability_range";

using Features = std::array<Feature, kFeatureCount>;

struct WeightedSum {
  double intercept = 0;
  std::array<double, kFeatureCount> weights{};

  // The lowest and highest totals that the unknown features allow.
  Interval over(const Features& features) const {
    Interval total{intercept, intercept};
    for (std::size_t i = 0; i < kFeatureCount; ++i) {
      if (features[i].truth == Truth::kNo) continue;
      const double otherwise = features[i].truth == Truth::kYes ? weights[i] : 0;
      total.low += std::min(weights[i], otherwise);
      total.high += std::max(weights[i], otherwise);
    }
    return total;
  }
};

Result<WeightedSum> decode_sum(const json::Value& parameters, std::string_view name) {
  WeightedSum sum;
  REFLEXD_TRY(sum.intercept, number_parameter(parameters[name], "intercept"));
  const Features features = read_features({});
  for (std::size_t i = 0; i < kFeatureCount; ++i) {
    REFLEXD_TRY(sum.weights[i], number_parameter(parameters[name], features[i].name));
  }
  return sum;
}

double logistic(double log_odds) {
  return rounded(1 / (1 + std::exp(-log_odds)));
}

std::string range_json(double low, double high) {
  return json::Writer().array(std::array{low, high}).take();
}

bool has_test_result(const Evidence& evidence) {
  return std::ranges::any_of(evidence.findings, [](const Finding& finding) {
    return (finding.code == codes::kMsi || terminology::is_mismatch_repair_stain(finding.code)) &&
           !is_one_of(finding.reading.value, {"pending", "indeterminate", "equivocal"});
  });
}

class HistologyModel final : public training::FindingsClassifier {
 public:
  HistologyModel(const WeightedSum& score, const WeightedSum& cut_off, const WeightedSum& log_count)
      : score_(score), cut_off_(cut_off), log_count_(log_count) {}

  std::optional<Suggestion> classify(const Evidence& evidence, const Settings& /*settings*/) const override {
    if (!has_bowel_tumour(evidence)) return std::nullopt;
    const Gate gate = check_setting(evidence);
    if (gate.declined()) return gate.obstacle();

    const Features features = read_features(evidence);
    Suggestion suggestion = explain(features);
    gate.annotate(suggestion);
    if (suggestion.missing.empty()) {
      add_estimate(features, *lymphocyte_count(evidence), suggestion);
    } else {
      add_range(features, suggestion);
    }
    if (evidence.value(codes::kMucin) == "absent" && features.back().truth == Truth::kYes) {
      suggestion.caveats.emplace_back("Mucin is reported absent, but the mucinous histology implies it.");
    }
    suggestion.caveats.emplace_back(
        has_test_result(evidence)
            ? "This part's mismatch-repair or MSI results outweigh this estimate."
            : "Histology cannot exclude MSI; a low score is no reason to omit testing.");
    return suggestion;
  }

 private:
  std::vector<std::string> inputs() const override {
    std::vector<std::string> codes;
    for (const Feature& feature : read_features({})) codes.emplace_back(feature.code);
    return codes;
  }

  std::vector<Candidate> ranking_of(const Suggestion& suggestion) const override {
    std::vector<Candidate> ranking{{"MSS", rounded(1 - *suggestion.probability)},
                                   {"MSI-H", *suggestion.probability}};
    std::ranges::stable_sort(ranking, std::greater<>(), &Candidate::probability);
    return ranking;
  }

  Suggestion explain(const Features& features) const {
    Suggestion suggestion;
    std::vector<std::string> scoring;
    std::vector<std::string> not_scoring;
    for (std::size_t i = 0; i < kFeatureCount; ++i) {
      const Feature& feature = features[i];
      if (feature.truth == Truth::kYes) {
        scoring.push_back(fmt::format("{} ({:+})", feature.present, score_.weights[i]));
      }
      if (feature.truth == Truth::kNo) not_scoring.emplace_back(feature.absent);
      if (feature.truth == Truth::kUnknown) suggestion.missing.emplace_back(feature.code);
    }
    if (!scoring.empty()) suggestion.evidence.push_back("Points towards MSI-H: " + join(scoring, ", ") + ".");
    if (!not_scoring.empty()) {
      suggestion.evidence.push_back("Adds nothing to the score: " + join(not_scoring, ", ") + ".");
    }
    return suggestion;
  }

  void add_estimate(Features features, double lymphocytes, Suggestion& suggestion) const {
    const double score = rounded(score_.over(features).low);
    suggestion.probability = logistic(cut_off_.over(features).low);
    suggestion.summary =
        fmt::format("Chance of MSI-H {} (score {:.1f})", percent_words(*suggestion.probability), score);

    // The second model weighs the count itself in place of the cut-off.
    features[kLymphocyteFeature].truth = Truth::kNo;
    const double by_count = logistic(log_count_.over(features).low +
                                     log_count_.weights[kLymphocyteFeature] * std::log2(lymphocytes + 1));
    suggestion.evidence.push_back(fmt::format("Weighing the count itself ({:g} per field) gives {}.",
                                              lymphocytes, percent_words(by_count)));
    suggestion.details = {{"score", json::to_json(score)}, {"probability_log_til", json::to_json(by_count)}};
  }

  void add_range(const Features& features, Suggestion& suggestion) const {
    const Interval score = score_.over(features);
    const Interval log_odds = cut_off_.over(features);
    const Interval chance{logistic(log_odds.low), logistic(log_odds.high)};
    suggestion.status = SuggestionStatus::kIncomplete;
    suggestion.summary =
        score.is_point()
            ? fmt::format("Chance of MSI-H {} (score {:.1f}), if the method applies",
                          percent_words(chance.low), score.low)
            : fmt::format("Chance of MSI-H between {} and {} (score {:.1f} to {:.1f})",
                          percent_words(chance.low), percent_words(chance.high), score.low, score.high);
    suggestion.details = {{"score_range", range_json(rounded(score.low), rounded(score.high))},
                          {std::string(kProbabilityRange), range_json(chance.low, chance.high)}};
  }

  WeightedSum score_;
  WeightedSum cut_off_;
  WeightedSum log_count_;
};

Result<std::unique_ptr<const Classifier>> decode_histology(const json::Value& parameters) {
  REFLEXD_TRY(const WeightedSum score, decode_sum(parameters, "score"));
  REFLEXD_TRY(const WeightedSum cut_off, decode_sum(parameters, "probability"));
  REFLEXD_TRY(const WeightedSum log_count, decode_sum(parameters, "probability_log_til"));
  return std::make_unique<const HistologyModel>(score, cut_off, log_count);
}

}  // namespace

ClassifierKind histology_kind() {
  return {kHistologyName, has_bowel_tumour,
          [] { return std::string(shipped_file("classifiers/msi/histology.json")); }, decode_histology};
}

std::optional<double> lowest_probability(std::span<const Suggestion> suggestions) {
  const auto suggestion = std::ranges::find(suggestions, kHistologyName, &Suggestion::classifier);
  if (suggestion == suggestions.end()) return std::nullopt;
  const auto detail = std::ranges::find(suggestion->details, kProbabilityRange, &Detail::name);
  if (detail == suggestion->details.end()) return suggestion->probability;
  const auto range = json::parse(detail->json);
  return range ? range->elements().front().number() : std::nullopt;
}

}  // namespace reflexd::msi
