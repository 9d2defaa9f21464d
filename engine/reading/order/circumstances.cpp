#include "engine/reading/order/circumstances.hpp"

#include <algorithm>

#include "engine/base/strings.hpp"
#include "engine/case/terminology/terminology.hpp"
#include "engine/case/unclear.hpp"
#include "engine/reading/recognition.hpp"
#include "engine/reading/remarks/attribution.hpp"
#include "engine/reading/remarks/remarks.hpp"
#include "engine/reading/remarks/signs.hpp"
#include "engine/screening/guard/guard.hpp"

namespace reflexd::intake {
namespace {

using triage::Objection;

constexpr std::size_t kLongestField = 80;

// The short answers under codes of their own, which so are no lines of a narrative.
std::vector<const Observation*> fields_among(const std::vector<Observation>& all) {
  std::vector<const Observation*> fields;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Observation& each = all[i];
    const auto shares_code = [&](std::size_t other) {
      return other < all.size() && all[other].code == each.code;
    };
    if (each.kind <= ValueKind::kNarrative && each.status != ResultStatus::kDeleted && !each.code.empty() &&
        words_of(each.value).size() <= kLongestField && !shares_code(i - 1) && !shares_code(i + 1)) {
      fields.push_back(&each);
    }
  }
  return fields;
}

class Circumstances {
 public:
  explicit Circumstances(OrderContext& context)
      : context_(context), order_(context.order), has_result_(context.has_screening_result()) {}

  void check() {
    if (order_.progress == Progress::kCancelled) check_cancellation();
    if (is_unfinished()) doubt_ordered_test(ResultStatus::kPending, {});
    if (!order_.history.empty()) add(remark_on_history(order_.history), order_.where);
    check_pairs();
    const bool has_flags = std::ranges::any_of(order_.observations, is_flagged);
    if (!has_result_ && !has_flags && context_.kind != ReportKind::kMolecular) return;

    const std::vector<const Observation*> fields = fields_among(order_.observations);
    const bool is_screening = has_result_ || std::ranges::any_of(fields, &Circumstances::names_screening) ||
                              triage::mentions_screening(words_of(order_.service));
    if (!is_screening) return;
    for (const Observation* field : fields) check_field(*field);
    check_variant(fields);
    if (has_result_) check_specimen();
  }

 private:
  static bool names_screening(const Observation* field) {
    return triage::mentions_screening(words_of(field->code) + ' ' + words_of(field->value));
  }

  void add(std::optional<text::TextFinding> remark, const std::string& where) {
    if (remark) context_.explain(where, context_.remark({}, std::move(*remark), context_.message_time()));
  }

  void check_cancellation() {
    for (const Observation& note : order_.observations) {
      if (note.code.empty() && context_.kind == ReportKind::kTissue) {
        add(remark_on_circumstance("Cancelled", note.value.text), note.where);
      }
    }
    const auto is_duplicate = [](const Observation& note) { return has_sign("duplicate", note.value.text); };
    if (std::ranges::none_of(order_.observations, is_duplicate)) {
      doubt_ordered_test(ResultStatus::kNoResult, unclear::kTakenBack);
    }
  }

  // A pending result speaks for itself. A pending sign-out leaves the results beside it in doubt.
  bool is_unfinished() const {
    const auto awaits_sign_out = [&](const Observation& field) {
      return field.status == ResultStatus::kPending && !recognise(field.code, context_.sender).question;
    };
    return has_result_ ? std::ranges::any_of(order_.observations, awaits_sign_out)
                       : order_.progress == Progress::kAwaited;
  }

  void doubt_ordered_test(ResultStatus status, std::string_view mark) {
    const Observation test{.code = order_.service, .status = status, .where = order_.where};
    if (has_sign("stain-panel", words_of(order_.service))) {
      for (const std::string_view code : terminology::kRepairStains) context_.doubt(test, code, mark);
    } else if (const auto question = recognise(order_.service, context_.sender).question;
               question && terminology::is_screening_result(question->code)) {
      context_.doubt(test, question->code, mark);
    }
  }

