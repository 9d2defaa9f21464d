#include "engine/reading/text/passage.hpp"

#include <algorithm>
#include <iterator>

#include "engine/reading/text/columns.hpp"
#include "engine/reading/text/scope/quotation.hpp"
#include "engine/reading/text/scope/sentences.hpp"
#include "engine/reading/text/screen/molecular.hpp"
#include "engine/reading/text/screen/proteins.hpp"

namespace reflexd::text {

Span span_of_words(const Tokens& tokens, std::string_view words) {
  const auto index_at = [&](const char* place) {
    const auto token = std::ranges::lower_bound(tokens.list, place - tokens.text.data(), {}, &Token::begin);
    return static_cast<std::size_t>(token - tokens.list.begin());
  };
  const std::size_t first =
      std::min(tokens.skip(index_at(words.begin()), {Kind::kStop}, 1), tokens.size() - 1);
  std::size_t last = std::max(index_at(words.end()), first + 1);
  while (last > first + 1 && tokens[last - 1].is(Kind::kStop)) --last;
  return {first, last};
}

std::vector<Mention> results_in(const ParsedPassage& passage, const TumourLineages& lineages) {
  ColumnTables tables = read_column_tables(passage.tokens);
  std::vector<Mention> results = read_results(passage.tokens, lineages);
  for (const auto read : {read_proteins, read_molecular}) {
    for (ScreenResult& result :
         passage.tokens.size() == 0 ? std::vector<ScreenResult>() : read(passage.statements, "")) {
      const Span span = span_of_words(passage.tokens, result.words);
      results.push_back(result.code.empty() ? quoted_result(span)
                                            : Mention{result.code, std::move(result.reading), span});
    }
  }
  std::erase_if(results, [&](const Mention& result) { return overlaps(tables.spans, result.span); });
  std::ranges::move(tables.results, std::back_inserter(results));
  for (Mention& result : results) {
    if (overlaps(passage.quotations, result.span)) result = quoted_result(result.span);
  }
  return results;
}

const Zone& zone_at(const std::vector<Zone>& zones, std::size_t token) {
  return *(std::ranges::upper_bound(zones, token, {}, [](const Zone& zone) { return zone.span.first; }) - 1);
}

}  // namespace reflexd::text
