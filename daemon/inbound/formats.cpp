#include "daemon/inbound/formats.hpp"

#include <algorithm>

#include "daemon/inbound/documents/attachments.hpp"
#include "daemon/inbound/documents/heading.hpp"
#include "daemon/inbound/documents/report_file.hpp"
#include "daemon/runtime/knowledge.hpp"
#include "engine/base/formats/json.hpp"
#include "engine/base/formats/json_writer.hpp"
#include "engine/base/strings.hpp"
#include "engine/reading/sheets/read.hpp"
#include "fhir/file_reader.hpp"
#include "hl7/file.hpp"
#include "hl7/inbound.hpp"

namespace reflexd::daemon {
namespace {

using storage::Format;

// A sheet is one commit, and each finding takes about a kilobyte until then.
constexpr std::size_t kMaxSheetFindings = 200'000;

// Instruments also export their tables as *.txt, and a report may hold a table of stains.
bool is_prose(std::string_view bytes, std::string_view file_name) {
  if (!to_lower(file_name).ends_with(".txt")) return false;
  const auto lines = split(bytes, '\n');
  const auto tabbed = std::ranges::count_if(
      lines, [](std::string_view line) { return line.find('\t') != std::string_view::npos; });
  const bool has_few_tabs =
      2 * tabbed < std::ssize(lines) || std::ranges::count(bytes, '\t') < std::ssize(lines);
  return has_few_tabs && !sheets::is_table(bytes);
}

json::Document options_of(const Arrival& arrival) {
  return json::parse(arrival.options).value_or(json::Document{});
}

Result<Submission> read_sheet(const Arrival& arrival) {
  const json::Document given = options_of(arrival);
  sheets::Options options{.max_findings = kMaxSheetFindings};
  for (const json::Value& option : given.members()) {
    REFLEXD_CHECK(sheets::set_option(options, option.key, option.view()));
  }
  return sheets::read(arrival.raw, options);
}

Result<Submission> read_prose(const Arrival& arrival) {
  const json::Document options = options_of(arrival);
  return documents::read_report_file(arrival.raw,
                                     options["charset"].present() ? options["charset"].string() : "UTF-8");
}

}  // namespace

Result<std::vector<FilePiece>> split_into_messages(std::string_view bytes, std::string_view file_name) {
  if (trim(bytes).empty()) return fail(Fault::kMissing, "", "the file is empty");
  if (documents::is_report_file(bytes)) return std::vector<FilePiece>{{Format::kText, bytes}};
  const std::string name = to_lower(file_name);
  if (fhir::looks_like_fhir(bytes) || name.ends_with(".json")) {
    return std::vector<FilePiece>{{Format::kFhir, bytes}};
  }
  if (!hl7::looks_like_hl7(bytes) && !name.ends_with(".hl7")) {
    return std::vector<FilePiece>{{is_prose(bytes, name) ? Format::kText : Format::kTable, bytes}};
  }
  return split_hl7_file(bytes);
}

Result<std::vector<FilePiece>> split_hl7_file(std::string_view bytes) {
  REFLEXD_TRY(const auto messages, hl7::split_file(bytes));
  std::vector<FilePiece> pieces;
  pieces.reserve(messages.size());
  for (const std::string_view message : messages) pieces.push_back({Format::kHl7, message});
  return pieces;
}

std::string file_options_json(Format format, const std::vector<std::pair<std::string, std::string>>& values,
                              const std::filesystem::path& file_name) {
  if (format != Format::kTable && format != Format::kText) return {};
  json::Writer out;
  out.object([&] {
    if (format == Format::kText) out.member_if("fallback-accession", file_name.stem().string());
    for (const auto& [name, value] : values) {
      if (std::ranges::find(kFileOptions, name, &FileOption::name) != kFileOptions.end()) {
        out.member_if(name, value);
      }
    }
  });
  return out.take();
}

std::vector<Error> unread_columns(const Change& change) {
  std::vector<Error> warnings;
  if (change.message.format != Format::kTable) return warnings;
  for (const std::string& coding : change.message.unmapped) {
    const std::string heading = coding.substr(coding.rfind('\t') + 1);
    warnings.push_back(
        {Fault::kUnsupported, "",
         '"' + heading + "\" names no finding that reflexd knows, so its values were not read"});
  }
  return warnings;
}

Parsed parsed_from(Result<Submission> submission) {
  if (!submission) return {.refusal = std::move(submission.error())};
  const bool atomic = fhir::is_atomic(*submission);
  return {.submission = std::move(*submission), .atomic = atomic};
}

Parsed parse_message(const Arrival& arrival, const Settings& settings) {
  if (arrival.options == kPartialMessage) {
    return {.refusal = Error{Fault::kMalformed, "", "only part of the message was kept; have it sent again"}};
  }
  if (arrival.format == Format::kHl7) {
    hl7::Inbound inbound = hl7::read(arrival.raw, settings);
    return {std::move(inbound.submission), std::move(inbound.refusal), std::move(inbound.digest)};
  }
  if (arrival.format == Format::kFhir) return parsed_from(fhir::FileReader(arrival.actor).read(arrival.raw));
  Parsed parsed = parsed_from(arrival.format == Format::kTable ? read_sheet(arrival) : read_prose(arrival));
  parsed.submission.sender = arrival.actor;
  parsed.atomic = false;  // a result that cannot be read costs only itself
  return parsed;
}

Parsed with_documents(Parsed parsed, const Arrival& arrival, const Settings& settings,
                      documents::Texts& texts) {
  if (parsed.refusal) return parsed;
  documents::read_attachments(parsed.submission, settings, texts);
  parsed.documents = texts.rows();
  if (arrival.format != Format::kText) return parsed;
  const json::Document options = options_of(arrival);
  Order& order = parsed.submission.orders.front();
  Result<std::string> accession = documents::accession_of_report(order, trim(options["accession"].view()),
                                                                 options["fallback-accession"].view());
  if (accession) {
    order.accession = std::move(*accession);
  } else {
    parsed.refusal = std::move(accession.error());
  }
  if (arrival.peer != kImportPeer) return parsed;
  if (auto undated =
          documents::read_heading(parsed.submission, from_name<sheets::DateOrder>(options["dates"].view()))) {
    parsed.submission.errors.push_back(std::move(*undated));
  }
  return parsed;
}

Change plan_arrival(const Arrival& arrival, const Knowledge& knowledge, documents::Texts& texts) {
  const Settings& settings = knowledge.settings();
  return plan_message(arrival, with_documents(parse_message(arrival, settings), arrival, settings, texts),
                      knowledge);
}

}  // namespace reflexd::daemon
