#include "engine/reading/order/observations.hpp"

#include <list>
#include <optional>
#include <span>

#include <re2/re2.h>

#include "engine/base/strings.hpp"
#include "engine/reading/coded/answers.hpp"
#include "engine/reading/coded/findings.hpp"
#include "engine/reading/coded/synoptic.hpp"
#include "engine/reading/coded/variants.hpp"
#include "engine/reading/order/circumstances.hpp"
#include "engine/reading/order/narrative.hpp"
#include "engine/reading/recognition.hpp"
#include "engine/screening/guard/guard.hpp"

namespace reflexd::intake {
namespace {

using terminology::Aspect;
using terminology::Question;

constexpr std::size_t kLongestSectionName = 60;
constexpr std::size_t kLongestShortAnswer = 24;

// Whether a plain name means the finding in this kind of report.
bool fits_kind(const Question& question, ReportKind kind) {
  if (kind == ReportKind::kTissue) return true;
  if (question.code.starts_with(codes::kStainPrefix)) {
    return kind == ReportKind::kMolecular && !question.shared_name;
  }
  return kind == ReportKind::kMolecular || question.code == codes::kMethylation;
}

bool is_text(const Observation& observation) {
  return observation.kind == ValueKind::kNarrative || observation.kind == ValueKind::kString;
}

std::string document_name(const Observation& attachment) {
  return "document " + abbreviate(words_of(attachment.code), kLongestSectionName);
}

class ObservationReader {
 public:
  explicit ObservationReader(OrderContext& context)
      : context_(context), findings_(context), variants_(context), synoptic_(context), narrative_(context) {}

  void run() {
    const std::vector<Observation>& observations = context_.order.observations;
    context_.found.assertions.reserve(context_.kind == ReportKind::kTissue ? observations.size() : 0);
    for (std::size_t i = 0; i < observations.size(); ++i) {
      const Observation& observation = observations[i];
      if (observation.kind >= ValueKind::kAttachment) {
        take_attachment(observation);
      } else if (observation.code.empty()) {
        take_unlabelled(observation);
      } else {
        i += take_labelled(std::span(observations).subspan(i)) - 1;
      }
    }
    findings_.finish();
    variants_.finish();
    if (!narrative_.empty()) narrative_.read();
    note_unread_documents();
    check_circumstances(context_);
    if (context_.kind == ReportKind::kTissue) describe_specimens();
    synoptic_.finish();
  }

 private:
  bool reads_text() const { return context_.kind != ReportKind::kOther; }

  bool is_relevant() const {
    return context_.kind == ReportKind::kTissue || context_.kind == ReportKind::kMolecular;
  }

  void take_attachment(const Observation& observation) {
    if (observation.kind == ValueKind::kDocument) {
      const std::string name = document_name(observation);
      narrative_.add(observation, name, text::Section::kReport);
    } else if (observation.status != ResultStatus::kDeleted) {
      attachments_.push_back(&observation);
    }
  }

  // A picture or a link beside a report illustrates it. Alone, it may be the report.
  void note_unread_documents() {
    const bool stands_alone = context_.found.assertions.empty() && narrative_.empty();
    for (const Observation* attachment : attachments_) {
      const bool is_unread = attachment->kind == ValueKind::kUnread;
      if (!is_relevant() || !(is_unread || stands_alone)) {
        context_.explain(attachment->where, "ignored: a picture or a link, which is stored but not read");
        continue;
      }
      const std::string why = is_unread ? attachment->value.text : "it is a picture or a link";
      Assertion& remark = context_.remark(context_.place_of(*attachment),
                                          {.code = codes::kUnreadDocument, .reading = {.value = why}},
                                          context_.time_of(*attachment));
      // A readable document under the same code, sent as a correction, takes it back.
      remark.origin = Origin::kText;
      remark.section = document_name(*attachment);
      context_.explain(attachment->where, remark);
    }
  }

  // Results that reflexd does not read may still bear on screening.
  void pass_over(const Observation& observation, std::string_view why) {
    context_.explain(observation.where, why);
    context_.account_for(observation, words_of(observation.value));
  }

  void take_unlabelled(const Observation& observation) {
    if (reads_text() && (is_text(observation) || observation.status == ResultStatus::kDeleted)) {
      narrative_.add_unlabelled(observation);
    } else {
      pass_over(observation, "ignored: it has no code");
    }
  }

