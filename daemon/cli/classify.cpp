#include <filesystem>

#include <fmt/core.h>

#include "daemon/cli/commands.hpp"
#include "daemon/cli/file_options.hpp"
#include "daemon/cli/terminal.hpp"
#include "daemon/net/http/message.hpp"
#include "daemon/pipeline/casebook.hpp"
#include "daemon/runtime/config/reader.hpp"
#include "daemon/system/clock.hpp"
#include "daemon/system/files.hpp"
#include "daemon/system/ids.hpp"
#include "engine/base/wording.hpp"
#include "engine/record/report/report_json.hpp"
#include "engine/record/report/text.hpp"
#include "fhir/file_reader.hpp"

namespace reflexd::daemon {
namespace {

struct ClassifyArguments {
  std::vector<std::string> files;
  std::vector<std::string> models;
  std::string config;
  std::string sender = "file";
  FileOptions options;
  bool as_json = false;
  bool explain = false;
};

Result<Knowledge> load_knowledge(const ClassifyArguments& arguments) {
  Knowledge knowledge;
  if (!arguments.config.empty()) {
    REFLEXD_TRY(const std::string toml, read_file(arguments.config));
    REFLEXD_TRY(Configuration configuration, in_file(arguments.config, read_configuration(toml)));
    knowledge.configuration = std::move(configuration.shared);
  }
  for (const std::string& path : arguments.models) {
    REFLEXD_TRY(const std::string file, read_file(path));
    REFLEXD_TRY(Model model, in_file(path, from_model_file(file).and_then(decode_model)));
    knowledge.models.use(std::move(model));
  }
  return knowledge;
}

// Problems go to standard error as they are met, and cost only what they name.
class Classification {
 public:
  Classification(const ClassifyArguments& arguments, Knowledge knowledge)
      : arguments_(arguments), knowledge_(std::move(knowledge)), fhir_reader_(arguments.sender) {}

  Result<> run() {
    for (const std::string& path : arguments_.files) {
      if (const Result<> read = add_file(path); !read) complain(read.error());
    }
    for (const std::string& report : casebook_.reports()) {
      const bool is_first = &report == &casebook_.reports().front();
      fmt::print("{}", arguments_.as_json ? report + '\n'
                                          : (is_first ? "" : "\n") + to_text(report_from_json(report)));
    }
    if (problems_ > 0) return fail(Fault::kInvalid, "", count_of(problems_, "problem") + " in the input");
    if (casebook_.reports().empty()) {
      print_note("nothing in the input concerns a pathology case; --explain says why");
    }
    return {};
  }

 private:
  Result<> add_file(const std::string& path) {
    REFLEXD_TRY(const std::string bytes, read_file(path));
    REFLEXD_TRY(const std::vector<FilePiece> pieces, in_file(path, split_into_messages(bytes, path)));
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const std::string place = pieces.size() == 1 ? path : fmt::format("{}, message {}", path, i + 1);
      REFLEXD_CHECK(in_file(place, add_message(arrival_of(pieces[i], path), place)));
    }
    return {};
  }

  Arrival arrival_of(const FilePiece& piece, const std::string& path) const {
    const Instant time = now();
    return {.id = new_uuid(time),
            .time = time,
            .format = piece.format,
            .raw = piece.raw,
            .actor = arguments_.sender,
            .options = file_options_json(piece.format, arguments_.options.given(), path),
            .explain = arguments_.explain};
  }

  Result<> add_message(const Arrival& arrival, const std::string& place) {
    Parsed parsed = arrival.format == storage::Format::kFhir ? parsed_from(fhir_reader_.read(arrival.raw))
                                                             : parse_message(arrival, knowledge_.settings());
    documents::Texts texts;
    parsed = with_documents(std::move(parsed), arrival, knowledge_.settings(), texts);
    std::vector<Explanation> explanations;
    if (arguments_.explain) {
      for (const Error& passed : parsed.submission.ignored) {
        explanations.push_back({passed.where, "ignored: " + passed.cause});
      }
      for (const Error& warning : parsed.submission.warnings) {
        explanations.push_back({warning.where, "warning: " + warning.cause});
      }
    } else if (arrival.format != storage::Format::kHl7) {
      // These warnings, such as an assumed unit or a reference that leads nowhere, bear on the results.
      for (const Error& warning : parsed.submission.warnings) print_note(in_file(place, warning).message());
    }
    const Change change = plan_message(arrival, std::move(parsed), knowledge_);
    for (const Error& warning : unread_columns(change)) print_note(in_file(place, warning).message());
    REFLEXD_TRY(const Committed committed, casebook_.commit(change, knowledge_));
    if (arguments_.explain) {
      explanations.insert(explanations.begin(), change.explanations.begin(), change.explanations.end());
      explain(place, committed, explanations);
    }
    for (const Error& error : committed.errors) complain(in_file(place, error));
    if (committed.hold) print_note(in_file(place, *committed.hold).message());
    return {};
  }

  // With --json, standard output stays one report a line.
  void explain(const std::string& place, const Committed& committed,
               const std::vector<Explanation>& explanations) const {
    std::FILE* out = arguments_.as_json ? stderr : stdout;
    fmt::print(out, "{}: {}\n", printable(place), committed.resend ? "a resend" : name_of(committed.outcome));
    for (const Explanation& step : explanations) {
      fmt::print(out, "  {:<12} {}\n", printable(step.where), printable(step.outcome));
    }
    fmt::print(out, "\n");
  }

  void complain(const Error& error) {
    ++problems_;
    print_note(error.message());
  }

  const ClassifyArguments& arguments_;
  const Knowledge knowledge_;
  fhir::FileReader fhir_reader_;
  Casebook casebook_;
  int problems_ = 0;
};

}  // namespace

void add_classify(Command root) {
  const auto arguments = std::make_shared<ClassifyArguments>();
  Command command = root.subcommand(
      "classify",
      "Print each case's report from files, merged in order as the daemon would; needs no database");
  command
      .add("FILE", arguments->files,
           "HL7, FHIR JSON, a table, or report text named *.txt; - is standard input")
      .required();
  command.flag("--json", arguments->as_json, "Print one JSON report a line");
  command.flag("--explain", arguments->explain,
               "Show what each segment or resource became, or why it was ignored");
  command.add("--config", arguments->config, "Use this file's sender settings and code maps")
      .shown_as("FILE");
  command.add("--sender", arguments->sender, "Whose settings apply to files that name no sender")
      .shown_as("NAME");
  command.add("--model", arguments->models, "Use this model file in place of the shipped one")
      .shown_as("FILE");
  arguments->options.add_to(command);
  command.examples(
      "  reflexd classify examples/*.hl7\n  reflexd classify --explain --config reflexd.toml message.hl7");
  command.run([arguments]() -> Result<> {
    REFLEXD_TRY(Knowledge knowledge, load_knowledge(*arguments));
    return Classification(*arguments, std::move(knowledge)).run();
  });
}

}  // namespace reflexd::daemon
