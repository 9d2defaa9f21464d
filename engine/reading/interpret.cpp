#include "engine/reading/interpret.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "engine/base/strings.hpp"
#include "engine/case/bar_code.hpp"
#include "engine/case/identity.hpp"
#include "engine/case/plate.hpp"
#include "engine/case/terminology/terminology.hpp"
#include "engine/case/unclear.hpp"
#include "engine/reading/order/observations.hpp"
#include "engine/reading/remarks/remarks.hpp"

namespace reflexd {
namespace {

using intake::OrderContext;
using intake::Place;
using intake::ReportKind;

constexpr std::size_t kLongestPartName = 40;

template <typename Item>
void move_to_end(std::vector<Item>& to, std::vector<Item>& from) {
  if (to.empty()) {
    to = std::move(from);
  } else {
    to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
  }
}

// What the orders under one accession, as sent, show together.
struct Siblings {
  bool has_tissue = false;
  std::set<std::string> parts;
  std::set<std::string_view> bar_codes;  // of specimens that name no part
};

std::string_view bar_code(const Specimen& specimen, std::string_view accession) {
  return specimen.is_block || specimen.identifiers.empty() || specimen.identifiers.back() == accession
             ? std::string_view()
             : specimen.identifiers.back();
}

std::string bar_code_part(std::string_view code) {
  return code.empty() ? "" : std::string(terminology::kBarCodePrefix) + abbreviate(code, kLongestPartName);
}

// "Mismatch repair is intact" needs no review where the proteins' own results say the same.
void drop_redundant_summaries(std::vector<Assertion>& assertions) {
  const auto is_summary = [](const Assertion& a) { return a.code == codes::kMismatchRepairUnclear; };
  if (std::ranges::none_of(assertions, is_summary)) return;
  struct Proteins {
    std::set<std::string> read;
    bool any_lost = false;  // or the tumour is MSI-H
  };
  std::map<std::string, Proteins> by_part;
  for (const Assertion& a : assertions) {
    by_part[a.part].any_lost |= a.code == codes::kMsi && a.reading.value == "MSI-H";
    if (!terminology::is_mismatch_repair_stain(a.code) || a.reading.value == "pending") continue;
    by_part[a.part].read.insert(a.code);
    by_part[a.part].any_lost |= a.reading.value != "positive";
  }
  std::erase_if(assertions, [&](const Assertion& a) {
    if (!is_summary(a)) return false;
    const Proteins& proteins = by_part[a.part];
    const std::string& why = a.reading.value;
    if (why == unclear::kIntact) return !proteins.read.empty() && !proteins.any_lost;
    if (why == unclear::kDeficient) return proteins.any_lost;
    return is_one_of(why, {unclear::kBare, unclear::kGarbled, unclear::kIntactElsewhere}) &&
           proteins.read.size() == 4;
  });
}

// A message that deletes a finding and gives it a value at the same time is correcting it.
void let_values_replace_deletions(std::vector<Assertion>& assertions) {
  const auto is_deletion = [](const Assertion& a) { return a.standing == Standing::kDeleted; };
  if (std::ranges::none_of(assertions, is_deletion)) return;
  const auto slot = [](const Assertion& a, const std::string& part) {
    return std::tuple(part, a.block, a.code, a.instance, a.origin, a.time);
  };
  std::set<decltype(slot(assertions.front(), ""))> deleted;
  for (const Assertion& a : assertions) {
    if (is_deletion(a)) deleted.insert(slot(a, a.part));
  }
  decltype(deleted) replaced;
  for (Assertion& a : assertions) {
    // A deletion that names no part reaches the only one.
    const auto deletion = deleted.find(slot(a, deleted.contains(slot(a, a.part)) ? a.part : ""));
    if (deletion == deleted.end() || is_deletion(a) || a.standing == Standing::kConfirmed) continue;
    if (a.standing == Standing::kPreliminary) {
      // It cannot displace a final value by itself, so the deletion stays, and comes first.
      a.time += std::chrono::microseconds(1);
    } else {
      a.standing = Standing::kCorrected;
      replaced.insert(*deletion);
    }
  }
  std::erase_if(assertions,
                [&](const Assertion& a) { return is_deletion(a) && replaced.contains(slot(a, a.part)); });
}

// A mistyped year would otherwise outrank every correction. A clock in the wrong zone is within the
// tolerance.
void distrust_times(Case& update, Instant received) {
  constexpr std::chrono::hours kTolerance{26};
  const auto limit = [&](Instant& time) {
    if (time > received + kTolerance) {
      time = received + (time.time_since_epoch() % std::chrono::milliseconds(1));
    }
  };
  limit(update.patient_time);
  for (Assertion& assertion : update.assertions) limit(assertion.time);
  for (Withdrawal& withdrawal : update.withdrawals) limit(withdrawal.time);
  for (Notice& notice : update.notices) limit(notice.time);
}

// A snapshot speaks at one time, so that its withdrawal spares all that it says itself.
void replace_earlier_messages(Case& update, const std::string& sender) {
  Instant time = update.assertions.empty() ? update.patient_time : Instant::min();
  for (const Assertion& assertion : update.assertions) {
    if (assertion.section != "specimen" || time == Instant::min()) time = std::max(time, assertion.time);
  }
  for (Assertion& assertion : update.assertions) assertion.time = time;
  for (Notice& notice : update.notices) notice.time = time;
  update.withdrawals.push_back({.sender = sender, .time = time});
}

// Either patient may be the right one, so the results of the first must not close the screen.
Assertion doubt_of_two_patients(OrderContext& left_out) {
  std::vector<std::string> abnormal;
  for (const Assertion& result : left_out.found.assertions) {
    if (intake::is_abnormal(result.code, result.reading.value)) {
      abnormal.push_back(terminology::label(result.code));
    }
  }
  std::string words = "its message also gave this accession to another patient, whose results were left out";
  if (!abnormal.empty()) words += ", among them an abnormal " + abbreviate(join(abnormal, ", "));
  text::TextFinding doubt =
      intake::doubt(abnormal.empty() ? triage::Objection::kUnplain : triage::Objection::kWorrying, words);
  doubt.reading.display = unclear::kOwnWords;
  return left_out.remark({}, std::move(doubt), left_out.message_time());
}

class Interpreter {
 public:
  Interpreter(const Submission& submission, const Receipt& receipt, const Settings& settings)
      : submission_(submission),
        receipt_(receipt),
        settings_(settings),
        sender_(settings.sender(submission.sender)) {}

