#include <filesystem>
#include <fstream>
#include <map>
#include <random>

#include <gtest/gtest.h>

#include "engine/base/formats/json.hpp"
#include "engine/base/strings.hpp"
#include "tests/unit/text/queue.hpp"

// The reports in tests/reports and their answers are model-written. No pathologist has checked them.
namespace reflexd::text {
namespace {

struct Written {
  std::string name;
  std::string text;
  int age = 0;
  std::vector<std::string> states;  // any of which is right
};

std::vector<Written> written_in(const std::filesystem::path& file) {
  std::vector<Written> reports;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    const json::Document row = json::parse(line).value();
    reports.push_back({row["name"].string(), row["text"].string(),
                       static_cast<int>(row["age"].integer().value_or(0)), row["states"].strings()});
  }
  return reports;
}

// Each line on its own, as a printer does it.
std::string rewrapped(std::string_view text, std::size_t width) {
  std::string out;
  for (std::string_view line : split(text, '\n')) {
    for (std::size_t cut = 0;
         line.size() > width && (cut = line.rfind(' ', width)) != std::string_view::npos;) {
      out.append(line.substr(0, cut)).append("\n");
      line = trim(line.substr(cut + 1));
    }
    out.append(line).append("\n");
  }
  return out;
}

// Whether the outcome is right. A wrong closure or a missed cancer fails the test.
bool judge(const Written& report, const std::string& text) {
  const std::string outcome = outcome_of(text, report.age);
  if (std::ranges::count(report.states, outcome) > 0) return true;
  const bool is_grave =
      report.states.front() != "none" && (outcome == "none" || outcome.starts_with("closed"));
  EXPECT_FALSE(is_grave) << report.name << " is " << outcome << ":\n" << text;
  return false;
}

TEST(WrittenReports, AreNeverWronglyClosedOrMissedAndNearlyAllRight) {
  // In percent. These sets have not reached the bar yet, and must not fall further below it.
  const std::map<std::string, std::ptrdiff_t> lower_bars{
      {"styles-10", 94}, {"styles-12", 88}, {"styles-14", 94}};
  std::size_t files = 0;
  for (const auto& file : std::filesystem::directory_iterator("tests/reports")) {
    const std::vector<Written> reports = written_in(file);
    const auto right =
        std::ranges::count_if(reports, [](const Written& report) { return judge(report, report.text); });
    const auto lower = lower_bars.find(file.path().stem());
    EXPECT_GE(100 * right, (lower == lower_bars.end() ? 98 : lower->second) * std::ssize(reports)) << file;
    ++files;
  }
  EXPECT_GT(files, 0);
}

// The same sample of the house styles, and the same changes to it, on every run.
class AnyReport : public testing::Test {
 protected:
  AnyReport() {
    for (const char* set : {"1", "2", "3", "4", "5", "6", "7"}) {
      for (Written& report : written_in(concatenate({"tests/reports/styles-", set, ".jsonl"}))) {
        if (random() % 3 == 0) reports.push_back(std::move(report));
      }
    }
  }

  template <class Change>
  void expect_same_state(Change change) {
    ASSERT_GT(reports.size(), 100);
    for (const Written& report : reports) {
      const std::string changed = change(report.text);
      EXPECT_EQ(outcome_of(changed, report.age), outcome_of(report.text, report.age)) << report.name << '\n'
                                                                                      << changed;
    }
  }

  std::string one_of(std::initializer_list<std::string_view> options) {
    return std::string(*(options.begin() + random() % options.size()));
  }

  std::mt19937 random{1};
  std::vector<Written> reports;
};

TEST_F(AnyReport, KeepsItsStateAtAnyWidth) {
  expect_same_state([&](const std::string& text) { return rewrapped(text, 60 + random() % 60); });
}

TEST_F(AnyReport, KeepsItsStateInEitherCase) {
  expect_same_state(
      [&](const std::string& text) { return random() % 2 == 0 ? to_upper(text) : to_lower(text); });
}

TEST_F(AnyReport, KeepsItsStateBesideACannedParagraph) {
  expect_same_state([&](const std::string& text) {
    return text + "\n\n" +
           one_of(
               {"Loss of MSH2 or MSH6 usually points to Lynch syndrome. Intact staining does not exclude it.",
                "All new colorectal and endometrial carcinomas are screened here for mismatch repair "
                "deficiency.",
                "If MLH1 is lost, BRAF V600E and promoter methylation are tested. Either suggests a sporadic "
                "tumour.",
                "These tests were validated by this laboratory, and have not been cleared by the FDA."});
  });
}

TEST_F(AnyReport, IsNeverProficientOnceItSaysThatAProteinIsLost) {
  for (const Written& report : reports) {
    if (report.states.front() != "closed-proficient") continue;
    const std::string protein = one_of({"MLH1", "PMS2", "MSH2", "MSH6"});
    std::string loss =
        one_of({"@ is lost.", "There is loss of @.", "@: absent", "The tumour does not express @.", "@ (-)",
                "No staining is seen for @.", "On review, the carcinoma is @-deficient.", "@ intact: No"});
    loss.replace(loss.find('@'), 1, protein);
    const std::string text = report.text + one_of({" ", "\n", "\n\n", "\n\nAddendum: "}) + loss;
    EXPECT_NE(outcome_of(text, report.age), "closed-proficient") << text;
  }
}

}  // namespace
}  // namespace reflexd::text
