#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "daemon/inbound/documents/texts.hpp"
#include "daemon/pipeline/change.hpp"
#include "engine/settings.hpp"

namespace reflexd::daemon {

// The options of a message that was stored in part. No replay may apply it, however well it parses.
inline constexpr std::string_view kPartialMessage = R"({"partial":true})";

struct FilePiece {
  storage::Format format = storage::Format::kHl7;
  std::string_view raw;
};

// A file's messages, as views of its bytes. The content tells the format, except that prose must be named
// *.txt.
Result<std::vector<FilePiece>> split_into_messages(std::string_view bytes, std::string_view file_name);
Result<std::vector<FilePiece>> split_hl7_file(std::string_view bytes);

// What a table or a text file may leave unsaid.
struct FileOption {
  std::string_view name;
  std::string_view help;
};
inline constexpr std::array kFileOptions{
    FileOption{"accession", "The case of a report or a table that names none"},
    FileOption{"scale", "The scale of an expression matrix: log2, linear or ct"},
    FileOption{"stain-scale",
               "What a stain's bare number is: immunoscore, percent, allred, intensity or binary"},
    FileOption{"dates", "How to read 03/04/2026 in a table: day-first or month-first"},
    FileOption{"decimal", "A table's decimal mark, where its numbers leave that open"},
    FileOption{"pixel-size", "Micrometres a pixel, for nuclei measured in pixels"},
    FileOption{"charset", "The character set of a table or a text file, if not UTF-8"},
    FileOption{"worksheet", "Which sheet of an xlsx workbook to read"},
};

// Arrival::options for those of the values that are among kFileOptions; empty for a format that has none. A
// report that is given no accession and states none takes it from `file_name`.
std::string file_options_json(storage::Format format,
                              const std::vector<std::pair<std::string, std::string>>& values,
                              const std::filesystem::path& file_name);

// Reads a message that needs no other. FHIR references to earlier messages are not resolved.
Parsed parse_message(const Arrival& arrival, const Settings& settings);

// Puts text in place of the documents, and gives a report file its accession. Comes before plan_message(),
// and may block.
Parsed with_documents(Parsed parsed, const Arrival& arrival, const Settings& settings,
                      documents::Texts& texts);

// parse_message(), with_documents(), then plan_message().
Change plan_arrival(const Arrival& arrival, const Knowledge& knowledge, documents::Texts& texts);

// A warning for each heading of a table that names no finding. Other formats are full of such codes.
std::vector<Error> unread_columns(const Change& change);

Parsed parsed_from(Result<Submission> submission);

}  // namespace reflexd::daemon
