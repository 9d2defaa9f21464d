#include "storage/database/values/parameters.hpp"

#include <algorithm>

#include "engine/base/digest.hpp"

namespace reflexd::storage {

Parameter::Parameter(const std::vector<std::string>& array) {
  std::string literal = "{";
  for (const std::string& element : array) {
    literal += literal.size() == 1 ? "\"" : ",\"";
    for (const char c : element) {
      if (c == '"' || c == '\\') literal += '\\';
      literal += c;
    }
    literal += '"';
  }
  text_ = literal + '}';
}

Parameter Parameter::bytes(std::string_view bytes) {
  return "\\x" + to_hex(bytes);
}

Statement& Statement::add(std::string_view sql, const Parameters& values) {
  std::size_t used = 0;
  for (const char c : sql) {
    if (c == '?') {
      parameters_.push_back(values.at(used++));
      sql_ += '$' + std::to_string(parameters_.size());
    } else {
      sql_ += c;
    }
  }
  sql_ += ' ';
  return *this;
}

Statement& Statement::and_if(std::string_view condition, const Parameter& value) {
  if (!value.text() || value.text()->empty()) return *this;
  return add("AND").add(condition,
                        Parameters(static_cast<std::size_t>(std::ranges::count(condition, '?')), value));
}

}  // namespace reflexd::storage
