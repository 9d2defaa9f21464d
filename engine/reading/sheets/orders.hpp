#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "engine/base/formats/table/records.hpp"
#include "engine/reading/sheets/columns.hpp"
#include "engine/reading/sheets/read.hpp"
#include "engine/reading/submission.hpp"

namespace reflexd::sheets {

// Gathers a table's rows into orders. Whatever kind of table it is, the columns for the patient, the
// collection date, the part and the block are read here. Rows that agree in all of them share an order.
class OrderBook {
 public:
  // Both must outlive it.
  OrderBook(const Records& records, const Options& options);

  const Columns& columns() const { return columns_; }

  // Starts on a row. `accession` is what the file gives, or empty. `specimen` is the identifier of its part
  // or block, if that is known other than from a column.
  Result<> open(const TableRow& row, std::string_view accession, std::string_view specimen = "");

  // Adds a result to the row last opened. One that could not be read costs only itself.
  void add(Result<Observation> result);

  void warn(Error warning) { submission_.warnings.push_back(std::move(warning)); }

  // Spares a long sheet the copies that a growing list leaves behind.
  void expect_orders(std::size_t count) { submission_.orders.reserve(count); }

  Submission take();

 private:
  Result<Order> read_order(const TableRow& row);
  void leave_out(const TableRow& row, Role role, std::string_view cause);
  Result<std::optional<Timestamp>> date_in(const TableRow& row, Role role);
  Result<std::string> specimen_in(const TableRow& row, std::string_view accession) const;

  const Records& records_;
  const Options& options_;
  Columns columns_;
  std::optional<DateOrder> date_order_;
  Submission submission_;
  std::unordered_map<std::string, std::size_t> orders_;
  std::size_t current_ = 0;
};

// Refuses more results than the options allow, before any memory is spent on them.
Result<> check_result_count(std::size_t count, const Options& options);

// A result under one of reflexd's own codes.
Observation measurement(const std::string& code, double number, std::string where);
Observation worded_result(const std::string& code, std::string_view words, std::string where);

}  // namespace reflexd::sheets
