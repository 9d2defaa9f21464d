#pragma once

#include <string>
#include <string_view>

#include "engine/reading/text/report.hpp"

// A second look at a report's statements, by the plain patterns of signs.tsv. It errs towards asking a
// person, and nothing that it finds can close a screen.
namespace reflexd::intake {

// Whether the text has that sign. `found` takes the group of the row that matched.
bool has_sign(std::string_view sign, std::string_view text, std::string* found = nullptr);
std::string without_sign(std::string_view sign, std::string_view text);

// A remark that quotes the statement.
text::TextFinding noted_in(const text::PlacedStatement& placed, std::string part, std::string_view code,
                           std::string_view value);

}  // namespace reflexd::intake
