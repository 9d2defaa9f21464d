#include "daemon/pipeline/outline.hpp"

#include <algorithm>

#include "engine/case/json_fields.hpp"

namespace reflexd::daemon {

Outline outline_of(const Report& report) {
  Outline outline;
  for (const PartReport& part : report.parts) {
    for (const Suggestion& each : part.suggestions) {
      outline.suggestions.push_back({part.part, each.classifier, each.status});
    }
    if (part.triage) outline.triage[part.part] = part.triage->state;
  }
  return outline;
}

std::string to_json(const Outline& outline) {
  json::Writer out;
  out.object([&] {
    out.key("suggestions").array(outline.suggestions, [&](const Outline::Answer& s) {
      out.array([&] { out.value(s.part).value(s.classifier).value(s.status); });
    });
    out.key("triage").object([&] {
      for (const auto& [part, state] : outline.triage) out.member(part, state);
    });
    out.member_if("screening", outline.screening);
  });
  return out.take();
}

Outline outline_from_json(std::string_view text) {
  if (text.empty()) return {};
  const json::Document root = fields::read_document(text);
  Outline outline{fields::read_each(root["suggestions"], [](const json::Value& s) {
    return Outline::Answer{s[0].string(), s[1].string(), fields::read_enum<SuggestionStatus>(s[2])};
  })};
  for (const json::Value& part : root["triage"].members()) {
    outline.triage[std::string(part.key)] = fields::read_enum<triage::State>(part);
  }
  outline.screening = root["screening"].view();
  return outline;
}

bool takes(const Destination& destination, std::string_view classifier, SuggestionStatus status) {
  const auto allows = [](const auto& filter, const auto& value) {
    return filter.empty() || std::ranges::find(filter, value) != filter.end();
  };
  return allows(destination.classifiers, classifier) && allows(destination.statuses, status);
}

bool takes_triage(const Destination& destination) {
  return takes(destination, kTriageName, SuggestionStatus::kOk);
}

bool covers(const Destination& destination, const CaseKey& key) {
  return destination.test_cases == key.test &&
         (destination.laboratory.empty() || destination.laboratory == key.laboratory);
}

bool has_news_for(const Destination& destination, const CaseKey& key, const Outline& before,
                  const Outline& after) {
  const auto takes_any = [&](const Outline& outline) {
    return (!outline.triage.empty() && takes_triage(destination)) ||
           std::ranges::any_of(outline.suggestions, [&](const Outline::Answer& s) {
             return takes(destination, s.classifier, s.status);
           });
  };
  return covers(destination, key) && (takes_any(before) || takes_any(after));
}

}  // namespace reflexd::daemon
