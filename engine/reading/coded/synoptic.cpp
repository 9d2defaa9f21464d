#include "engine/reading/coded/synoptic.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "engine/base/strings.hpp"
#include "engine/case/terminology/questions.hpp"
#include "engine/case/tumour_marks.hpp"
#include "engine/models/icdo.hpp"
#include "engine/reading/coded/answers.hpp"
#include "engine/reading/remarks/remarks.hpp"
#include "engine/reading/remarks/signs.hpp"

namespace reflexd::intake {
namespace {

constexpr std::string_view kFallbackSection = "specimen";
// No checklist names so many, and each is compared with every finding.
constexpr std::size_t kMostTemplates = 100;

bool is_only_a_key(const Concept& sent) {
  return sent.text.empty() && !sent.codings.empty() &&
         std::ranges::all_of(sent.codings, [](const Coding& coding) {
           return coding.display.empty() && std::ranges::any_of(coding.code, is_digit);
         });
}

bool shares_code(const Concept& a, const Concept& b) {
  if (a.codings.empty() || b.codings.empty()) return !a.empty() && a == b;
  return a.codings.front().code == b.codings.front().code;
}

bool shows_checklist(const Concept& code) {
  return std::ranges::any_of(code.codings, [](const Coding& coding) {
    const auto system = terminology::code_system(coding.system);
    const auto* question = terminology::standard_question(system, coding.code);
    return system == terminology::CodeSystem::kCap || (question && question->code == "synoptic");
  });
}

bool may_name_cancer(const Observation& unread) {
  const std::string& question = words_of(unread.code);
  const std::string& answer = words_of(unread.value);
  const auto is_cancer_code = [](const Coding& coding) { return has_sign("cancer-code", coding.code); };
  const bool is_yes = is_one_of(to_lower(answer), {"y", "yes", "present", "true"});
  const std::string& words = is_yes ? question : answer;
  return has_sign("cancer-code", answer) || std::ranges::any_of(unread.value.codings, is_cancer_code) ||
         (has_sign("cancer-question", question) && (is_only_a_key(unread.value) || parse_number(answer))) ||
         (has_sign("carcinoma", words) && !has_sign("shallow", words) &&
          !has_sign("denial", question + ' ' + answer) && !has_sign("referral", question));
}

}  // namespace

bool is_fill_in(const Observation& answer, const Observation& next) {
  const bool is_text = next.kind == ValueKind::kString || next.kind == ValueKind::kNarrative;
  // Newer messages put the fill-in under the answer's own key.
  return answer.kind == ValueKind::kCoded && is_text && next.specimen == answer.specimen &&
         next.status == answer.status &&
         (shares_code(next.code, answer.code) || shares_code(next.code, answer.value));
}

bool defers_to_fill_in(const Concept& answer) {
  static const RE2 other(R"((?i)^(other\b|specify\b))");
  return RE2::PartialMatch(trim(words_of(answer)), other);
}

void Synoptic::add_template(const Observation& observation, std::string_view field) {
  if (field == "name" && templates_.size() < kMostTemplates) {
    templates_.push_back(&observation);
  } else {
    context_.explain(observation.where, concatenate({"ignored: the checklist's ", field}));
  }
}

void Synoptic::add_unknown(const Observation& observation) {
  if (observation.status == ResultStatus::kDeleted) return;
  if (!unknown_) unknown_ = &observation;
  if (!unread_cancer_ && may_name_cancer(observation)) unread_cancer_ = &observation;
  // The answer may be a protein's, though nothing says which.
  static const RE2 loss(R"((?i)(loss|absen|lost).*expression|expression.*(loss|absen|lost))");
  if (!is_only_a_key(observation.code) || !RE2::PartialMatch(words_of(observation.value), loss)) return;
  const std::string words =
      abbreviate(words_of(observation.code)) + ": " + abbreviate(words_of(observation.value));
  context_.explain(observation.where,
                   context_.remark(context_.place_of(observation), doubt(triage::Objection::kWorrying, words),
                                   context_.time_of(observation)));
}

// A checklist for one organ may ask for no site, or only for a place within the organ.
void Synoptic::take_organ(const Observation& name) {
  auto [answer, _] = read_concept(codes::kSite, name.value, "", context_.sender);
  const Place place{context_.place_of(name).part, ""};
  const auto is_site = [&](const Assertion& a) { return a.code == codes::kSite && a.part == place.part; };
  const auto is_known_site = [&](const Assertion& a) { return is_site(a) && !a.reading.display.empty(); };
  std::vector<Assertion>& assertions = context_.found.assertions;
  if (answer.reading.display.empty() || name.status == ResultStatus::kDeleted ||
      std::ranges::any_of(assertions, is_known_site)) {
    context_.explain(name.where, "the checklist's name, which adds no site");
    return;
  }
  // Words such as "anterior wall" would outrank it.
  std::erase_if(assertions, [&](const Assertion& a) {
    const std::string& words = a.reading.value;
    return is_site(a) && words.size() > 1 && (words[0] != 'C' || !is_digit(words[1]));
  });
  Assertion& site = context_.assert_that(place, std::string(codes::kSite), std::move(answer.reading),
                                         context_.time_of(name));
  site.origin = Origin::kText;
  site.section = kFallbackSection;
  context_.explain(name.where, site);
}

bool Synoptic::is_checklist() const {
  return !templates_.empty() || shows_checklist(context_.order.service) ||
         std::ranges::any_of(context_.order.observations, shows_checklist, &Observation::code);
}

// Without a histology, either nothing was understood, or some of it came as keys with no words.
bool Synoptic::means_nothing() const {
  const std::vector<Assertion>& assertions = context_.found.assertions;
  const auto is_histology = [](const Assertion& a) {
    return a.code == codes::kHistology && !a.reading.display.empty();
  };
  if (std::ranges::any_of(assertions, is_histology)) return false;
  const auto is_answer = [](const Assertion& a) {
    return a.section != kFallbackSection && !a.code.starts_with(codes::kRemarkPrefix);
  };
  const auto lacks_words = [](const Observation& each) {
    const auto is_key = [](const Concept& sent) {
      return is_only_a_key(sent) &&
             terminology::code_system(sent.codings.front().system) == terminology::CodeSystem::kCap;
    };
    return each.status != ResultStatus::kDeleted && (is_key(each.code) || is_key(each.value));
  };
  return (unknown_ != nullptr && std::ranges::none_of(assertions, is_answer)) ||
         std::ranges::any_of(context_.order.observations, lacks_words);
}

void Synoptic::note_unread_cancer() {
  const std::vector<Assertion>& assertions = context_.found.assertions;
  const auto is_carcinoma = [](const Assertion& a) {
    return a.code == codes::kHistology && icdo::is_carcinoma(a.reading.value) == Truth::kYes;
  };
  if (!unread_cancer_ || context_.kind != ReportKind::kTissue ||
      std::ranges::any_of(assertions, is_carcinoma)) {
    return;
  }
  const std::string words =
      abbreviate(words_of(unread_cancer_->code)) + ": " + abbreviate(words_of(unread_cancer_->value));
  text::TextFinding remark{.code = codes::kPossibleCancer};
  if (std::ranges::count(assertions, codes::kSite, &Assertion::code) > 0) {
    remark.reading.value = kOrganUnsaid;
    remark.quote.text = words;
  } else {
    remark.reading.value = concatenate({"A field that could not be read may name a cancer: \"", words, "\""});
  }
  context_.explain(unread_cancer_->where,
                   context_.remark(context_.default_place, std::move(remark), context_.message_time()));
}

void Synoptic::finish() {
  for (const Observation* name : templates_) take_organ(*name);
  note_unread_cancer();
  if (context_.kind != ReportKind::kTissue || !is_checklist() || !means_nothing()) return;
  const Reading why{.value = "A synoptic report could not be read: its codes mean nothing to reflexd."};
  context_.explain(context_.order.where,
                   context_.remark(context_.default_place, {.code = codes::kPossibleCancer, .reading = why},
                                   context_.message_time()));
}

}  // namespace reflexd::intake
