#include <array>

#include "engine/base/strings.hpp"
#include "engine/reading/remarks/remarks.hpp"
#include "engine/reading/text/report.hpp"
#include "tests/fuzz/target.hpp"

namespace reflexd::fuzz {

void exercise(std::string_view input) {
  if (!is_utf8(input)) return;
  const std::array passages{text::Passage{.text = input}};
  const text::ReportReading reading = text::read_report(passages);
  for (const text::TextFinding& remark : intake::remarks_on(reading, "S27-1", true)) {
    require(is_utf8(remark.quote.text), "the guard quotes whole characters");
  }
  for (const text::TextFinding& finding : reading.findings) {
    const Quote& quote = finding.quote;
    require(quote.begin <= quote.end && quote.end <= quote.text.size(), "a result lies within its quotation");
    require(is_utf8(quote.text.substr(0, quote.begin)) && is_utf8(quote.text.substr(quote.end)) &&
                is_utf8(quote.text),
            "a quotation is cut between characters");
  }
}

}  // namespace reflexd::fuzz
