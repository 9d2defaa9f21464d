#include "hl7/segments/results.hpp"

#include <algorithm>
#include <utility>

#include "engine/base/strings.hpp"
#include "engine/reading/order/report_kind.hpp"
#include "hl7/segments/echoes.hpp"
#include "hl7/segments/naming.hpp"
#include "hl7/segments/patients.hpp"
#include "hl7/segments/specimens.hpp"
#include "hl7/segments/values.hpp"

namespace reflexd::hl7 {
namespace {

constexpr std::size_t kUsualObservations = 16;

// An order whose segments are still arriving.
struct OpenOrder {
  Order order;
  ResultStatus status = ResultStatus::kPreliminary;
  std::optional<Timestamp> issued;
  std::vector<SpecimenGroup> specimens;
  SpeltOrder numbers;
  std::optional<Specimen> described_in_obr;  // OBR-15, which SPM replaced in 2.5
};

// HL7 table 0123.
ResultStatus read_order_status(Field field) {
  const std::string code = to_upper(field.component(1).text());
  if (code == "F") return ResultStatus::kFinal;
  if (code == "C") return ResultStatus::kCorrected;
  return code == "X" ? ResultStatus::kNoResult : ResultStatus::kPreliminary;
}

Progress read_progress(Field field) {
  const std::string code = to_upper(field.component(1).text());
  if (code == "X") return Progress::kCancelled;
  return is_one_of(code, {"O", "I", "S"}) ? Progress::kAwaited : Progress::kReported;
}

// Follows the segments in order, rather than a grammar for each structure, since senders keep to none. An SPM
// belongs to the OBR before it, unless a patient's first SPM precedes any OBR, as in OUL^R22 and R23.
class ResultReader {
 public:
  ResultReader(Source& source, const Header& header, std::vector<Order>& orders)
      : source_(source), header_(header), orders_(orders) {}

  void read() {
    while (const auto segment = source_.next()) read_segment(*segment);
    close_patient();
    if (has_order_) return;
    if (header_.type != "MDM") {
      source_.error(Fault::kMissing, "OBR", "the message has no OBR segment, and so no accession");
    } else {
      source_.error(Fault::kMissing, "TXA", "the message has neither an OBR nor a TXA segment");
    }
  }

 private:
  // What an NTE that came next would comment on.
  enum class Subject { kNothing, kOrder, kObservation };

  void read_segment(const Segment& segment) {
    const std::string_view name = segment.name();
    if (name == "OBX") {
      read_obx(segment);
    } else if (name == "NTE") {
      read_nte(segment);
    } else if (name == "PID") {
      read_pid(segment);
    } else if (name == "PV1") {
      read_pv1(segment);
    } else if (name == "ORC") {
      read_orc(segment);
    } else if (name == "OBR") {
      read_obr(segment);
    } else if (name == "SPM") {
      read_spm(segment);
    } else if (name == "TXA" && header_.type == "MDM") {
      read_txa(segment);
    } else {
      source_.ignore(source_.where(), "holds no result");
    }
  }

  void read_pid(const Segment& pid) {
    close_patient();
    patient_ = read_patient(pid, source_);
    patient_bytes_ = pid.line().size();
    patient_place_ = source_.where(3);
    patient_naming_ = spell_patient(pid, patient_);
  }

  void read_pv1(const Segment& pv1) {
    spell_visit(pv1, patient_, patient_naming_);
    patient_bytes_ += pv1.line().size();
  }

  // The field of the OBR that holds the accession. ORC-2 and ORC-3 repeat theirs.
  std::size_t accession_index() const {
    constexpr std::size_t kFillerField = 20;
    const AccessionField field = source_.sender().accession_field;
    if (field == AccessionField::kObr20) return kFillerField;
    return field == AccessionField::kObr2 ? 2 : 3;
  }

  void read_orc(const Segment& orc) {
    const bool is_repeated = source_.sender().accession_field != AccessionField::kObr20;
    std::string number = is_repeated ? orc[accession_index()].component(1).text() : "";
    const bool follows_its_obr = header_.type == "OUL" && header_.trigger != "R21";
    (follows_its_obr && open_ ? open_->numbers : next_numbers_).read(orc[2], orc[3]);
    if (!follows_its_obr) {
      filler_number_ = std::move(number);
    } else if (open_ && open_->order.accession.empty()) {
      open_->order.accession = std::move(number);
    }
  }

