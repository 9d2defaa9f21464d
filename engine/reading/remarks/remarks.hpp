#pragma once

#include <string_view>
#include <vector>

#include "engine/reading/text/report.hpp"
#include "engine/screening/guard/guard.hpp"

namespace reflexd::intake {

// Whether the result is one that screening looks for.
bool is_abnormal(std::string_view code, std::string_view value);
bool could_close(std::string_view code, std::string_view value);

text::TextFinding doubt(triage::Objection objection, std::string_view words);

// The other accessions that the words name, as in "block A1 of S26-101" or "S26-101-B2".
std::vector<text::TextFinding> sources_in(std::string_view words, std::string_view accession);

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

// For an order's clinical information, which may say that the patient has Lynch syndrome.
std::optional<text::TextFinding> remark_on_history(std::string_view history);

// Tells remarks of one code apart.
std::string remark_instance(const text::TextFinding& remark);

}  // namespace reflexd::intake
