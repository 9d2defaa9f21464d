#include "engine/classifiers/expression/answer.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "engine/base/strings.hpp"
#include "engine/classifiers/expression/sample/host_tissues.hpp"
#include "engine/classifiers/expression/sample/quality.hpp"
#include "engine/models/percent.hpp"

namespace reflexd::expression {
namespace {

constexpr double kRuledOutBelow = 0.05;
// Short of this a ranking is still given, with a warning: low-grade tumours lie close to their own tissue.
constexpr double kSurelyNormal = 2.0 / 3;
constexpr double kNormalWorthSaying = 0.1;
constexpr std::size_t kClassesNamed = 3;

Detail list_detail(std::string name, const std::vector<std::string>& items) {
  return {std::move(name), json::Writer().array(items).take()};
}

Suggestion failed_quality(const std::vector<QualityFailure>& failures) {
  std::vector<std::string> checks;
  std::vector<std::string> words;
  for (const QualityFailure& failure : failures) {
    if (checks.empty() || checks.back() != failure.check) checks.push_back(failure.check);
    words.push_back(failure.words);
  }
  const std::string reason = join(words, "; ");
  return {.status = SuggestionStatus::kFailedQc,
          .summary = "Failed quality control: " + reason,
          .reason = reason,
          .details = {list_detail("failed_checks", checks)}};
}

// What stands in the way: RNA results in conflict, and the panel's absent genes if there are too few others.
std::vector<std::string> missing_codes(const OriginModel& model, const Profile& profile) {
  std::vector<std::string> missing = profile.unsettled;
  if (model.method->has_enough_genes(profile.levels)) return missing;
  const std::string prefix(profile.scale == Scale::kCt ? codes::kCtPrefix : codes::kTpmPrefix);
  for (const std::size_t gene : model.method->panel()) {
    if (!is_measured(profile.levels[gene])) missing.push_back(prefix + model.genes[gene]);
  }
  return missing;
}

// A laboratory names its own classes, so they are known by how their names begin.
bool is_excluded_by_sex(const std::string& origin, Sex sex) {
  const std::string name = to_lower(origin);
  if (sex == Sex::kFemale) return name.starts_with("prostat");
  const auto begins_with = [&](const char* stem) { return name.starts_with(stem); };
  return sex == Sex::kMale &&
         std::ranges::any_of(std::array{"ovar", "uter", "endometri", "breast"}, begins_with);
}

bool is_normal_tissue(const OriginModel& model, std::size_t label) {
  return std::ranges::count(model.method->normal_classes(), label) > 0;
}

// What to say in place of a ranking, for a sample that is no tumour that the model knows.
std::optional<Suggestion> refusal_of(const OriginModel& model, const Profile& profile,
                                     const Estimate& estimate, const Indices& hosts) {
  if (!estimate.resembles_reference) {
    return failed_quality({{"resemblance",
                            "the profile resembles no tumour that the model knows; check the "
                            "scale of the values and the layout of the card"}});
  }
  if (!estimate.fits_a_class) {
    return not_applicable("the profile fits none of the model's classes; it may be a tumour of another kind");
  }
  const std::size_t closest = highest(estimate.probabilities, 1).front();
  // Beside a known host, every origin takes a little for its most diluted form, so coming first is enough.
  const bool sure = !hosts.empty() || estimate.probabilities[closest] >= kSurelyNormal;
  if (!sure || !is_normal_tissue(model, closest)) return std::nullopt;
  return not_applicable(fmt::format(
      "the profile looks like {}; check how much tumour the sample holds{}", to_lower(model.classes[closest]),
      profile.site.empty() ? ", and give the site that it was taken from" : ""));
}

class Ranker {
 public:
  Ranker(const OriginModel& model, Sex sex, std::vector<double> probabilities)
      : model_(model), sex_(sex), probabilities_(std::move(probabilities)) {}

