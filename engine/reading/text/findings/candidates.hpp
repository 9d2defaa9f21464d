#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "engine/reading/text/findings/description.hpp"
#include "engine/reading/text/scope/zones.hpp"

namespace reflexd::text {

// One of the places where a report describes a part: its site, histology or grade, say.
struct Candidate {
  Described described;
  std::size_t passage = 0;
  Zone* zone = nullptr;
  bool preliminary = false;

  std::string_view code() const { return described.mention.code; }
  const std::string& value() const { return described.mention.reading.value; }
};

// Whether `offered` describes a part better than `held`, which came first.
bool supersedes(const Candidate& offered, const Candidate& held);

// Two synoptic reports of one part, for two places in its organ.
bool is_second_tumour(const Candidate& a, const Candidate& b);

}  // namespace reflexd::text