  void read_obr(const Segment& obr) {
    open_order();
    Order& order = open_->order;
    if (std::string number = obr[accession_index()].component(1).text(); !number.empty()) {
      order.accession = std::move(number);
    }
    open_->numbers.read(obr[2], obr[3]);
    order.collected = source_.time(obr, 7);
    order.service = read_concept(obr[4]);
    order.department = obr[24].component(1).text();
    open_->status = read_order_status(obr[25]);
    order.progress = read_progress(obr[25]);
    order.history = obr[13].text();
    open_->issued = source_.time(obr, 22);
    open_->described_in_obr = read_specimen_source(obr, source_);
  }

  void read_txa(const Segment& txa) {
    if (!open_) open_order();
    Order& order = open_->order;
    if (open_->numbers.filler.empty()) open_->numbers.read(txa[14], txa[15]);
    if (order.accession.empty()) order.accession = txa[15].component(1).text();
    // A document's number is an accession only where the sender's pattern can find one in it.
    if (order.accession.empty() && !source_.sender().accession_pattern.empty()) {
      order.accession = txa[12].component(1).text();
    }
    if (order.service.empty()) order.service = read_concept(txa[2]);
    if (order.department.empty()) order.department = txa[2].component(1).text();
    if (is_one_of(txa[17].component(1).raw(), {"AU", "LA"}) && open_->status == ResultStatus::kPreliminary) {
      open_->status = ResultStatus::kFinal;
    }
    if (header_.trigger == "T11") {
      source_.error(Fault::kUnsupported, source_.where(),
                    "a cancellation does not say which results to remove; resend them with OBX-11 set to W");
    }
  }

  void read_spm(const Segment& spm) {
    subject_ = Subject::kOrder;
    if (open_ && !leading_specimen_) {
      open_->specimens.push_back(read_specimen(spm, source_));
      return;
    }
    close_order();
    report_orphans();
    leading_specimen_ = read_specimen(spm, source_);
  }

  void read_obx(const Segment& obx) {
    subject_ = Subject::kNothing;
    if (!open_ && !leading_specimen_) {
      source_.warn(Fault::kMalformed, source_.where(), "it precedes any OBR, so it belongs to no accession");
      return;
    }
    std::vector<Observation>& observations = open_ ? open_->order.observations : before_order_;
    const std::size_t first = observations.size();
    read_observations(obx, open_ ? open_->status : ResultStatus::kPreliminary, source_, observations);
    if (is_own_observation(obx) || is_own_code(observations.back().code)) {
      observations.resize(first);
      source_.ignore(source_.where(), "part of one of reflexd's own reports");
      return;
    }
    for (std::size_t i = first; i < observations.size(); ++i) observations[i].specimen = latest_specimen();
    if (observations.back().status != ResultStatus::kDeleted) subject_ = Subject::kObservation;
  }

  void read_nte(const Segment& nte) {
    if (!open_ || subject_ == Subject::kNothing) {
      source_.ignore(source_.where(), "a note on no current result");
      return;
    }
    std::vector<Observation>& observations = open_->order.observations;
    ResultStatus status = open_->status;
    if (subject_ == Subject::kObservation) {
      // A note on a corrected result does not itself correct the report's other text.
      const ResultStatus noted = observations.back().status;
      const bool is_final = noted == ResultStatus::kFinal || noted == ResultStatus::kCorrected;
      status = is_final ? ResultStatus::kFinal : ResultStatus::kPreliminary;
    }
    observations.push_back({.kind = ValueKind::kNarrative,
                            .value = {.text = read_lines(nte[3])},
                            .status = status,
                            .specimen = latest_specimen(),
                            .where = source_.where()});
  }

  std::optional<std::size_t> latest_specimen() const {
    if (!open_ || open_->specimens.empty()) return std::nullopt;
    return open_->specimens.size() - 1;
  }

  void open_order() {
    close_order();
    has_order_ = true;
    subject_ = Subject::kOrder;
    open_.emplace();
    open_->order.accession = std::exchange(filler_number_, {});
    open_->numbers = std::exchange(next_numbers_, {});
    open_->order.where = source_.where();
    open_->order.observations = std::exchange(before_order_, {});
    if (orders_.empty()) open_->order.observations.reserve(kUsualObservations);
    if (leading_specimen_ && source_.copy(leading_specimen_->bytes)) {
      open_->specimens.push_back(*leading_specimen_);
    }
  }