  Interpretation run() && {
    const std::vector<Order>& orders = submission_.orders;
    if (orders.size() > 1 || (orders.size() == 1 && orders[0].specimens.size() > 1)) survey_siblings();
    for (const Order& order : orders) take_order(order);
    for (Case& update : result_.cases) {
      std::ranges::sort(update.parts);
      update.parts.erase(std::ranges::unique(update.parts).begin(), update.parts.end());
      distrust_times(update, receipt_.time);
      drop_redundant_summaries(update.assertions);
      let_values_replace_deletions(update.assertions);
      if (sender_.snapshot) replace_earlier_messages(update, submission_.sender);
    }
    return std::move(result_);
  }

 private:
  // A sheet or a text file is pathology by the user's choice, and need not name its patient.
  bool is_plain_file() const { return submission_.type == "table" || submission_.type == "text"; }

  void survey_siblings() {
    for (const Order& order : submission_.orders) {
      const auto accession = intake::accession_of(order, sender_);
      if (!accession) continue;
      Siblings& siblings = siblings_[order.accession];
      siblings.has_tissue =
          siblings.has_tissue || is_plain_file() || intake::report_kind(order) == ReportKind::kTissue;
      for (const Specimen& specimen : order.specimens) {
        Place place = intake::place_of(specimen, *accession, sender_);
        if (!place.part.empty()) {
          siblings.parts.insert(std::move(place.part));
        } else if (const std::string_view code = bar_code(specimen, *accession); !code.empty()) {
          siblings.bar_codes.insert(code);
        }
      }
    }
  }

  void locate(OrderContext& context) const {
    static const Siblings none;
    const Order& order = context.order;
    const auto found = siblings_.find(order.accession);
    const Siblings& siblings = found == siblings_.end() ? none : found->second;
    context.kind = is_plain_file() ? ReportKind::kTissue : intake::report_kind(order);
    if (context.kind == ReportKind::kUnknown && siblings.has_tissue) context.kind = ReportKind::kTissue;

    // What the accession pattern leaves over may name the part.
    if (order.accession != context.accession) {
      context.default_place = intake::place_of(order.accession, context.accession, sender_);
    }
    for (const Specimen& specimen : order.specimens) {
      Place place = intake::place_of(specimen, context.accession, sender_);
      if (place.part.empty()) place = context.default_place;
      // Several specimens are never pooled, even if only their bar codes tell them apart.
      if (place.part.empty() && siblings.bar_codes.size() > 1) {
        place.part = bar_code_part(bar_code(specimen, context.accession));
      }
      // Its code still keeps one block's result from replacing another's.
      if (specimen.is_block && place.block.empty() && place.part.empty() && !specimen.identifiers.empty()) {
        place.block = abbreviate(specimen.identifiers.back(), kLongestPartName);
      }
      if (!place.part.empty()) context.found.parts.push_back(place.part);
      context.places.push_back(std::move(place));
    }
    if (context.default_place.part.empty() && siblings.parts.size() == 1) {
      context.default_place.part = *siblings.parts.begin();
    }
  }

  // The message's only bar code, if it is all that says where this order's results belong.
  std::string_view lone_bar_code(const OrderContext& context) const {
    const Order& order = context.order;
    const bool is_placed =
        std::ranges::any_of(context.places, [](const Place& place) { return !place.part.empty(); });
    if (is_placed || (order.specimens.empty() && !context.default_place.part.empty())) return {};
    if (const auto found = siblings_.find(order.accession); found != siblings_.end()) {
      return found->second.bar_codes.size() == 1 ? *found->second.bar_codes.begin() : "";
    }
    return order.specimens.empty() ? "" : bar_code(order.specimens.front(), order.accession);
  }

