#include "fhir/results/sources.hpp"

#include <fmt/core.h>

#include "engine/reading/order/identifiers.hpp"
#include "fhir/message/keys.hpp"
#include "fhir/results/elements/datatypes.hpp"
#include "fhir/results/elements/patient.hpp"
#include "fhir/results/naming.hpp"

namespace reflexd::fhir {
namespace {

// Slide, section, block, slice and part need five.
constexpr std::size_t kMaxGenerations = 12;

std::string_view filler_number(const json::Value& identifiers) {
  const std::string_view accession = identifier_of_type(identifiers, "ACSN");
  return accession.empty() ? identifier_of_type(identifiers, "FILL") : accession;
}

Specimen describe_specimen(const Resource& resource) {
  Specimen specimen{.type = read_concept(resource["type"]),
                    .site = read_concept(resource["collection"]["bodySite"]),
                    .collection_method = read_concept(resource["collection"]["method"]),
                    .where = resource.where};
  for (const json::Value& identifier : resource["identifier"].elements()) {
    const std::string_view value = identifier_value(identifier);
    if (!value.empty()) specimen.identifiers.emplace_back(value);
  }
  specimen.is_block = intake::names_block(specimen.type);
  if (is_one_of(resource["status"].view(), {"unsatisfactory", "entered-in-error"})) {
    specimen.unfit = resource["status"].view();
  }
  return specimen;
}

}  // namespace

void Sources::warn(const Resource& from, std::string_view element, Error error) {
  error.where = fmt::format("{}.{}", from.where, element);
  submission_.warnings.push_back(std::move(error));
}

Result<const Resource*> Sources::follow(const Resource& from, const json::Value& reference,
                                        std::string_view type, std::string_view element) {
  Result<const Resource*> target = resolve(from, reference, type, earlier_);
  if (!target) warn(from, element, target.error());
  return target;
}

std::optional<Timestamp> Sources::time(const Resource& from, const json::Value& value,
                                       std::string_view element) {
  const auto read = read_time(value);
  if (!read) warn(from, element, read.error());
  return read.value_or(std::nullopt);
}

bool Sources::has_read(const Resource& resource) const {
  return subjects_.contains(&resource.body) || samples_.contains(&resource.body);
}

const Subject* Sources::subject(const Resource& from, const json::Value& reference,
                                std::string_view element) {
  if (!reference.present()) return nullptr;
  const auto target = follow(from, reference, "Patient", element);
  if (target && *target) return &subject(**target);
  const auto id = read_patient_id(reference["identifier"]);
  if (target && !id) return nullptr;
  Subject& unseen = subjects_[&reference] = {.size = size_of(reference)};
  if (target) unseen.patient.ids = {*id};
  return &unseen;
}

// A conditional create may carry little but the identifier of a resource that was sent in full before.
const Resource* Sources::earlier_match(const Resource& resource) const {
  const std::string_view condition = resource.entry["request"]["ifNoneExist"].view();
  if (condition.empty() || !earlier_) return nullptr;
  const Result<std::string> key = condition_key(resource.type, condition);
  const Match match = key ? earlier_(*key) : Match{};
  return match.several || match.resource == &resource ? nullptr : match.resource;
}

const Subject& Sources::subject(const Resource& patient) {
  const auto [slot, is_new] = subjects_.try_emplace(&patient.body);
  Subject& read = slot->second;
  if (!is_new) return read;
  read = {read_patient(patient, submission_.sender, submission_.warnings), patient.test,
          size_of(patient["identifier"]) + size_of(patient["name"]) + patient["id"].text.size()};
  if (read.patient.sex != Sex::kUnknown && read.patient.birth_date) return read;
  if (const Resource* match = earlier_match(patient)) {
    const Subject& known = subject(*match);
    if (read.patient.sex == Sex::kUnknown) read.patient.sex = known.patient.sex;
    if (!read.patient.birth_date) read.patient.birth_date = known.patient.birth_date;
    read.test |= known.test;
  }
  return read;
}

const Sample* Sources::sample(const Resource& from, const json::Value& reference, std::string_view element) {
  if (!reference.present()) return nullptr;
  const auto target = follow(from, reference, "Specimen", element);
  if (target && *target) return &sample(**target);
  const json::Value& identifier = reference["identifier"];
  const std::string value(identifier_value(identifier));
  if (target && value.empty()) return nullptr;
  Sample& unseen = samples_[&reference] = {.broken = !target, .size = size_of(reference)};
  unseen.specimen.where = fmt::format("{}.{}", from.where, element);
  if (has_identifier_type(identifier, "ACSN")) {
    unseen.accession = value;
    unseen.spelt_accession = spell_identifier(identifier);
  } else if (target) {
    unseen.specimen.identifiers = {value};
    spell_specimen(identifier, unseen.naming);
  }
  return &unseen;
}

const Sample& Sources::sample(const Resource& specimen) {
  // Until it has been read it counts as broken, which is what a specimen that is its own ancestor is.
  const auto [slot, is_new] = samples_.try_emplace(&specimen.body, Sample{.broken = true});
  Sample& stored = slot->second;
  if (!is_new) return stored;

  const json::Value& collection = specimen["collection"];
  const json::Value& collected = collection["collectedPeriod"].present()
                                     ? collection["collectedPeriod"]["start"]
                                     : collection["collectedDateTime"];
  Sample read{.specimen = describe_specimen(specimen),
              .accession = std::string(identifier_value(specimen["accessionIdentifier"])),
              .spelt_accession = spell_identifier(specimen["accessionIdentifier"]),
              .collected = time(specimen, collected, "collection.collected"),
              .subject = subject(specimen, specimen["subject"], "subject"),
              .test = specimen.test,
              .size = size_of(specimen.body)};
  spell_specimen(specimen["identifier"][0], read.naming);
  if (read.accession.empty()) read.accession = identifier_of_type(specimen["identifier"], "ACSN");
  if (const Result<> inherited = inherit(specimen, read); !inherited) {
    warn(specimen, "parent", inherited.error());
    read.broken = true;
  }
  const Resource* match = read.accession.empty() ? earlier_match(specimen) : nullptr;
  if (match && budget_.afford(sample(*match).size)) read = sample(*match);
  stored = std::move(read);
  return stored;
}

// The part's type and time of collection describe the tissue; a block's or a slide's describe its processing.
Result<> Sources::inherit(const Resource& specimen, Sample& child) {
  const auto refuse = [](std::string cause) { return fail(Fault::kInvalid, "", std::move(cause)); };
  const auto parents = specimen["parent"].elements();
  // Several parents name no one part, so the specimen must do so itself.
  if (parents.size() > 1 && (child.accession.empty() || child.specimen.identifiers.empty())) {
    return refuse("a specimen with several parents needs its own accession and identifier");
  }
  if (parents.size() != 1) return {};
  if (generations_ == kMaxGenerations) return refuse("the chain of parents is too long");
  ++generations_;
  const Sample* parent = sample(specimen, parents.front(), "parent[0]");
  --generations_;
  if (!parent) return {};
  if (parent->broken || !budget_.afford(parent->size)) {
    return refuse("the chain of parents cannot be followed");
  }
  if (child.subject && parent->subject &&
      are_different_people(child.subject->patient, parent->subject->patient)) {
    return refuse("the parent is another patient's specimen");
  }

  Specimen& own = child.specimen;
  const Specimen& above = parent->specimen;
  own.identifiers.insert(own.identifiers.end(), above.identifiers.begin(), above.identifiers.end());
  if (!above.identifiers.empty()) own.is_block = above.is_block;
  if (!above.type.empty()) own.type = above.type;
  if (own.site.empty()) own.site = above.site;
  if (!above.collection_method.empty()) own.collection_method = above.collection_method;
  if (parent->collected) child.collected = parent->collected;
  if (child.accession.empty()) child.accession = parent->accession;
  if (child.spelt_accession.empty() && child.accession == parent->accession) {
    child.spelt_accession = parent->spelt_accession;
  }
  if (!child.subject) child.subject = parent->subject;
  child.naming.add(parent->naming);
  child.test |= parent->test;
  child.size += parent->size;
  return {};
}

std::string_view Sources::order_number(const Resource& request) {
  const auto [slot, is_new] = order_numbers_.try_emplace(&request);
  if (is_new) slot->second = filler_number(request["identifier"]);
  return slot->second;
}

std::string Sources::stated_accession(const Resource& resource) {
  // An Observation's own filler number is that of the result, not of the order.
  std::string_view number = resource.type == "Observation"
                                ? identifier_of_type(resource["identifier"], "ACSN")
                                : filler_number(resource["identifier"]);
  for (const json::Value& reference : resource["basedOn"].elements()) {
    if (!number.empty()) break;
    const json::Value& identifier = reference["identifier"];
    if (has_identifier_type(identifier, "ACSN") || has_identifier_type(identifier, "FILL")) {
      number = identifier_value(identifier);
    } else if (const Resource* request =
                   resolve(resource, reference, "ServiceRequest", earlier_).value_or(nullptr)) {
      number = order_number(*request);
    }
  }
  return std::string(number);
}

}  // namespace reflexd::fhir
