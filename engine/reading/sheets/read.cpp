#include "engine/reading/sheets/read.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/base/formats/table/numbers.hpp"
#include "engine/base/formats/table/records.hpp"
#include "engine/base/formats/table/workbook.hpp"
#include "engine/base/strings.hpp"
#include "engine/case/finding.hpp"
#include "engine/case/plate.hpp"
#include "engine/reading/sheets/cases.hpp"
#include "engine/reading/sheets/genes/matrix.hpp"
#include "engine/reading/sheets/genes/qpcr.hpp"
#include "engine/reading/sheets/nuclei.hpp"
#include "engine/reading/sheets/orders.hpp"

namespace reflexd::sheets {
namespace {

// Enough for each well of the largest plate.
constexpr std::size_t kMostWarnings = 2000;

template <typename Choice>
Result<> set_choice(std::optional<Choice>& option, std::string_view name, std::string_view value) {
  option = from_name<Choice>(to_lower(value));
  if (option) return {};
  constexpr auto kChoices = names_of(Choice{});
  return fail(Fault::kInvalid, std::string(name),
              "must be one of " + join({kChoices.begin(), kChoices.end()}, ", "));
}

Result<Submission> read_wells(const Table& table, const Options& options) {
  REFLEXD_TRY(QpcrExport plate, read_qpcr_export(table));
  REFLEXD_CHECK(check_result_count(plate.results.rows.size(), options));
  OrderBook book(plate.results, options);
  for (const Well& well : plate.wells) {
    const TableRow& row = plate.results.rows[well.row];
    REFLEXD_CHECK(book.open(row, well.sample));
    const std::string code = std::string(codes::kCtPrefix) + well.gene;
    Observation ct = well.ct ? measurement(code, *well.ct, row.where())
                             : worded_result(code, kUndeterminedCt, row.where());
    ct.sub_id = well.position;
    book.add(std::move(ct));
  }
  // Even a sample with no well left replaces what an earlier plate said of it.
  for (const Well& well : plate.unread) {
    if (!options.accession.empty() && !equals_ignoring_case(well.sample, options.accession)) continue;
    REFLEXD_CHECK(book.open(plate.results.rows[well.row], well.sample));
  }
  for (Error& warning : plate.warnings) book.warn(std::move(warning));
  Submission submission = book.take();
  for (Order& order : submission.orders) order.service.text = kPlateSection;
  std::ranges::move(plate.errors, std::back_inserter(submission.errors));
  return submission;
}

Result<Submission> read_any_kind(Table table, const Options& options) {
  if (is_qpcr_export(table)) return read_wells(table, options);
  REFLEXD_TRY(Records records, to_records(std::move(table)));
  if (has_genes_in_rows(records)) {
    REFLEXD_TRY(records, samples_from_columns(records));
  }
  REFLEXD_CHECK(check_distinct_columns(records));
  return is_table_of_nuclei(records) ? read_nuclei(records, options) : read_cases(records, options);
}

// A report's sentences split at their commas too, so the header must be known and most rows must fit it.
bool has_known_layout(const Records& records) {
  const auto most_rows = [&](const auto& fits) {
    return 2 * std::ranges::count_if(records.rows, fits) >= std::ssize(records.rows);
  };
  if (is_table_of_nuclei(records) || has_genes_in_rows(records) || has_genes_in_columns(records)) {
    if (most_rows(has_numeric_cell)) return true;
  }
  return holds_cases(records) && most_rows([](const TableRow& row) { return row.size() > 1; });
}

}  // namespace

Result<> set_option(Options& options, std::string_view name, std::string_view value) {
  if (name == "scale") return set_choice(options.scale, name, value);
  if (name == "stain-scale") return set_choice(options.stain_scale, name, value);
  if (name == "dates") return set_choice(options.dates, name, value);
  if (name == "decimal") return set_choice(options.table.decimal_mark, name, value);
  if (name == "accession") {
    options.accession = trim(value);
  } else if (name == "charset") {
    options.table.charset = value;
  } else if (name == "worksheet") {
    options.table.worksheet = value;
  } else if (name == "pixel-size") {
    REFLEXD_TRY(options.pixel_size, read_pixel_size(value));
  } else {
    return fail(Fault::kUnsupported, abbreviate(name), "is not an option for reading tables");
  }
  return {};
}

Result<Submission> read(std::string_view bytes, const Options& options) {
  REFLEXD_TRY(Table table, read_table(bytes, options.table));
  REFLEXD_TRY(Submission submission, read_any_kind(std::move(table), options));
  if (std::vector<Error>& warnings = submission.warnings; warnings.size() > kMostWarnings) {
    const std::size_t more = warnings.size() - kMostWarnings;
    warnings.resize(kMostWarnings);
    warnings.push_back({Fault::kTooLarge, "", fmt::format("and {} more", more)});
  }
  return submission;
}

bool is_table(std::string_view bytes) {
  if (is_office_file(bytes)) return true;
  // Any bytes are Latin-1, which keeps the layout whatever the true character set is.
  Result<Table> table = read_table(bytes, {.charset = is_utf8(bytes) ? "UTF-8" : "ISO-8859-1"});
  if (!table) return false;
  if (is_qpcr_export(*table)) return true;
  if (const auto records = to_records(*table)) return has_known_layout(*records);
  return has_known_layout(
      {.header = table->rows.front(), .rows = {table->rows.begin() + 1, table->rows.end()}});
}

}  // namespace reflexd::sheets
