// What the API answers, by route. The type checker holds the pages to these shapes, and a test holds the
// daemon to them. docs/api.md describes them.

import type { Matter, PartName, Patient, Report, Session } from "./types.js";

export interface CaseKey {
  accession: string;
  laboratory: string;
  test?: boolean;
}

export interface CaseSummary extends CaseKey {
  patient: string | null;
  patient_id: string | null;
  birth_date: string | null;
  sex: string;
  version: number;
  updated_at: string;
}

export interface WorklistRow extends CaseKey {
  patient: string | null;
  patient_id: string | null;
  version: number;
  issued_at: string;
  seen: boolean;
  specimens: string[];
  suggestions: string[];
  reasons: string[];
}

export interface PreviewedCase {
  accession: string;
  patient_id: string;
  held_for: string;
  specimens: string[];
  results: string[];
  suggestions: string[];
  report: string;
}

export interface FilePreview {
  total: number;
  problems: string[];
  warnings: string[];
  cases: PreviewedCase[];
}

export interface QueueEntry extends CaseKey {
  part: string;
  version: number;
  state: string;
  cancer: string;
  reason: string;
  next_action: string | null;
  rank_reason: string;
  claimed_by: string | null;
  overdue: boolean;
  due_at: string | null;
  collected_at: string;
  closed_at: string | null;
  patient: string;
  patient_id: string | null;
  patient_age: number | null;
  other_accessions: string[];
  deficient: boolean;
  referred: boolean;
  awaits_outcome: boolean;
  look_back: boolean;
  outcome: string | null;
  gene: string | null;
}

export interface Order {
  number: string;
  part: string;
  test: string;
  destination: string;
  state: string;
  placed_at: string;
}

export interface PatientEvent extends CaseKey {
  at: string;
  kind: string;
  part: string | null;
  what: string;
  actor: string | null;
}

export interface TrailRecord {
  at: string;
  action: string;
  actor: string;
  accession: string | null;
  laboratory: string | null;
  patient_id: string | null;
  report_version: number | null;
  detail: string | null;
  message_id: string | null;
}

export interface Message {
  id: string;
  received_at: string;
  outcome: string;
  laboratory: string;
  sender: string;
  control_id: string;
  type: string;
  accessions: string[];
  problems: string[];
  decision: string | null;
  held: string[];
  has_errors: boolean;
  resolved_at: string | null;
}

export interface Uploaded {
  outcome: string;
  resend: boolean;
  problems: string[];
  warnings: string[];
  cases: CaseKey[];
}

export interface UnmappedCode {
  sender: string;
  system: string;
  code: string;
  display: string;
  messages: number;
  last_seen: string;
  example: string;
  mapped: boolean;
  suggestion: string | null;
}

export interface UnmappedAnswer {
  sender: string;
  finding: string;
  answer: string;
  messages: number;
  last_seen: string;
  example: string;
  mapped_to: string | null;
}

/** Settings, nested as in the configuration file. */
export type Table = Record<string, any>;

export interface Sender {
  name: string;
  table: string | null;
  last_message_at: string | null;
  held: number;
  acknowledgements: number;
  last_error: string | null;
  last_error_at: string | null;
}

export interface Destination {
  name: string;
  paused: boolean;
  pending: number;
  dead: number;
  last_error: string | null;
  last_delivered_at: string | null;
}

export interface StandardText {
  id: number;
  sender: string;
  text: string;
  marked_by: string;
  marked_at: string;
  removed: boolean;
}

export interface Delivery extends CaseKey {
  id: string;
  destination: string;
  version: number;
  state: string;
  attempts: number;
  last_error: string | null;
  queued_at: string;
  delivered_at: string | null;
}

export interface ModelSummary {
  hash: string;
  classifier: string;
  title: string;
  basis: string;
  active: boolean;
  newer: boolean;
  installed_at: string;
  installed_by: string;
}

export interface Validation {
  text: string;
  plots: { title: string; caption: string; svg: string; wide: boolean }[];
}

export interface Term {
  code: string;
  name: string;
  synonyms?: string[];
}

