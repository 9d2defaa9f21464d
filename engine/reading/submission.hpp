#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/result.hpp"
#include "engine/base/strings.hpp"
#include "engine/base/time.hpp"
#include "engine/case/naming.hpp"
#include "engine/case/patient.hpp"

namespace reflexd {

// A message with its wire format taken off, and nothing recognised yet: codes and text are the sender's.
// All text is UTF-8.

struct Coding {
  std::string system;  // as sent: "LN", "http://loinc.org", "99RFX", or empty
  std::string code;
  std::string display;

  bool operator==(const Coding&) const = default;
};

struct Concept {
  std::vector<Coding> codings;
  std::string text;

  bool empty() const { return codings.empty() && text.empty(); }
  bool operator==(const Concept&) const = default;
};

// What a person would read: its text, or else its first coding's display or code.
inline const std::string& words_of(const Concept& sent) {
  if (!sent.text.empty() || sent.codings.empty()) return sent.text;
  return sent.codings.front().display.empty() ? sent.codings.front().code : sent.codings.front().display;
}

enum class ResultStatus {
  kPreliminary,
  kFinal,
  kCorrected,
  kDeleted,
  kPending,
  kNoResult,
  kConfirmed,  // final, without the value being sent again
};

enum class ValueKind {
  kNone,        // no value was sent
  kNumber,      // `value.text` is a number, perhaps with a comparator or a range: "5.10", ">90", "10-25"
  kCoded,       // `value` has codings, text or both
  kString,      // a short answer or, under a narrative code or none, a line of report text
  kNarrative,   // declared to be text: TX, FT, a note, a conclusion, a plain-text attachment
  kAttachment,  // `value.text` is a file's bytes; its coding has the declared type, and any link as its
                // display
  kDocument,    // an attachment, with its text in place of its bytes
  kUnread,      // an attachment that gave no text; `value.text` says why
};

struct Observation {
  Concept code;  // empty for a note or an unlabelled line of text
  ValueKind kind = ValueKind::kNone;
  Concept value;
  std::string unit;
  Concept interpretation;  // OBX-8; Observation.interpretation
  Concept method;
  std::string sub_id;  // OBX-4; Observation.identifier
  ResultStatus status = ResultStatus::kFinal;
  std::optional<Timestamp> issued;      // the message's own time stands in when this is empty
  std::optional<std::size_t> specimen;  // index into Order::specimens
  std::string where;                    // "OBX[3]", "Bundle.entry[2].resource", "row 14"
};

struct Specimen {
  std::vector<std::string> identifiers;  // as sent, its own before its parents': "S27-101-B2", "S27-101-B"
  Concept type;
  Concept site;
  Concept collection_method;
  std::string where;
  bool is_block = false;  // cut from a specimen, and so no part in its own right
  std::string unfit;      // why the sender holds it unfit for testing; empty if it does not
};

enum class Progress { kReported, kAwaited, kCancelled };

// The results sent under one accession for one service. Several orders may share an accession.
struct Order {
  std::string accession;  // empty if the sender gave none
  Patient patient;
  std::optional<Timestamp> collected;
  Concept service;         // OBR-4; DiagnosticReport.code
  std::string department;  // OBR-24; a DiagnosticReport or Observation category code
  std::vector<Specimen> specimens;
  std::vector<Observation> observations;
  std::string where;
  Naming naming;
  std::string history;  // OBR-13
  Progress progress = Progress::kReported;
};

// Whether the sender marked it as abnormal, high or low.
inline bool is_flagged(const Observation& observation) {
  return std::ranges::any_of(observation.interpretation.codings, [](const Coding& flag) {
    return is_one_of(flag.code, {"A", "AA", "H", "HH", "L", "LL"});
  });
}

struct PatientMerge {
  PatientId retired;
  PatientId survivor;
};

struct Submission {
  std::string sender;  // "MSH-3^MSH-4", or the name of the token or user
  std::string control_id;
  std::string type;  // "ORU^R01", "Bundle/transaction", "table"
  bool test = false;
  std::optional<Timestamp> sent;  // the time of receipt stands in when this is empty
  std::vector<Order> orders;
  std::vector<Patient> patient_updates;  // demographics sent on their own
  std::vector<PatientMerge> merges;
  std::vector<Error> errors;    // content that is lost unless the sender mends it
  std::vector<Error> warnings;  // faults in fields that no finding needs
  std::vector<Error> ignored;   // what the reader passed over and why, for `classify --explain`
};

}  // namespace reflexd
