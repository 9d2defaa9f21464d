#pragma once

#include <string>
#include <string_view>

#include "engine/base/formats/json_writer.hpp"
#include "engine/record/report/report.hpp"

namespace reflexd {

struct RenderedReport {
  std::string json;            // the public form, described in docs/cases.md
  std::string content_digest;  // leaves out the version, times and message ids
};

RenderedReport render(const Report& report);

inline std::string to_json(const Report& report) {
  return render(report).json;
}

// Throws std::runtime_error if the text is not what render() wrote.
Report report_from_json(std::string_view text);

}  // namespace reflexd
