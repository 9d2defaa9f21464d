#pragma once

#include <string_view>
#include <vector>

#include "engine/reading/text/report.hpp"

namespace reflexd::intake {

// The remarks on a report's text, as findings: each objection of the guard that the reader's results do not
// answer, a possible cancer, and each accession that it names. `is_tissue` says that the order is known to
// be about tissue, whatever the text holds.
std::vector<text::TextFinding> remarks_on(const text::ReportReading& reading, std::string_view accession,
                                          bool is_tissue);

// The same for a coded result's name and answer, which were read as `value`, or not at all if that is empty.
std::optional<text::TextFinding> remark_on_answer(std::string_view question, std::string_view answer,
                                                  std::string_view code, std::string_view value);

// For an answer that is sent beside a screening result, such as "Control: failed".
std::optional<text::TextFinding> remark_on_circumstance(std::string_view question, std::string_view answer);

// Tells remarks of one code apart.
std::string remark_instance(const text::TextFinding& remark);

}  // namespace reflexd::intake
