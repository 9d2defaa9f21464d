#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "engine/reading/context.hpp"
#include "engine/reading/text/section.hpp"

namespace reflexd::intake {

// Gathers an order's lines of report text into sections, and reads them together.
class Narrative {
 public:
  explicit Narrative(OrderContext& context) : context_(context) {}

  // `name` identifies the section among the sender's, so that a correction can replace it.
  void add(const Observation& line, std::string name, text::Section section);

  // Adds a line that has no code: to the section of the line just before it, if there is one.
  void add_unlabelled(const Observation& line);

  // Whether the line goes on from the one just before it: that stopped within a sentence, or their codes
  // differ only in a number.
  bool is_continued_by(const Observation& line, std::optional<text::Section> named) const;

  bool empty() const { return sections_.empty(); }

  // Adds the findings, notices and withdrawals to the context.
  void read();

 private:
  struct Gathered {
    std::string name;
    text::Section section = text::Section::kReport;
    Place place;
    std::string text;
    Standing standing = Standing::kDeleted;  // until a line stands
    Instant time;
    const Observation* first_line = nullptr;
    bool is_named_preliminary = false;
  };

  // A section, or part of a very long one.
  struct Piece {
    const Gathered* gathered = nullptr;
    std::string_view text;
  };

  void read_together(const std::vector<Piece>& pieces);
  void file_under(const Gathered& gathered, Assertion& assertion);
  void outlast_correction(const text::TextFinding& finding, Instant time);
  bool is_only_a_note(const Gathered& gathered) const;
  void withdraw_earlier(const Gathered& gathered);

  OrderContext& context_;
  std::vector<Gathered> sections_;
  std::map<std::pair<std::string, std::string>, std::size_t> index_;  // by name and part
  bool labels_several_parts_ = false;
  const Observation* last_line_ = nullptr;
  std::size_t last_section_ = 0;
};

}  // namespace reflexd::intake
