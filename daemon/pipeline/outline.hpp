#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/runtime/config/configuration.hpp"
#include "engine/record/report/report_json.hpp"

namespace reflexd::daemon {

// Just enough of a report to tell, at the next one, what must be delivered and what has left the queue.
struct Outline {
  struct Answer {
    std::string part;
    std::string classifier;
    SuggestionStatus status = SuggestionStatus::kOk;
  };

  std::vector<Answer> suggestions;
  std::map<std::string, triage::State> triage;  // by part
  std::string screening;  // a digest of the report but for its suggestions, if other cases can change that
};

Outline outline_of(const Report& report);

std::string to_json(const Outline& outline);
Outline outline_from_json(std::string_view text);  // empty text is an empty outline

// Whether the destination's filters let this suggestion through.
bool takes(const Destination& destination, std::string_view classifier, SuggestionStatus status);
bool takes_triage(const Destination& destination);
bool covers(const Destination& destination, const CaseKey& key);

// Whether a new version is to be queued: it, or the one before, has something that the destination takes. A
// report's text repeats the findings, so nearly every version is news; the courier drops any that is not.
bool has_news_for(const Destination& destination, const CaseKey& key, const Outline& before,
                  const Outline& after);

}  // namespace reflexd::daemon