/** `period` is there when the figures were asked for `by` an interval. */
interface Figures {
  period?: string;
}

/** Each list's item. */
export interface Lists {
  "/api/cases": CaseSummary;
  "/api/cases/{accession}/versions": Report;
  "/api/cases/{accession}/history": TrailRecord;
  "/api/cases/{accession}/deliveries": Delivery;
  "/api/cases/{accession}/orders": Order;
  "/api/cases/{accession}/text": { sender: string; received_at: string; text: string };
  "/api/worklist": WorklistRow;
  "/api/triage": QueueEntry;
  "/api/triage/totals": {
    open: number;
    overdue: number;
    unclaimed: number;
    unsettled: number;
    follow_up: number;
    look_back: number;
    states: Record<string, number>;
  };
  "/api/unsettled": CaseKey & {
    patient: string | null;
    patient_id: string | null;
    unsettled: Matter[];
    since: string;
    version: number;
  };
  "/api/patients/{number}/cancers": CaseKey & {
    part: string;
    cancer: string;
    specimen: string;
    state: string;
    reason: string;
    next_action: string;
    awaits_outcome: boolean;
    outcome: string | null;
    gene: string | null;
    parts: PartName[];
  };
  "/api/messages/{id}/holds": CaseKey & { case_patient: Patient; message_patient: Patient };
  "/api/messages": Message;
  "/api/unmapped": UnmappedCode;
  "/api/unmapped/answers": UnmappedAnswer;
  "/api/senders": Sender;
  "/api/destinations": Destination;
  "/api/standard-texts": StandardText;
  "/api/deliveries": Delivery;
  "/api/audit": TrailRecord;
  "/api/audit/readers": {
    actor: string;
    action: string;
    times: number;
    first_at: string;
    last_at: string;
    accessions: string[];
  };
  "/api/audit/reported": CaseKey & {
    issued_at: string;
    version: number;
    part: string;
    classifier: string;
    model: string;
    status: string;
    summary: string;
  };
  "/api/audit/unscreened": QueueEntry;
  "/api/audit/coverage": Figures & {
    cancers: number;
    screened: number;
    unscreened: number;
    screened_percent: number | null;
  };
  "/api/audit/funnel": Figures & {
    organ: string;
    cancers: number;
    screened: number;
    deficient: number;
    reflex_tested: number;
    referred: number;
    tested: number;
    diagnosed: number;
    awaiting_outcome: number;
  };
  "/api/audit/turnaround": Figures & {
    open: number;
    days_to_screen_p50: number | null;
    days_to_screen_p90: number | null;
    days_to_close_p50: number | null;
  };
  "/api/audit/corrections": Figures & {
    cases: number;
    corrected_cases: number;
    corrected_percent: number | null;
  };
  "/api/audit/traffic": Figures & { received: number; errors: number; held: number };
  "/api/audit/agreement": { classifier: string; compared: number; agreed: number };
  "/api/models": ModelSummary;
  "/api/models/{model}/preview": CaseKey & { part: string; now: string; would_be: string; differs: string };
  "/api/findings": { code: string; label: string; values: string[] };
  "/api/sites": Term;
  "/api/histologies": Term;
  "/api/laboratories": { name: string };
}

export interface Records {
  "/api/session": Session;
  "/api/settings": Table;
  "/api/cases/{accession}": Report;
  "/api/cases/{accession}/activity": { mark: string };
  "/api/patients/{number}": Page<PatientEvent> & {
    patient: string;
    birth_date: string | null;
    sex: string;
    numbers: string[];
  };
  "/api/orders/tests": { tests: string[] };
  "/api/activity/queue": { mark: string };
  "/api/activity/messages": { mark: string };
  "/api/models/{model}": {
    hash: string;
    title: string;
    source: string;
    basis: string;
    card: Record<string, unknown>;
    validations: Validation[];
  };
}

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

/** The answers of routes that are not listed above go unchecked. */
export type ItemOf<Route> = Route extends keyof Lists ? Lists[Route] : any;
export type AnswerTo<Route> = Route extends keyof Records
  ? Records[Route]
  : Route extends keyof Lists
    ? Page<Lists[Route]>
    : any;