  void close_order() {
    if (!open_) return;
    OpenOrder closing = *std::exchange(open_, std::nullopt);
    Order& order = closing.order;
    attach_specimens(closing);
    if (is_own_code(order.service)) {
      source_.ignore(order.where, "one of reflexd's own reports");
    } else if (header_.type == "MDM" && order.observations.empty()) {
      source_.ignore(order.where, "a notice about a document, without its content");
    } else if (auto identified = identify(closing); !identified) {
      source_.error(identified.error().fault, identified.error().where, identified.error().cause);
    } else if (source_.copy(sizeof(Order) + patient_bytes_ + order.accession.size())) {
      order.patient = patient_;
      order.naming.add(patient_naming_);
      closing.numbers.add_to(order.naming);
      complete_observations(closing);
      remove_own_text(order.observations);
      orders_.push_back(std::move(order));
    }
  }

  // Settles whose results the order holds.
  Result<> identify(OpenOrder& closing) {
    Order& order = closing.order;
    if (patient_place_.empty()) return fail(Fault::kMissing, "PID", "no PID segment precedes " + order.where);
    if (patient_.ids.empty()) return fail(Fault::kMissing, patient_place_, "the patient has no identifier");
    const bool is_in_specimen = source_.sender().accession_field == AccessionField::kSpm30;
    if (is_in_specimen) {
      REFLEXD_TRY(order.accession, specimen_accession(closing));
    }
    // The rest of the feed needs none. If such an order does hold a finding, interpreting it says so.
    if (!order.accession.empty() || intake::report_kind(order) != intake::ReportKind::kTissue) return {};
    if (is_in_specimen) {
      return fail(Fault::kMissing, "SPM-30",
                  order.where + " has no accession number here, where the sender's settings place it");
    }
    const std::string field = order.where.starts_with("TXA") ? "15" : std::to_string(accession_index());
    return fail(Fault::kMissing, order.where + '-' + field,
                "the results have no accession number; if it is elsewhere, set the sender's accession_field");
  }

  // Of several orders under one accession, often only the first has the SPM.
  Result<std::string> specimen_accession(const OpenOrder& closing) {
    if (!closing.specimens.empty()) specimen_accession_.clear();
    for (const SpecimenGroup& group : closing.specimens) {
      if (specimen_accession_.empty()) specimen_accession_ = group.accession;
      if (group.accession.empty() || group.accession == specimen_accession_) continue;
      specimen_accession_.clear();
      return fail(Fault::kInvalid, group.specimen.where + "-30", "one order's specimens differ in accession");
    }
    return specimen_accession_;
  }

  static void attach_specimens(OpenOrder& closing) {
    Order& order = closing.order;
    trace_parents(closing.specimens);
    for (const SpecimenGroup& group : closing.specimens) {
      if (!order.collected) order.collected = group.collected;
      order.specimens.push_back(group.specimen);
      order.naming.add(group.naming);
    }
    if (order.specimens.empty() && closing.described_in_obr) {
      order.specimens.push_back(*closing.described_in_obr);
    }
  }

  // Gives each observation what only the whole order can tell.
  void complete_observations(OpenOrder& closing) const {
    Order& order = closing.order;
    const bool replaces_document = header_.type == "MDM" && is_one_of(header_.trigger, {"T08", "T10"});
    const std::size_t count = order.specimens.size();
    for (Observation& observation : order.observations) {
      observation.issued = closing.issued;
      if (replaces_document && observation.status == ResultStatus::kFinal) {
        observation.status = ResultStatus::kCorrected;
      }
      // In R24 the order's results follow its last specimen, and nothing tells them from that specimen's own.
      if (header_.trigger == "R24" && observation.specimen == count - 1) observation.specimen.reset();
      if (count == 1) observation.specimen = 0;
    }
  }

  void report_orphans() {
    if (before_order_.empty()) return;
    source_.error(Fault::kMissing, before_order_.front().where,
                  "no OBR follows its specimen to give an accession");
    before_order_.clear();
  }

  void close_patient() {
    close_order();
    report_orphans();
    leading_specimen_.reset();
    specimen_accession_.clear();
    filler_number_.clear();
    next_numbers_ = {};
  }

  Source& source_;
  const Header& header_;
  std::vector<Order>& orders_;

  Patient patient_;
  std::string patient_place_;  // empty before the first PID
  std::size_t patient_bytes_ = 0;
  std::string filler_number_;  // from an ORC, for the OBR that follows
  SpeltOrder next_numbers_;    // likewise
  Naming patient_naming_;
  std::string specimen_accession_;
  std::optional<SpecimenGroup> leading_specimen_;
  std::vector<Observation> before_order_;  // of the leading specimen
  std::optional<OpenOrder> open_;
  Subject subject_ = Subject::kNothing;
  bool has_order_ = false;
};

}  // namespace

void read_results(Source& source, const Header& header, std::vector<Order>& orders) {
  ResultReader(source, header, orders).read();
}

}  // namespace reflexd::hl7