  Suggestion rank(std::size_t ranked, bool may_rule_out) && {
    const std::string& closest = model_.classes[origins_by_probability().front()];
    const double remaining = apply_sex_rule();
    if (remaining <= normal_share()) {
      return not_applicable(
          fmt::format("the profile resembles only {}, which is not considered for a {} patient; check the "
                      "specimen's identity",
                      closest, name_of(sex_)));
    }
    for (double& probability : probabilities_) probability /= remaining;
    list_classes(ranked, may_rule_out);
    warn_of_normal_tissue();
    if (is_excluded_by_sex(closest, sex_)) {
      // The others have shared out what this class held, so their figures must not stand alone.
      suggestion_.summary +=
          fmt::format("; but the profile is closest to {}, which the sex rule excludes", closest);
      suggestion_.caveats.emplace_back("Check the specimen's identity and the patient's recorded sex.");
    }
    if (*suggestion_.probability < 0.5) {
      suggestion_.caveats.emplace_back("No origin is more likely than not.");
    }
    return std::move(suggestion_);
  }

 private:
  Indices origins_by_probability() const {
    Indices labels = highest(probabilities_, probabilities_.size());
    std::erase_if(labels, [&](std::size_t label) { return is_normal_tissue(model_, label); });
    return labels;
  }

  double apply_sex_rule() {
    std::vector<std::string> excluded;
    for (std::size_t label = 0; label < model_.classes.size(); ++label) {
      if (!is_excluded_by_sex(model_.classes[label], sex_)) continue;
      excluded.push_back(model_.classes[label]);
      probabilities_[label] = 0;
    }
    if (!excluded.empty()) {
      suggestion_.caveats.push_back(
          fmt::format("Not considered for a {} patient: {}.", name_of(sex_), join(excluded, ", ")));
    }
    suggestion_.details.push_back(list_detail("excluded_by_sex", excluded));
    return std::accumulate(probabilities_.begin(), probabilities_.end(), 0.0);
  }

  // Its share stays out of the ranking, whose figures so allow for there being no tumour.
  void warn_of_normal_tissue() {
    const auto normal = model_.method->normal_classes();
    if (normal.empty()) return;
    suggestion_.details.push_back({"normal_tissue", json::to_json(rounded(normal_share()))});
    if (normal_share() < kNormalWorthSaying) return;
    const std::size_t closest =
        std::ranges::max(normal, {}, [&](std::size_t label) { return probabilities_[label]; });
    suggestion_.summary += fmt::format("; but it may be {} ({})", to_lower(model_.classes[closest]),
                                       percent_words(normal_share()));
    suggestion_.caveats.emplace_back("Check how much tumour the sample holds.");
  }

  double normal_share() const {
    const std::vector<double> shares = pick(probabilities_, model_.method->normal_classes());
    return std::accumulate(shares.begin(), shares.end(), 0.0);
  }

  void list_classes(std::size_t ranked, bool may_rule_out) {
    const double tumour = 1 - normal_share();
    std::vector<std::string> named;
    std::vector<std::string> ruled_out;
    for (const std::size_t label : origins_by_probability()) {
      const std::string& origin = model_.classes[label];
      const double probability = probabilities_[label];
      if (is_excluded_by_sex(origin, sex_)) continue;
      if (suggestion_.ranking.size() < ranked) suggestion_.ranking.push_back({origin, rounded(probability)});
      if (named.size() < kClassesNamed) {
        named.push_back(fmt::format("{} ({})", origin, percent_words(probability)));
      } else if (may_rule_out && probability < kRuledOutBelow * tumour) {
        ruled_out.push_back(origin);
      }
    }
    suggestion_.result = suggestion_.ranking.front().name;
    suggestion_.probability = suggestion_.ranking.front().probability;
    suggestion_.summary = join(named, ", then ");
    std::ranges::sort(ruled_out);
    if (!ruled_out.empty()) {
      suggestion_.evidence.push_back("Ruled out, at under 5% each: " + join(ruled_out, "; "));
    }
    suggestion_.details.push_back(list_detail("ruled_out", ruled_out));
  }

