#include "fhir/message/message.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/base/strings.hpp"
#include "fhir/message/keys.hpp"
#include "fhir/systems.hpp"

namespace reflexd::fhir {
namespace {

// Finding an element takes time in proportion to their number.
constexpr std::size_t kMaxElements = 256;

bool is_type_name(std::string_view text) {
  return !text.empty() && text.size() <= 64 && is_upper(text.front()) && std::ranges::all_of(text, is_letter);
}

Result<> require_array(const Resource& resource, std::string_view name) {
  if (!resource[name].present() || resource[name].kind == json::Kind::kArray) return {};
  return fail(Fault::kMalformed, fmt::format("{}.{}", resource.where, name), "must be a JSON array");
}

bool is_test_label(const json::Value& coding) {
  const std::string_view code = coding["code"].view();
  return code == "HTEST" ||
         (coding["system"].view() == systems::kProcessingId && is_one_of(code, {"T", "D", "N", "V"}));
}

bool has_test_label(const json::Value& resource) {
  const json::Value& meta = resource["meta"];
  return std::ranges::any_of(meta["security"].elements(), is_test_label) ||
         std::ranges::any_of(meta["tag"].elements(), is_test_label);
}

bool is_own_coding(const json::Value& coding) {
  return coding["system"].view() == systems::kSuggestion;
}

std::string_view base_of(const Resource& resource) {
  if (resource.contained()) return resource.parent->base;
  const auto address = parse_address(resource.entry["fullUrl"].view());
  return address && address->base.size() <= kMaxReferenceBytes ? address->base : std::string_view();
}

bool is_marked_test(const Resource& resource) {
  const json::Value& first = resource["entry"][0]["resource"];
  return has_test_label(resource.body) ||
         (first["resourceType"].view() == "MessageHeader" && has_test_label(first)) ||
         (resource.parent != nullptr && resource.parent->test);
}

bool is_own_output(const Resource& resource) {
  return std::ranges::any_of(resource["code"]["coding"].elements(), is_own_coding) ||
         std::ranges::any_of(resource["meta"]["tag"].elements(), is_own_coding) ||
         (resource.contained() && resource.parent->echo);
}

}  // namespace

Result<std::shared_ptr<const Message>> Message::parse(std::string_view text, const std::string& prefix) {
  REFLEXD_TRY(json::Document json, json::parse(text));
  auto message = std::make_shared<Message>(std::move(json));
  const std::string_view type = message->json_["resourceType"].view();
  REFLEXD_CHECK(message->add({.body = message->json_,
                              .entry = json::Value::absent(),
                              .message = *message,
                              .where = concatenate({prefix, is_type_name(type) ? type : "Resource"})}));
  return message;
}

std::string_view Message::bundle_type() const {
  return root().type == "Bundle" ? root()["type"].view() : std::string_view();
}

Result<> Message::add(Resource resource) {
  resource.type = resource["resourceType"].view();
  resource.position = resources_.size();
  resource.base = base_of(resource);
  resource.test = is_marked_test(resource);
  resource.echo = is_own_output(resource);
  if (!is_type_name(resource.type)) {
    return fail(Fault::kMalformed, resource.where, "not a FHIR resource: it has no valid resourceType");
  }
  if (resource.body.members().size() > kMaxElements) {
    return fail(Fault::kMalformed, resource.where, "has more elements than any FHIR resource");
  }
  if (resources_.size() == kMaxResources) {
    return fail(Fault::kTooLarge, resource.where, fmt::format("more than {} resources", kMaxResources));
  }
  const Resource& added = resources_.emplace_back(std::move(resource));
  index(added);
  if (added.type == "Bundle") return add_entries(added);

  REFLEXD_CHECK(require_array(added, "contained"));
  for (std::size_t i = 0; const json::Value& body : added["contained"].elements()) {
    REFLEXD_CHECK(add({.body = body,
                       .entry = json::Value::absent(),
                       .message = *this,
                       .parent = &added,
                       .top_entry = added.top_entry,
                       .where = fmt::format("{}.contained[{}]", added.where, i++)}));
  }
  return {};
}

Result<> Message::add_entries(const Resource& bundle) {
  if (!is_one_of(bundle["type"].view(), {"transaction", "batch", "collection", "document", "message",
                                         "history", "searchset", "transaction-response", "batch-response"})) {
    return fail(Fault::kMalformed, bundle.where + ".type",
                "must be a bundle type, such as transaction, batch, collection, document or message");
  }
  REFLEXD_CHECK(require_array(bundle, "entry"));
  const auto entries = bundle["entry"].elements();
  if (entries.size() > kMaxResources) {
    return fail(Fault::kTooLarge, bundle.where + ".entry",
                fmt::format("more than {} entries", kMaxResources));
  }
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (!entries[i]["resource"].present()) continue;
    REFLEXD_CHECK(add({.body = entries[i]["resource"],
                       .entry = entries[i],
                       .message = *this,
                       .parent = &bundle,
                       .top_entry = bundle.parent ? bundle.top_entry : i,
                       .where = concatenate({bundle.where, ".entry[", std::to_string(i), "].resource"})}));
  }
  return {};
}

void Message::index(const Resource& resource) {
  if (!resource.parent) return;
  const std::string_view id = resource["id"].view();
  if (resource.contained()) {
    Match& match = scopes_[resource.parent->position][concatenate({"#", id})];
    match = {&resource, match.resource != nullptr};
    return;
  }
  index_under(resource, resource.entry["fullUrl"].view());
  if (!id.empty()) index_under(resource, id_key(resource.type, id));
  for (const json::Value* url : {&resource.entry["fullUrl"], &resource.entry["request"]["url"]}) {
    if (const auto address = parse_address(url->view())) {
      index_under(resource, id_key(address->type, address->id));
    }
  }
  for (const std::string& key : search_keys(resource.body)) index_under(resource, key);
}

// A bundle's own entries hide those of the bundles inside it.
void Message::index_under(const Resource& resource, std::string_view key) {
  if (key.empty()) return;
  for (const Resource* bundle = resource.parent; bundle; bundle = bundle->parent) {
    Match& match = scopes_[bundle->position][std::string(key)];
    const bool own = resource.parent == bundle;
    const bool hidden = match.resource != nullptr && match.resource->parent == bundle && !own;
    if (!match.resource || (own && match.resource->parent != bundle)) {
      match = {&resource, false};
    } else if (match.resource != &resource && !hidden) {
      match.several = true;
    }
  }
}

Match Message::find(const Resource& from, std::string_view key) const {
  if (key == "#") return {from.contained() ? from.parent : nullptr};
  const std::string text(key);
  for (const Resource* around = &from; around; around = around->parent) {
    const auto scope = scopes_.find(around->position);
    if (scope == scopes_.end()) continue;
    if (const auto found = scope->second.find(text); found != scope->second.end()) return found->second;
  }
  return {};
}

}  // namespace reflexd::fhir
