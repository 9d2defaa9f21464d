#include "engine/reading/order/circumstances.hpp"

#include <span>

#include "engine/reading/order/remarks.hpp"

namespace reflexd::intake {
namespace {

constexpr std::size_t kLongestCircumstance = 80;

// A short answer under a code of its own, and so no line of a narrative.
bool is_lone_answer(std::span<const Observation> all, std::size_t index) {
  const Observation& answer = all[index];
  const auto shares_code = [&](std::size_t other) {
    return other < all.size() && all[other].code == answer.code;
  };
  return answer.kind <= ValueKind::kNarrative && answer.status != ResultStatus::kDeleted &&
         !answer.code.empty() && words_of(answer.value).size() <= kLongestCircumstance &&
         !shares_code(index - 1) && !shares_code(index + 1);
}

}  // namespace

void check_circumstances(OrderContext& context) {
  const auto check = [&](std::string_view question, std::string_view answer, const std::string& where) {
    auto doubt = remark_on_circumstance(question, answer);
    if (doubt) context.explain(where, context.remark({}, std::move(*doubt), context.message_time()));
  };
  const Order& order = context.order;
  const bool has_result = context.has_screening_result();
  for (std::size_t i = 0; i < order.observations.size(); ++i) {
    const Observation& each = order.observations[i];
    if (has_result && is_lone_answer(order.observations, i)) {
      check(words_of(each.code), words_of(each.value) + each.unit, each.where);
    } else if (context.kind == ReportKind::kTissue && each.code.empty() &&
               each.status == ResultStatus::kNoResult) {
      check("Cancelled", each.value.text, each.where);
    }
  }
  if (has_result && order.specimens.size() == 1) {
    check("Specimen", words_of(order.specimens.front().type), order.specimens.front().where);
  }
}

}  // namespace reflexd::intake
