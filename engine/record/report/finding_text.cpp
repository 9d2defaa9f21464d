#include "engine/record/report/finding_text.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "engine/base/strings.hpp"
#include "engine/base/wording.hpp"
#include "engine/case/terminology/terminology.hpp"

namespace reflexd {
namespace {

constexpr std::array kSpecimenCodes{codes::kSite, codes::kProcedure, codes::kHistology};
constexpr std::size_t kLongestList = 12;

// Findings that come by the hundred.
struct BulkFindings {
  std::string_view prefix;
  std::string_view noun;
};
constexpr std::array kBulkFindings{BulkFindings{codes::kCtPrefix, "Ct value"},
                                   BulkFindings{codes::kTpmPrefix, "TPM value"},
                                   BulkFindings{codes::kNucleusPrefix, "nucleus measurement"}};

// A mismatch-repair protein that stains is the normal result, so "positive" would mislead.
std::string_view stain_word(const Finding& finding) {
  const std::string& value = finding.reading.value;
  if (!terminology::is_mismatch_repair_stain(finding.code)) return value;
  if (value == "positive") return "intact";
  return value == "negative" ? std::string_view("lost") : value;
}

// At most kLongestList items, and then how many are left.
template <typename Item, typename Words>
std::string short_list(std::span<const Item> items, std::string_view separator, const Words& words_of) {
  std::vector<std::string> shown;
  for (const Item& item : items.first(std::min(items.size(), kLongestList))) shown.push_back(words_of(item));
  if (items.size() > shown.size()) shown.push_back(fmt::format("and {} more", items.size() - shown.size()));
  return join(shown, separator);
}

}  // namespace

std::string value_words(const Finding& finding) {
  const Reading& reading = finding.reading;
  std::string words;
  if (finding.code.starts_with(codes::kStainPrefix) || finding.code == codes::kGermline) {
    words = stain_word(finding);
    if (reading.score && reading.score->is_point()) {
      words += fmt::format(" ({:g})", reading.score->low);
    } else if (!reading.display.empty() && !equals_ignoring_case(reading.display, words)) {
      words += fmt::format(" ({})", abbreviate(reading.display));
    }
  } else if (reading.number) {
    words = fmt::format("{:g}", *reading.number);
  } else {
    words = abbreviate(reading.display.empty() ? reading.value : reading.display, 200);
  }
  return finding.preliminary ? words + " [preliminary]" : words;
}

std::string specimen_words(std::span<const Finding> findings) {
  std::vector<std::string> words;
  for (const std::string_view code : kSpecimenCodes) {
    for (const Finding& finding : findings) {
      if (finding.code == code) words.push_back(value_words(finding));
    }
  }
  return join(words, "; ");
}

std::string result_words(std::span<const Finding> findings) {
  std::vector<std::string> words;
  std::array<std::size_t, kBulkFindings.size()> counts{};
  for (const Finding& finding : findings) {
    const auto* bulk = std::ranges::find_if(
        kBulkFindings, [&](const BulkFindings& kind) { return finding.code.starts_with(kind.prefix); });
    if (bulk != kBulkFindings.end()) {
      ++counts.at(static_cast<std::size_t>(bulk - kBulkFindings.begin()));
    } else if (std::ranges::count(kSpecimenCodes, finding.code) == 0) {
      const char* const gap = finding.code == codes::kMismatchRepairUnclear ? ": " : " ";
      words.push_back(terminology::label(finding.code) + gap + value_words(finding));
    }
  }
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0) words.push_back(count_of(counts[i], kBulkFindings[i].noun));
  }
  return join(words, "; ");
}

std::string finding_words(std::span<const Finding> findings) {
  std::vector<std::string> words{specimen_words(findings), result_words(findings)};
  std::erase(words, "");
  return join(words, "; ");
}

std::string conflict_words(const Conflict& conflict) {
  const std::string values = short_list<Finding>(conflict.values, " against ", [](const Finding& finding) {
    return finding.block.empty() ? value_words(finding) : value_words(finding) + " in block " + finding.block;
  });
  return fmt::format("{} is {}. No classifier uses it.", terminology::label(conflict.code), values);
}

std::string missing_words(std::span<const std::string> missing) {
  return short_list(missing, ", ", terminology::label);
}

}  // namespace reflexd
