#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/reading/text/report.hpp"

// A second look at a report's statements, by the plain patterns of signs.tsv. It errs towards asking a
// person, and nothing that it finds can close a screen.
namespace reflexd::intake {

// Whether the text has that sign. `found` takes the pattern's first group.
bool has_sign(std::string_view sign, std::string_view text, std::string* found = nullptr);
std::string without_sign(std::string_view sign, std::string_view text);

std::set<std::string_view> parts_with_carcinoma(const text::ReportReading& reading);

// Cancers that the reader may have missed or run together, results that are taken back, and germline
// variants.
void add_signs(const text::ReportReading& reading, std::vector<text::TextFinding>& remarks);

}  // namespace reflexd::intake