  const OriginModel& model_;
  Sex sex_;
  std::vector<double> probabilities_;
  Suggestion suggestion_;
};

void describe_sample(Suggestion& suggestion, const OriginModel& model, const Profile& profile) {
  const auto measured = std::ranges::count_if(profile.levels, is_measured);
  const Indices& panel = model.method->panel();
  std::vector<std::string> evidence{
      fmt::format("{} genes used, {} of them not detected; {} of the {} on the model's panel", measured,
                  std::ranges::count(profile.levels, kUndetected),
                  std::ranges::count_if(pick(profile.levels, panel), is_measured), panel.size())};
  if (profile.rin) evidence.push_back(fmt::format("RIN {}, which passes", *profile.rin));
  if (profile.rna_concentration) {
    evidence.push_back(fmt::format("RNA {} ng/uL, which passes", *profile.rna_concentration));
  }
  suggestion.evidence.insert(suggestion.evidence.begin(), evidence.begin(), evidence.end());
  suggestion.details.push_back({"genes", json::to_json(measured)});

  auto& caveats = suggestion.caveats;
  if (!profile.rin) caveats.emplace_back("RIN was not reported, so it was not checked.");
  if (!profile.rna_concentration) {
    caveats.emplace_back("RNA concentration was not reported, so it was not checked.");
  }
  if (!profile.discordant.empty()) {
    caveats.push_back(fmt::format("Replicates disagree for {}.", first_few(profile.discordant)));
  }
}

void describe_site(Suggestion& suggestion, const OriginModel& model, const Profile& profile,
                   const Indices& hosts) {
  if (model.method->normal_classes().empty()) return;
  const std::vector<std::string> tissues = pick(model.classes, hosts);
  suggestion.details.push_back(list_detail("allowed_for", tissues));
  if (!tissues.empty()) {
    const std::string named = to_lower(join(tissues, " or "));
    suggestion.evidence.push_back(fmt::format(
        "Allowed for {} in the sample{}", named,
        named.find("spleen") == std::string::npos ? "" : "; spleen stands for any lymphoid tissue"));
    return;
  }
  suggestion.caveats.push_back(fmt::format(
      "{}, so tissue around the tumour was not allowed for.",
      profile.site.empty() ? "The site is not known" : "The model knows no normal tissue for this site"));
}

// Whether the model's figures were fitted on the sample's own platform.
bool is_fitted_to(const OriginModel& model, const Profile& profile, Footing footing) {
  const bool same_chemistry = (profile.scale == Scale::kCt) == (model.platform.scale == Scale::kCt);
  return footing == Footing::kCalibrated ||
         (footing == Footing::kOwn && same_chemistry && model.mixed_platforms.empty());
}

void describe_model(Suggestion& suggestion, const OriginModel& model, const Profile& profile,
                    Footing footing) {
  if (!is_fitted_to(model, profile, footing)) {
    suggestion.caveats.emplace_back(
        "The model is not calibrated for this platform, so it rules out no origin.");
  }
  suggestion.caveats.push_back(
      fmt::format("The model knows {} origins, and may call any other tumour one of them.",
                  model.classes.size() - model.method->normal_classes().size()));
  suggestion.caveats.insert(suggestion.caveats.end(), model.caveats.begin(), model.caveats.end());
  suggestion.details.push_back({"calibrated", json::to_json(footing == Footing::kCalibrated)});
}

}  // namespace

Suggestion answer(const OriginModel& model, const Profile& profile, Footing footing, std::size_t ranked) {
  if (footing == Footing::kForeign && model.method->name() == MethodName::kPaper) {
    return not_applicable("this model was trained on another platform; adapt it with reflexd calibrate");
  }
  if (const auto failures = check_quality(profile, model); !failures.empty()) return failed_quality(failures);
  if (auto missing = missing_codes(model, profile); !missing.empty()) {
    return {.status = SuggestionStatus::kIncomplete,
            .summary = "Incomplete: needs " + first_few(missing),
            .missing = std::move(missing)};
  }

  std::span<const double> offsets;
  if (footing == Footing::kCalibrated) offsets = model.calibration->offsets;
  const Indices hosts = host_tissues(model, profile.site);
  Estimate estimate = model.method->estimate(profile.levels, offsets, hosts);
  if (auto refusal = refusal_of(model, profile, estimate, hosts)) return std::move(*refusal);
  Suggestion suggestion = Ranker(model, profile.sex, std::move(estimate.probabilities))
                              .rank(ranked, is_fitted_to(model, profile, footing));
  if (suggestion.status != SuggestionStatus::kOk) return suggestion;
  describe_sample(suggestion, model, profile);
  describe_site(suggestion, model, profile, hosts);
  describe_model(suggestion, model, profile, footing);
  return suggestion;
}

}  // namespace reflexd::expression
