#include "fhir/message/request.hpp"

#include <unordered_set>

#include <fmt/core.h>

#include "engine/base/strings.hpp"
#include "fhir/message/keys.hpp"

namespace reflexd::fhir {
namespace {

// W/"3" is version 3.
std::string version_in_etag(std::string_view etag) {
  const std::vector<std::string_view> pieces = split(etag, '"');
  return std::string(pieces.size() == 3 ? pieces[1] : etag);
}

// No finding depends on the other types, so a condition on one that is too elaborate just matches nothing.
Result<std::string> read_condition(const Resource& resource, std::string_view query) {
  if (query.empty()) return "";
  Result<std::string> key = condition_key(resource.type, query);
  return key || is_searchable(resource.type) ? key : "";
}

Result<Request> read_update(const Resource& resource, const RequestLine& line) {
  Request request{
      .resource = &resource, .method = Method::kUpdate, .if_match = version_in_etag(line.if_match)};
  if (line.url.find('?') != std::string_view::npos) {
    REFLEXD_TRY(request.condition, read_condition(resource, line.url));
    return request;
  }
  const auto address = parse_address(line.url);
  if (!address || address->type != resource.type || !is_id(address->id)) {
    return fail(Fault::kMalformed, "",
                fmt::format("the URL of this update must be {}/[id], with an id of 1 to 64 letters, digits, "
                            "hyphens and full stops",
                            resource.type));
  }
  if (resource["id"].present() && resource["id"].view() != address->id) {
    return fail(Fault::kMalformed, "", "the resource's id differs from the id in the URL");
  }
  request.id = address->id;
  return request;
}

Result<Request> read_entry(const json::Value& entry, const Resource* resource) {
  const json::Value& request = entry["request"];
  const std::string_view method = request["method"].view();
  if (method.empty()) {
    return fail(Fault::kMalformed, "", "an entry of a transaction or batch needs a request with a method");
  }
  if (!is_one_of(method, {"POST", "PUT"})) {
    return fail(
        Fault::kUnsupported, "",
        fmt::format("{} is not supported in a bundle, only POST and PUT; to withdraw a result, send it "
                    "with status entered-in-error",
                    abbreviate(method)));
  }
  if (!resource) return fail(Fault::kMalformed, "", "the entry has no resource");
  return read_request(
      *resource, {method, request["url"].view(), request["ifNoneExist"].view(), request["ifMatch"].view()});
}

// False if an earlier entry has the same fullUrl, id or condition.
bool claim_identity(const Request& request, std::unordered_set<std::string>& claimed) {
  const auto claim = [&](std::string_view name) { return name.empty() || claimed.emplace(name).second; };
  const std::string_view full_url = request.resource->entry["fullUrl"].view();
  const std::string key = request.id.empty() ? request.condition : id_key(request.resource->type, request.id);
  return claim(key) && (full_url == key || claim(full_url));
}

}  // namespace

Result<Request> read_request(const Resource& resource, const RequestLine& line) {
  std::string_view path = line.url.substr(0, line.url.find('?'));
  if (path.ends_with('/')) path.remove_suffix(1);
  const bool names_type = path.substr(path.rfind('/') + 1) == resource.type;
  const bool by_id = line.method == "PUT" && line.url.find('?') == std::string_view::npos;
  if (!by_id && !names_type) {
    return fail(
        Fault::kMalformed, "",
        fmt::format("a resource of type {} cannot be sent to \"{}\"", resource.type, abbreviate(path)));
  }
  if (line.method == "PUT") return read_update(resource, line);
  REFLEXD_TRY(std::string condition, read_condition(resource, line.if_none_exist));
  return Request{.resource = &resource, .condition = std::move(condition)};
}

bool has_requests(const Message& message) {
  return is_one_of(message.bundle_type(), {"transaction", "batch"});
}

std::vector<Result<Request>> read_requests(const Message& message) {
  const auto entries = message.root()["entry"].elements();
  std::vector<const Resource*> resources(entries.size());
  for (const Resource& resource : message.resources()) {
    if (resource.parent == &message.root()) resources[resource.top_entry] = &resource;
  }
  std::vector<Result<Request>> requests;
  requests.reserve(entries.size());
  std::unordered_set<std::string> claimed;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    Result<Request> request = read_entry(entries[i], resources[i]);
    if (request && !claim_identity(*request, claimed)) {
      request = fail(Fault::kMalformed, "", "an earlier entry has the same fullUrl, id or condition");
    }
    if (!request) request.error().where = fmt::format("Bundle.entry[{}].request", i);
    requests.push_back(std::move(request));
  }
  return requests;
}

}  // namespace reflexd::fhir