  // "Antibody: MSH6" and then "Result: Lost", or that result alone under an order for "MSH6 repeat".
  void check_pairs() {
    const std::vector<Observation>& all = order_.observations;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i].status == ResultStatus::kDeleted || !has_sign("result-field", words_of(all[i].code))) {
        continue;
      }
      const std::string& test = i == 0 ? words_of(order_.service) : words_of(all[i - 1].value);
      const bool is_unread =
          i == 0 ? !has_result_ && all.size() == 1 && has_sign("protein", test) : has_sign("test-name", test);
      const std::string& answer = words_of(all[i].value);
      if (!is_unread || answer.size() > kLongestField) continue;
      auto remark = remark_on_answer(test, answer, {}, {});
      if (remark && remark->reading.value != name_of(Objection::kNormal)) {
        add(std::move(remark), all[i].where);
      }
    }
  }

  void check_field(const Observation& field) {
    const std::string& name = words_of(field.code);
    const std::string answer = words_of(field.value) + field.unit;
    if (has_result_) {
      add(remark_on_circumstance(name, is_flagged(field) ? answer + " (flagged)" : answer), field.where);
    }
    if (has_sign("source", name)) {
      for (text::TextFinding& source : sources_in(answer, context_.accession)) {
        add(std::move(source), field.where);
      }
    }
    if (std::string block; has_sign("block-field", name) && has_sign("block", answer, &block)) {
      keep_apart(to_upper(block));
    }

    // The sender calls it abnormal, and nothing that was read says why.
    const auto is_abnormal_result = [](const Assertion& a) {
      return is_abnormal(a.code, a.reading.value) || a.code == codes::kMismatchRepairUnclear ||
             a.reading.value == "detected";
    };
    const bool is_on_topic = triage::mentions_screening(name + ' ' + words_of(order_.service));
    if (is_flagged(field) && is_on_topic && !recognise(field.code, context_.sender).question &&
        std::ranges::none_of(context_.found.assertions, is_abnormal_result)) {
      Assertion& unread = context_.assert_that(
          context_.place_of(field), std::string(codes::kMismatchRepairUnclear),
          {.value = abbreviate(name) + " is flagged as abnormal"}, context_.time_of(field));
      context_.explain(field.where, unread);
    }
  }

  // A repeat on another block must not replace an abnormal result, as a later result on the same one would.
  // A correction still does.
  void keep_apart(const std::string& block) {
    std::vector<Assertion>& assertions = context_.found.assertions;
    for (std::size_t i = 0, count = assertions.size(); i < count; ++i) {
      const Assertion& result = assertions[i];
      if (!terminology::is_screening_result(result.code) || result.origin != Origin::kCoded ||
          !result.block.empty()) {
        continue;
      }
      if (result.standing > Standing::kFinal) {
        Assertion in_block = result;
        in_block.block = block;
        assertions.push_back(std::move(in_block));
      } else if (result.standing == Standing::kFinal && is_abnormal(result.code, result.reading.value)) {
        assertions[i].block = block;
      }
    }
  }

  // "Gene: PMS2" and "Classification: Pathogenic", under a laboratory's own codes.
  void check_variant(const std::vector<const Observation*>& fields) {
    std::string gene;
    const auto names_gene = [&](const Observation* field) {
      return has_sign("gene", words_of(field->value), &gene) &&
             !recognise(field->code, context_.sender).question;
    };
    const auto is_pathogenic = [](const Observation* field) {
      return has_sign("pathogenic", words_of(field->value));
    };
    if (std::ranges::none_of(fields, is_pathogenic) || std::ranges::none_of(fields, names_gene)) return;
    text::TextFinding remark = doubt(Objection::kConcern, gene + ": pathogenic");
    remark.reading.display = to_upper(gene);
    add(std::move(remark), order_.where);
  }

  void check_specimen() {
    add(remark_on_circumstance("Test", words_of(order_.service)), order_.where);
    if (is_control(order_)) {
      add(doubt(Objection::kUnplain, "Test: " + words_of(order_.service)), order_.where);
    }
    if (order_.specimens.size() != 1) return;
    const Specimen& specimen = order_.specimens.front();
    add(remark_on_circumstance("Specimen", words_of(specimen.type)), specimen.where);
    if (!specimen.unfit.empty()) {
      add(doubt(Objection::kUnplain, "Specimen: " + specimen.unfit), specimen.where);
    }
  }

  OrderContext& context_;
  const Order& order_;
  bool has_result_;
};

}  // namespace

void check_circumstances(OrderContext& context) {
  if (context.kind != ReportKind::kOther) Circumstances(context).check();
}

}  // namespace reflexd::intake
