#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "engine/reading/text/findings/results.hpp"
#include "engine/reading/text/roles/statements.hpp"
#include "engine/reading/text/scope/zones.hpp"

namespace reflexd::text {

struct ParsedPassage {
  std::vector<Statement> statements;
  Tokens tokens;
  std::vector<Zone> zones;
  std::vector<Span> quotations;
  std::vector<Span> preliminary;
};

// The tokens that some words of their text gave, or else the next one.
Span span_of_words(const Tokens& tokens, std::string_view words);

// The results of prose, of lists and of tables, with a doubt in place of each that is another specimen's.
std::vector<Mention> results_in(const ParsedPassage& passage, const TumourLineages& lineages);

const Zone& zone_at(const std::vector<Zone>& zones, std::size_t token);

}  // namespace reflexd::text
