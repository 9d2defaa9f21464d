#pragma once

#include <string_view>
#include <vector>

#include "engine/reading/context.hpp"

// Checklists sent as questions and answers, as in CAP's electronic protocols and NAACCR's messages.
namespace reflexd::intake {

// Whether `next` is free text that belongs to the coded answer before it.
bool is_fill_in(const Observation& answer, const Observation& next);

// "Other (specify)", and the like: an answer that leaves everything to its fill-in.
bool defers_to_fill_in(const Concept& answer);

// What a checklist tells as a whole.
class Synoptic {
 public:
  explicit Synoptic(OrderContext& context) : context_(context) {}

  // `field` is its name in questions.tsv.
  void add_template(const Observation& observation, std::string_view field);
  void add_unknown(const Observation& observation);

  // Call it once everything else in the order is read.
  void finish();

 private:
  void take_organ(const Observation& name);
  void note_unread_cancer();
  bool is_checklist() const;
  bool means_nothing() const;

  OrderContext& context_;
  std::vector<const Observation*> templates_;
  const Observation* unknown_ = nullptr;  // the first
  const Observation* unread_cancer_ = nullptr;
};

}  // namespace reflexd::intake
