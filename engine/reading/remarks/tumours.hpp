#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "engine/reading/text/report.hpp"

namespace reflexd::intake {

std::set<std::string_view> parts_with_carcinoma(const text::ReportReading& reading);

// Cancers that the reader may have missed or run together, and the marks that tell tumours apart.
std::vector<text::TextFinding> remarks_on_tumours(const text::ReportReading& reading);

}  // namespace reflexd::intake
