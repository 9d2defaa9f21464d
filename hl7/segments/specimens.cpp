#include "hl7/segments/specimens.hpp"

#include <map>
#include <utility>

#include "engine/reading/order/identifiers.hpp"
#include "hl7/segments/naming.hpp"
#include "hl7/segments/values.hpp"

namespace reflexd::hl7 {
namespace {

constexpr std::size_t kMostParentSpecimens = 8;
constexpr std::size_t kLongestTracedIdentifier = 200;

// By HL7's tables 0490, 0491, 0492 and 0369.
std::string unfitness(const Segment& spm) {
  if (!spm[21].empty()) return "rejected, " + words_of(read_concept(spm[21]));
  if (spm[22].component(1).raw() == "P") return "of poor quality";
  if (spm[23].component(1).raw() == "I") return "inappropriate";
  return spm[11].component(1).raw() == "Q" ? "a control" : "";
}

}  // namespace

SpecimenGroup read_specimen(const Segment& spm, Source& source) {
  SpecimenGroup group{.specimen = {.type = read_concept(spm[4]),
                                   .site = read_concept(spm[8]),
                                   .collection_method = read_concept(spm[7]),
                                   .where = source.where(),
                                   .unfit = unfitness(spm)},
                      .accession = spm[30].component(1).text(),
                      .collected = source.time(spm, 17),
                      .bytes = sizeof(SpecimenGroup) + spm.line().size()};
  const auto add_identifiers = [&](Field pair) {
    spell_specimen(pair, group.naming);
    for (const Field& filler_then_placer : {pair.component(2), pair.component(1)}) {
      std::string id = filler_then_placer.subcomponent(1).text();
      if (!id.empty()) group.specimen.identifiers.push_back(std::move(id));
    }
  };
  add_identifiers(spm[2]);
  group.own_identifiers = group.specimen.identifiers.size();
  Field parents = spm[3];
  for (std::size_t i = 0; i < kMostParentSpecimens && !parents.empty(); ++i) {
    add_identifiers(parents.take_repetition());
  }
  // One that names its parent is placed by that.
  group.specimen.is_block =
      group.specimen.identifiers.size() == group.own_identifiers &&
      (intake::names_block(group.specimen.type) || intake::names_block(read_concept(spm[5])));
  return group;
}

std::optional<Specimen> read_specimen_source(const Segment& obr, const Source& source) {
  const Field field = obr[15];
  if (field.empty()) return std::nullopt;
  const char delimiter = field.encoding().subcomponent;
  return Specimen{.type = read_concept(field.component(1), delimiter),
                  .site = read_concept(field.component(4), delimiter),
                  .collection_method = {.text = field.component(3).text()},
                  .where = source.where(15)};
}

void trace_parents(std::vector<SpecimenGroup>& groups) {
  if (groups.size() < 2) return;
  std::map<std::string, const Specimen*> earlier;
  for (SpecimenGroup& group : groups) {
    std::vector<std::string>& identifiers = group.specimen.identifiers;
    const bool has_parent = identifiers.size() > group.own_identifiers;
    if (const auto parent = has_parent ? earlier.find(identifiers.back()) : earlier.end();
        parent != earlier.end()) {
      const std::string& oldest = parent->second->identifiers.back();
      if (oldest != identifiers.back() && oldest.size() <= kLongestTracedIdentifier) {
        identifiers.push_back(oldest);
      }
      group.specimen.is_block = parent->second->is_block;
    }
    for (std::size_t i = 0; i < group.own_identifiers; ++i) {
      earlier.try_emplace(identifiers[i], &group.specimen);
    }
  }
}

}  // namespace reflexd::hl7