  // Returns how many observations it used: an answer may wrap over several lines of text.
  std::size_t take_labelled(std::span<const Observation> rest) {
    const Observation& observation = rest.front();
    Recognition recognition = recognise(observation.code, context_.sender);
    std::optional<Question>& question = recognition.question;
    if (!question) question = question_of_order(observation);
    if (recognition.ignored) {
      context_.explain(observation.where, "ignored: the sender's code map says so");
    } else if (recognition.is_text) {
      const Concept& code = observation.code;
      narrative_.add(
          observation,
          abbreviate(code.codings.empty() ? code.text : code.codings.front().code, kLongestSectionName),
          text::section_named(words_of(code)).value_or(text::Section::kReport));
    } else if (!question) {
      if (!variants_.add_named_test(observation)) take_unrecognised(observation);
    } else if (recognition.by_name && !fits_kind(*question, context_.kind)) {
      if (!variants_.add_named_test(observation)) {
        pass_over(observation, "ignored: this is not a tissue or cytology report");
      }
    } else if (!take_unless_finding(observation, *question)) {
      return take_finding(rest, std::move(*question));
    }
    return 1;
  }

  // A reference laboratory names its test in the order, and calls the observation only "Result".
  std::optional<Question> question_of_order(const Observation& observation) const {
    static const RE2 result(R"((?i)\s*(test |final )?results?( summary)?\s*)");
    if (!RE2::FullMatch(words_of(observation.code), result)) return std::nullopt;
    const std::string& answer = words_of(observation.value);
    if (answer.size() > kLongestShortAnswer || triage::mentions_screening(answer)) return std::nullopt;
    auto question = recognise(context_.order.service, context_.sender).question;
    const bool is_one_test =
        question && (question->aspect == Aspect::kSequencing ||
                     is_one_of(question->code, {codes::kMethylation, codes::kBraf, codes::kMsi}));
    const bool is_readable =
        is_one_test && (question->code.empty() ||
                        read_concept(question->code, observation.value, "", context_.sender).answer.outcome !=
                            text::Answer::Outcome::kUnreadable);
    return is_readable ? question : std::nullopt;
  }

  // Returns false if the observation is for the reader of findings.
  bool take_unless_finding(const Observation& observation, const Question& question) {
    if (question.aspect == Aspect::kSection) {
      const auto section = from_name<text::Section>(question.code).value_or(text::Section::kDiagnosis);
      if (reads_text()) narrative_.add(observation, question.code, section);
    } else if (question.aspect == Aspect::kVariant) {
      variants_.add_field(observation, question.code);
    } else if (question.aspect == Aspect::kTemplate) {
      synoptic_.add_template(observation, question.code);
    } else if (question.aspect == Aspect::kSequencing) {
      if (!variants_.add_test(observation, false)) variants_.add_unread_test(observation);
    } else if (question.aspect == Aspect::kBlood && question.code.empty()) {
      pass_over(observation, "ignored: a blood test");
    } else {
      return question.code == codes::kGermline && variants_.add_test(observation, true);
    }
    return true;
  }

  static bool continues(std::span<const Observation> lines, std::size_t index) {
    return index < lines.size() && lines[0].kind == ValueKind::kNarrative &&
           lines[index].kind == ValueKind::kNarrative && lines[index].code == lines[0].code &&
           lines[index].specimen == lines[0].specimen && lines[index].status == lines[0].status &&
           lines[index].sub_id == lines[0].sub_id;
  }

  // The lines at the start of `lines` that make one answer, and how many they are.
  static std::pair<std::optional<Observation>, std::size_t> join_lines(std::span<const Observation> lines) {
    std::optional<Observation> joined;
    std::size_t count = 1;
    for (; continues(lines, count); ++count) {
      if (!joined) joined = lines[0];
      joined->value.text += '\n' + lines[count].value.text;
    }
    return {std::move(joined), count};
  }

