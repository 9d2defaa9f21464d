#pragma once

#include <string>
#include <vector>

#include "engine/record/report/report.hpp"

// A report in a line or two, for lists.
namespace reflexd {

// Why a pathologist should open it: a review, results that disagree, a doubt about the diagnosis, failed
// quality control.
std::vector<std::string> reasons_to_look(const Report& report);

// Each part's site, procedure and type, with any recorded diagnosis.
std::vector<std::string> specimen_lines(const Report& report);

// Each part's screening state and the suggestions that have an answer.
std::vector<std::string> suggestion_lines(const Report& report);

// Each part's other findings.
std::vector<std::string> result_lines(const Report& report);

}  // namespace reflexd