  // It is kept with the results, because a later message may bring another specimen's.
  void file_under_bar_code(OrderContext& context) const {
    const std::string part = bar_code_part(lone_bar_code(context));
    if (part.empty()) return;
    for (Assertion& assertion : context.found.assertions) {
      if (assertion.part.empty()) assertion.part = part;
    }
    for (Withdrawal& withdrawal : context.found.withdrawals) {
      if (withdrawal.part.empty()) withdrawal.part = part;
    }
  }

  void take_order(const Order& order) {
    const auto accession = intake::accession_of(order, sender_);
    OrderContext context{submission_, receipt_, settings_, sender_, order};
    if (accession) context.accession = *accession;
    locate(context);
    intake::read_observations(context);
    if (is_plain_file() && order.service.text == kPlateSection) {
      const Place& place = context.places.empty() ? context.default_place : context.places.front();
      replace_earlier_plates(context.found, place.part, context.message_time());
    }
    file_under_bar_code(context);

    // A molecular report that is corrected or deleted may take findings away and bring none.
    const bool takes_back =
        context.kind == ReportKind::kMolecular &&
        std::ranges::count(context.found.withdrawals, false, &Withdrawal::preliminary_only) > 0;
    const auto is_remark = [](const Assertion& a) { return a.code.starts_with(codes::kRemarkPrefix); };
    const auto is_doubt = [](const Assertion& a) { return a.code == codes::kDoubt; };
    const bool has_findings = !std::ranges::all_of(context.found.assertions, is_remark) ||
                              !context.errors.empty() ||
                              (!accession && std::ranges::any_of(context.found.assertions, is_doubt));
    const bool has_unread =
        std::ranges::count(context.found.assertions, codes::kUnreadDocument, &Assertion::code) > 0;
    const bool concerns_case =
        accession && (context.kind == ReportKind::kTissue || takes_back || has_unread ||
                      std::ranges::any_of(context.found.assertions, is_doubt));
    if (!has_findings && !concerns_case) {
      context.explain(order.where, "ignored: nothing in this order is for reflexd");
      if (accession && context.kind == ReportKind::kMolecular) {
        move_to_end(result_.unmapped, context.unmapped);
      }
    } else if (auto filed = accession ? file(context) : fail(accession.error()); filed) {
      move_to_end(result_.errors, context.errors);
      move_to_end(result_.unmapped, context.unmapped);
    } else if (has_findings || filed.error().fault != Fault::kMissing) {
      context.explanations.clear();
      context.explain(order.where, "refused: " + filed.error().cause);
      result_.errors.push_back(std::move(filed.error()));
    }
    move_to_end(result_.explanations, context.explanations);
  }

  // Adds what the order found to its case.
  Result<> file(OrderContext& context) {
    const Order& order = context.order;
    REFLEXD_TRY(Patient patient, intake::patient_of(order, settings_));
    if (patient.ids.empty() && !is_plain_file()) {
      return fail(Fault::kMissing, order.where, "these results have no patient number");
    }

    const bool is_alone = submission_.orders.size() == 1;
    const std::size_t index =
        is_alone ? 0 : case_index_.try_emplace(context.accession, result_.cases.size()).first->second;
    if (index == result_.cases.size()) {
      Case& update = result_.cases.emplace_back(std::move(context.found));
      update.key = {sender_.laboratory, submission_.test, context.accession};
      update.patient = std::move(patient);
      update.patient_time = context.message_time();
      update.collected = order.collected;
      update.naming = order.naming;
      update.imported = receipt_.imported;
      return {};
    }
    Case& update = result_.cases[index];
    if (const auto difference = contradiction(update.patient, patient)) {
      update.assertions.push_back(doubt_of_two_patients(context));
      return fail(Fault::kConflict, order.where,
                  fmt::format("accession {} is also another patient's in this message ({} differs), so these "
                              "results are left out",
                              context.accession, *difference));
    }
    absorb_patient(update, patient, update.patient_time);
    update.naming.add(order.naming);
    if (order.collected &&
        (!update.collected || last_instant(*order.collected) < last_instant(*update.collected))) {
      update.collected = order.collected;
    }
    move_to_end(update.parts, context.found.parts);
    move_to_end(update.assertions, context.found.assertions);
    move_to_end(update.withdrawals, context.found.withdrawals);
    move_to_end(update.notices, context.found.notices);
    return {};
  }

  const Submission& submission_;
  const Receipt& receipt_;
  const Settings& settings_;
  const SenderSettings& sender_;
  std::map<std::string_view, Siblings> siblings_;
  std::map<std::string, std::size_t> case_index_;
  Interpretation result_;
};

}  // namespace

Interpretation interpret(const Submission& submission, const Receipt& receipt, const Settings& settings) {
  return Interpreter(submission, receipt, settings).run();
}

}  // namespace reflexd
