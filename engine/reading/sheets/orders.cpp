#include "engine/reading/sheets/orders.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "engine/base/formats/table/numbers.hpp"
#include "engine/base/strings.hpp"
#include "engine/case/terminology/sex.hpp"
#include "engine/reading/sheets/dates.hpp"

namespace reflexd::sheets {
namespace {

constexpr int kOldestAge = 130;
constexpr std::array kOrderRoles{Role::kPatient,   Role::kFamilyName, Role::kGivenName, Role::kSex,
                                 Role::kBirthDate, Role::kAge,        Role::kCollected};

// One date such as 25/03/2026 settles the others, unless another contradicts it.
std::optional<DateOrder> date_order_of(const Records& records, const Columns& columns) {
  std::set<DateOrder> shown;
  for (const TableRow& row : records.rows) {
    for (const Role role : {Role::kBirthDate, Role::kCollected}) {
      const std::string_view cell = columns.cell(row, role);
      if (const auto order = cell.empty() ? std::nullopt : order_shown_by(cell)) shown.insert(*order);
    }
  }
  return shown.size() == 1 ? std::optional(*shown.begin()) : std::nullopt;
}

// Whole years from "47", "47.5" or "47 years".
std::optional<int> age_written(std::string_view cell) {
  const std::size_t unit = std::min(cell.find_first_of("yY"), cell.size());
  if (!is_one_of(to_lower(cell.substr(unit)), {"", "y", "yr", "yrs", "year", "years"})) return std::nullopt;
  const auto years = read_small_number(trim(cell.substr(0, unit)));
  return years && *years >= 0 && *years <= kOldestAge ? std::optional(static_cast<int>(*years))
                                                      : std::nullopt;
}

// Any text can be a name, so the rows that a spreadsheet spoilt alike would be one case's or one patient's.
Result<> check_name(std::string_view cell) {
  if (is_error_cell(cell)) {
    return fail(Fault::kInvalid, "",
                fmt::format("'{}' is the error of a spreadsheet's formula", abbreviate(cell)));
  }
  if (!is_rounded_to_exponent(cell)) return {};
  return fail(
      Fault::kInvalid, "",
      fmt::format("'{}' is a long number that a spreadsheet has rounded; format the column as text, and "
                  "enter its numbers again",
                  abbreviate(cell)));
}

Result<> check_names(const Records& records, const Columns& columns, const TableRow& row,
                     std::string_view accession) {
  for (const Role role : {Role::kAccession, Role::kSample, Role::kPart, Role::kBlock, Role::kPatient,
                          Role::kFamilyName, Role::kGivenName}) {
    if (const auto name = check_name(columns.cell(row, role)); !name) {
      return fail(Fault::kInvalid, records.where(row, *columns.find(role)), name.error().cause);
    }
  }
  // A matrix gives it under no such header.
  const auto name = check_name(accession);
  return name ? name : fail(Fault::kInvalid, records.where(row), name.error().cause);
}

// "B2" from "S27-101-B2" or "B2".
std::string without_accession(std::string_view cell, std::string_view accession) {
  const bool prefixed = cell.size() > accession.size() + 1 && cell[accession.size()] == '-' &&
                        equals_ignoring_case(cell.substr(0, accession.size()), accession);
  return to_upper(prefixed ? cell.substr(accession.size() + 1) : cell);
}

Observation own_result(const std::string& code, ValueKind kind, std::string value, std::string where) {
  return {.code = {.codings = {{.system = "99RFX", .code = code}}},
          .kind = kind,
          .value = {.text = std::move(value)},
          .where = std::move(where)};
}

}  // namespace

OrderBook::OrderBook(const Records& records, const Options& options)
    : records_(records),
      options_(options),
      columns_(records.header),
      date_order_(options.dates ? options.dates : date_order_of(records, columns_)),
      submission_{.type = "table", .warnings = records.passed_over} {}

Result<> OrderBook::open(const TableRow& row, std::string_view accession, std::string_view specimen) {
  if (accession.empty()) accession = options_.accession;
  if (accession.empty()) {
    return fail(Fault::kMissing, records_.where(row),
                "no accession; give it in a column headed Accession, or give the accession with the file");
  }
  if (!options_.accession.empty() && !equals_ignoring_case(accession, options_.accession)) {
    return fail(
        Fault::kConflict, records_.where(row),
        fmt::format("the file gives accession '{}', but another was given with it", abbreviate(accession)));
  }
  REFLEXD_CHECK(check_names(records_, columns_, row, accession));
  REFLEXD_TRY(std::string identifier, specimen_in(row, accession));
  if (identifier.empty()) identifier = specimen;

  std::string key = fmt::format("{}\n{}", accession, identifier);
  for (const Role role : kOrderRoles) key.append("\n").append(columns_.cell(row, role));
  const auto [entry, is_new] = orders_.emplace(std::move(key), submission_.orders.size());
  current_ = entry->second;
  if (!is_new) return {};

  REFLEXD_TRY(Order order, read_order(row));
  order.accession = accession;
  if (!identifier.empty()) order.specimens.push_back({.identifiers = {identifier}, .where = order.where});
  submission_.orders.push_back(std::move(order));
  return {};
}

void OrderBook::add(Result<Observation> result) {
  if (!result) {
    submission_.errors.push_back(std::move(result.error()));
    return;
  }
  Order& order = submission_.orders.at(current_);
  if (!order.specimens.empty()) result->specimen = 0;
  order.observations.push_back(std::move(*result));
}

Submission OrderBook::take() {
  return std::move(submission_);
}

Result<Order> OrderBook::read_order(const TableRow& row) {
  // SP is surgical pathology: a sheet's CEA or ER is a stain, not the blood test of that name.
  Order order{.department = "SP", .where = records_.where(row)};
  Patient& patient = order.patient;
  if (const auto number = columns_.cell(row, Role::kPatient); !number.empty()) {
    patient.ids.push_back({.value = std::string(number)});
  }
  patient.family_name = columns_.cell(row, Role::kFamilyName);
  patient.given_name = columns_.cell(row, Role::kGivenName);
  REFLEXD_TRY(patient.birth_date, date_in(row, Role::kBirthDate));
  REFLEXD_TRY(order.collected, date_in(row, Role::kCollected));

  const auto sex = terminology::sex_named(columns_.cell(row, Role::kSex));
  if (!sex) leave_out(row, Role::kSex, "is not female, male, other or unknown");
  patient.sex = sex.value_or(Sex::kUnknown);
  if (const auto age = columns_.cell(row, Role::kAge); !is_one_of(to_lower(age), {"", "-", "?", "unknown"})) {
    patient.stated_age = age_written(age);
    if (!patient.stated_age) leave_out(row, Role::kAge, "is not an age in years");
  }
  return order;
}

// The row's results still count, since one of them may be abnormal.
void OrderBook::leave_out(const TableRow& row, Role role, std::string_view cause) {
  submission_.errors.push_back({Fault::kInvalid, records_.where(row, *columns_.find(role)),
                                fmt::format("'{}' {}", abbreviate(columns_.cell(row, role)), cause)});
}

// Fails only if the fault is the whole file's, such as an order of dates that nobody has given.
Result<std::optional<Timestamp>> OrderBook::date_in(const TableRow& row, Role role) {
  const std::string_view cell = columns_.cell(row, role);
  if (cell.empty()) return std::nullopt;
  const auto date = read_date(cell, date_order_);
  if (date) return *date;
  Error error{date.error().fault, records_.where(row, *columns_.find(role)), date.error().cause};
  if (error.fault != Fault::kInvalid) return fail(std::move(error));
  submission_.errors.push_back(std::move(error));
  return std::nullopt;
}

Result<std::string> OrderBook::specimen_in(const TableRow& row, std::string_view accession) const {
  const std::string part = without_accession(columns_.cell(row, Role::kPart), accession);
  const std::string block = without_accession(columns_.cell(row, Role::kBlock), accession);
  if (part.empty() && block.empty()) return "";
  if (block.empty()) return fmt::format("{}-{}", accession, part);

  // Parts and blocks alternate letters and digits: B and 2 make B2, and 2 and B make 2B.
  const auto follows_part = [&](char c) { return is_digit(c) != is_digit(part.back()) || c == '-'; };
  if (!part.empty() && block.size() > part.size() && block.starts_with(part) &&
      follows_part(block[part.size()])) {
    return fmt::format("{}-{}", accession, block);
  }
  const bool names_its_part = std::ranges::any_of(block, is_digit) && std::ranges::any_of(block, is_letter);
  if (part.empty() == names_its_part) {
    const bool joined = part.empty() || follows_part(block.front());
    return fmt::format("{}-{}{}{}", accession, part, joined ? "" : "-", block);
  }
  return fail(
      Fault::kConflict, records_.where(row, *columns_.find(Role::kBlock)),
      part.empty()
          ? fmt::format("block '{}' does not say which part it is from; add a Part column", abbreviate(block))
          : fmt::format("block '{}' is not from part '{}'", abbreviate(block), abbreviate(part)));
}

Result<> check_result_count(std::size_t count, const Options& options) {
  if (count <= options.max_findings) return {};
  return fail(
      Fault::kTooLarge, "",
      fmt::format("the table holds {} results, and the limit is {}; split it", count, options.max_findings));
}

Observation measurement(const std::string& code, double number, std::string where) {
  return own_result(code, ValueKind::kNumber, fmt::format("{:.15g}", number), std::move(where));
}

Observation worded_result(const std::string& code, std::string_view words, std::string where) {
  return own_result(code, ValueKind::kString, std::string(words), std::move(where));
}

}  // namespace reflexd::sheets