  std::size_t take_finding(std::span<const Observation> lines, Question question) {
    if (lines.size() > 1 && is_fill_in(lines[0], lines[1])) {
      const auto [fill_in, count] = join_lines(lines.subspan(1));
      findings_.read_with_fill_in(lines[0], fill_in ? *fill_in : lines[1], std::move(question));
      return 1 + count;
    }
    const auto [joined, count] = join_lines(lines);
    const Observation& whole = joined ? *joined : lines[0];
    if (question.code == codes::kMismatchRepairUnclear && is_text(whole) &&
        text::names_stain(whole.value.text)) {
      // One answer for the whole panel, protein by protein.
      for (const Observation& line : lines.first(count)) {
        narrative_.add(line, "mismatch-repair", text::Section::kMicroscopic);
      }
    } else {
      findings_.read(whole, std::move(question));
    }
    return count;
  }

  void take_unrecognised(const Observation& observation) {
    const Concept& code = observation.code;
    const Coding coding =
        code.codings.empty() ? Coding{.code = code.text, .display = code.text} : code.codings.front();
    const std::string& answer = words_of(observation.value);
    const auto section = text::section_named(words_of(code));
    // A few words under an unknown code are more likely an answer than a section.
    const bool is_long = answer.size() > kLongestShortAnswer;
    const bool is_prose = observation.kind == ValueKind::kNarrative ||
                          (is_text(observation) && is_long && coding.display.empty());
    const bool is_section = section && (is_text(observation) || observation.kind == ValueKind::kNone);
    if (!is_relevant()) {
      pass_over(observation, "ignored: reflexd does not know this code");
    } else if (is_prose && narrative_.is_continued_by(observation, section)) {
      narrative_.add_unlabelled(observation);
    } else if (!is_section && !(is_prose && is_long) &&
               triage::mentions_screening(coding.display + ' ' + answer)) {
      take_as_sentence(observation, coding);
      context_.unmapped.push_back({coding, context_.accession});
    } else {
      if (is_section || is_prose) {
        narrative_.add(observation, abbreviate(coding.code, kLongestSectionName),
                       section.value_or(text::Section::kReport));
      }
      if (is_section || (is_prose && (is_long || answer.empty()))) return;
      context_.explain(observation.where, "ignored: reflexd does not know this code");
      synoptic_.add_unknown(observation);
      context_.unmapped.push_back({coding, context_.accession});
    }
  }

  void take_as_sentence(const Observation& observation, const Coding& question) {
    const std::string& answer = words_of(observation.value);
    Observation& sentence = sentences_.emplace_back(observation);
    sentence.value = {.text = answer.empty() || question.display.empty()
                                  ? answer
                                  : question.display + ": " + answer + (observation.unit == "%" ? "%" : "")};
    narrative_.add(sentence, abbreviate(question.code, kLongestSectionName), text::Section::kMicroscopic);
  }

  void describe_specimens() {
    for (std::size_t i = 0; i < context_.places.size(); ++i) {
      const Specimen& specimen = context_.order.specimens[i];
      if (!describe_specimen(i, codes::kSite, specimen.site)) {
        describe_specimen(i, codes::kSite, specimen.type);
      }
      if (!describe_specimen(i, codes::kProcedure, specimen.collection_method)) {
        describe_specimen(i, codes::kProcedure, specimen.type);
      }
    }
  }

  // A specimen's description is made at the bench, so any observation or diagnosis outranks it.
  bool describe_specimen(std::size_t index, std::string_view code, const Concept& words) {
    if (words.empty()) return false;
    auto [answer, _] = read_concept(code, words, "", context_.sender);
    const bool is_known = answer.outcome == text::Answer::Outcome::kRead &&
                          (code != codes::kSite || !answer.reading.display.empty());
    if (!is_known) return false;
    Assertion& assertion = context_.assert_that({context_.places[index].part, ""}, std::string(code),
                                                std::move(answer.reading), context_.message_time());
    assertion.origin = Origin::kText;
    assertion.section = "specimen";
    context_.explain(context_.order.specimens[index].where, assertion);
    return true;
  }

  OrderContext& context_;
  FindingReader findings_;
  VariantReader variants_;
  Synoptic synoptic_;
  std::list<Observation> sentences_;  // the narrative points into it
  Narrative narrative_;
  std::vector<const Observation*> attachments_;  // that gave no text
};

}  // namespace

void read_observations(OrderContext& context) {
  ObservationReader(context).run();
}

}  // namespace reflexd::intake
