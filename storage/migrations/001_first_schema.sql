-- Identifiers sort bytewise (COLLATE "C"), so that indexes are cheap and survive a change of locale.
-- Ids are version 7 UUIDs, which begin with the time. Messages, reports and the audit trail have time-led keys
-- and no incoming foreign keys, so that they can be partitioned. Columns named *_zst are already compressed (see
-- database/packing.hpp), so PostgreSQL is told to leave them as they are, and in the row while they fit a page.

-- Knowledge -------------------------------------------------------------------------------------------------

CREATE TABLE models (
  hash         text COLLATE "C" PRIMARY KEY,
  classifier   text NOT NULL,
  title        text NOT NULL,
  basis        text NOT NULL,
  installed_at timestamptz NOT NULL DEFAULT now(),
  installed_by text NOT NULL,
  document     bytea COMPRESSION lz4 NOT NULL
);

CREATE TABLE active_models (
  classifier text PRIMARY KEY,
  hash       text COLLATE "C" NOT NULL REFERENCES models
);

CREATE TABLE settings (
  hash         text COLLATE "C" PRIMARY KEY,
  installed_at timestamptz NOT NULL DEFAULT now(),
  document     text NOT NULL
);

-- One row. Its number rises with every change of settings or active models, and each write checks it.
CREATE TABLE generation (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  number   bigint NOT NULL,
  settings text COLLATE "C" REFERENCES settings
);
INSERT INTO generation (number) VALUES (1);

-- Messages --------------------------------------------------------------------------------------------------

CREATE TABLE messages (
  id          uuid PRIMARY KEY,
  received_at timestamptz NOT NULL,
  format      text NOT NULL,  -- hl7, fhir, table, text, entry
  outcome     text NOT NULL,  -- accepted, ignored, held, error, refused
  laboratory  text COLLATE "C" NOT NULL,
  sender      text COLLATE "C" NOT NULL,
  peer        text NOT NULL,
  control_id  text COLLATE "C" NOT NULL,
  type        text NOT NULL,
  accessions  text[] NOT NULL,
  problems    text[] NOT NULL,
  unmapped    text[] NOT NULL,  -- system, code and display, separated by tabs
  options     text NOT NULL,    -- JSON; what else is needed to read the bytes again
  bytes       integer NOT NULL,
  raw_zst     bytea NOT NULL
);
ALTER TABLE messages ALTER raw_zst SET STORAGE EXTERNAL, SET (toast_tuple_target = 8160);
CREATE INDEX messages_by_control_id ON messages (control_id, id);
CREATE INDEX messages_with_problems ON messages (outcome, id) WHERE outcome IN ('held', 'error', 'refused');
CREATE INDEX messages_with_unmapped ON messages (id) WHERE unmapped <> '{}';

-- Recognises resends. The first 128 bits of a SHA-256 keep this ever-growing index small.
CREATE TABLE message_digests (
  digest     uuid PRIMARY KEY,
  message_id uuid NOT NULL
);

-- A held message, and what a person decided about it.
CREATE TABLE holds (
  message_id uuid PRIMARY KEY,
  decision   text CHECK (decision IN ('released', 'adopted', 'rejected')),
  decided_by text,
  decided_at timestamptz,
  reason     text
);
CREATE INDEX holds_undecided ON holds (message_id) WHERE decision IS NULL;

-- FHIR resources stay in the raw message; these rows find them. fhir/rest/store.hpp describes the columns.
CREATE TABLE fhir_resources (
  message_id uuid NOT NULL,
  ordinal    integer,
  version    integer NOT NULL,
  position   integer NOT NULL,
  key        bytea NOT NULL,
  owner      bytea NOT NULL,
  id         text NOT NULL,
  content    bytea NOT NULL,
  UNIQUE (key, ordinal)
);

-- The rows whose keys start with a prefix, except those of versions that have been replaced; as they stood before
-- a given message, or now if that is null.
CREATE FUNCTION current_fhir_resources(prefix bytea, until uuid) RETURNS SETOF fhir_resources
LANGUAGE sql STABLE AS $$
  SELECT * FROM fhir_resources r
  WHERE r.key BETWEEN prefix AND prefix || '\xffffffffffffffff'::bytea AND (until IS NULL OR r.message_id < until)
    AND (SELECT true FROM fhir_resources later WHERE later.key = r.owner AND later.ordinal = r.version + 1
           AND (until IS NULL OR later.message_id < until)) IS NULL
$$;

-- For each key, by its place in the list: its highest ordinal, beside each current row.
CREATE FUNCTION find_fhir_resources(keys bytea[], most integer, until uuid)
RETURNS TABLE (place bigint, last_ordinal integer, message_id uuid, version integer, "position" integer, id text,
               content bytea)
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET enable_bitmapscan = off
SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  RETURN QUERY
  SELECT w.place, (SELECT max(o.ordinal) FROM fhir_resources o WHERE o.key = w.key),
         r.message_id, r.version, r.position, r.id, r.content
  FROM unnest(keys) WITH ORDINALITY w (key, place)
  LEFT JOIN LATERAL (SELECT * FROM current_fhir_resources(w.key, until) LIMIT most) r ON true;
END $$;

-- Cases -----------------------------------------------------------------------------------------------------

CREATE TABLE cases (
  accession      text COLLATE "C" NOT NULL,
  laboratory     text COLLATE "C" NOT NULL,
  test           boolean NOT NULL,
  id             uuid NOT NULL,
  revision       integer NOT NULL,  -- rises with every write
  version        integer NOT NULL,  -- of the current report
  updated_at     timestamptz NOT NULL,
  patient_key    text COLLATE "C",  -- "number|authority"
  senders        text[] NOT NULL,   -- those who may read the case with a sender's token
  content_digest bytea NOT NULL,
  outline        text NOT NULL,  -- JSON; a digest of each suggestion, and the enrolled parts
  state_zst      bytea NOT NULL,  -- JSON
  PRIMARY KEY (accession, laboratory, test)
) WITH (fillfactor = 85);
ALTER TABLE cases ALTER state_zst SET STORAGE EXTERNAL, SET (toast_tuple_target = 8160);
CREATE INDEX cases_by_patient ON cases (patient_key);

CREATE TABLE reports (
  case_id    uuid NOT NULL,
  version    integer NOT NULL,
  issued_at  timestamptz NOT NULL,
  accession  text COLLATE "C" NOT NULL,
  laboratory text COLLATE "C" NOT NULL,
  test       boolean NOT NULL,
  corrected  boolean NOT NULL,  -- a sender's correction or deletion made this version
  diagnosed  boolean NOT NULL,  -- it carries a pathologist's final diagnosis
  body_zst   bytea NOT NULL,  -- JSON
  collected_at timestamptz,
  PRIMARY KEY (case_id, version)
);
ALTER TABLE reports ALTER body_zst SET STORAGE EXTERNAL, SET (toast_tuple_target = 8160);
CREATE INDEX reports_by_time ON reports (issued_at);
CREATE INDEX reports_by_collection ON reports (coalesce(collected_at, '1800-01-01Z'), case_id);
CREATE INDEX reports_diagnosed ON reports (issued_at) WHERE diagnosed;

CREATE TABLE patient_aliases (
  retired    text COLLATE "C" NOT NULL,
  laboratory text COLLATE "C" NOT NULL,
  survivor   text COLLATE "C" NOT NULL,
  merged_at  timestamptz NOT NULL,
  message_id uuid NOT NULL,
  PRIMARY KEY (retired, laboratory)
);
CREATE INDEX patient_aliases_by_survivor ON patient_aliases (survivor);

-- The mismatch-repair queue, for production cases. Everything but the times derives from the case.
CREATE TABLE triage (
  case_id     uuid NOT NULL,
  part        text COLLATE "C" NOT NULL,
  accession   text COLLATE "C" NOT NULL,
  laboratory  text COLLATE "C" NOT NULL,
  patient_key text COLLATE "C",
  patient     text NOT NULL,
  age         integer,
  cancer      text NOT NULL,
  state       text NOT NULL,  -- 'not-enrolled' once a correction has taken the cancer away
  reason      text NOT NULL,
  next_action text NOT NULL,
  probability double precision,
  claimed_by  text,
  dated_at    timestamptz NOT NULL,  -- collection, or else enrolment
  enrolled_at timestamptz NOT NULL,
  ranked_at   timestamptz NOT NULL,  -- enrolment less a head start; the queue's order
  screened_at timestamptz,
  closed_at   timestamptz,
  PRIMARY KEY (case_id, part)
);
CREATE INDEX triage_queue ON triage (ranked_at, case_id, part) WHERE closed_at IS NULL;
CREATE INDEX triage_by_date ON triage (dated_at, case_id, part);

CREATE TABLE outbox (
  destination  text COLLATE "C" NOT NULL,
  case_id      uuid NOT NULL,
  version      integer NOT NULL,
  accession    text COLLATE "C" NOT NULL,
  laboratory   text COLLATE "C" NOT NULL,
  queued_at    timestamptz NOT NULL,
  state        text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'delivered', 'dead', 'discarded')),
  attempts     integer NOT NULL DEFAULT 0,
  due_at       timestamptz NOT NULL DEFAULT now(),  -- the next attempt, or the end of a lease
  last_error   text,
  delivered_at timestamptz,
  PRIMARY KEY (case_id, destination, version)
);
CREATE INDEX outbox_pending ON outbox (destination, due_at) WHERE state = 'pending';
CREATE INDEX outbox_dead ON outbox (queued_at) WHERE state = 'dead';

CREATE TYPE outbox_entry AS (destination text, case_id uuid, version integer, accession text, laboratory text,
                             queued_at timestamptz);

-- Audit -----------------------------------------------------------------------------------------------------

-- Each connection extends a hash chain of its own, so that writers never wait for each other.
CREATE TABLE audit (
  at           timestamptz NOT NULL,
  seq          bigint NOT NULL,
  chain        integer NOT NULL,
  version      integer,  -- of the report that was made, read or delivered
  message_id   uuid,
  case_id      uuid,
  action       text COLLATE "C" NOT NULL,
  actor        text COLLATE "C" NOT NULL,
  laboratory   text COLLATE "C",
  accession    text COLLATE "C",
  patient_key  text COLLATE "C",
  detail       text,
  message_hash bytea,
  report_hash  bytea,
  hash         bytea NOT NULL,
  PRIMARY KEY (at, chain, seq)
);
CREATE UNIQUE INDEX audit_by_chain ON audit (chain, seq);
CREATE INDEX audit_by_actor ON audit (actor, at);
-- Plain arrivals are most of the trail, so they are found quickly without an index, and spared one.
CREATE INDEX audit_by_action ON audit (split_part(action, '.', 1), at) WHERE action <> 'message.accepted';
CREATE INDEX audit_by_accession ON audit (accession);
CREATE INDEX audit_by_patient ON audit (patient_key);

-- Access ----------------------------------------------------------------------------------------------------

CREATE TABLE users (
  name          text COLLATE "C" PRIMARY KEY,
  role          text NOT NULL,
  laboratory    text,  -- null for all
  password_hash text NOT NULL,
  created_at    timestamptz NOT NULL DEFAULT now(),
  disabled_at   timestamptz
);

CREATE TABLE tokens (
  hash       bytea PRIMARY KEY,
  id         bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
  kind       text NOT NULL CHECK (kind IN ('bearer', 'session', 'invitation')),
  name       text COLLATE "C" NOT NULL,
  role       text NOT NULL,
  laboratory text,
  created_at timestamptz NOT NULL DEFAULT now(),
  expires_at timestamptz,
  revoked_at timestamptz
);

CREATE TABLE sign_in_attempts (
  subject  text COLLATE "C" PRIMARY KEY,  -- a user name or a peer address
  attempts integer NOT NULL,
  last_at  timestamptz NOT NULL
);

-- The write -------------------------------------------------------------------------------------------------

-- intake/write_statement.cpp has the write itself. These are the steps of it that need more than an INSERT.

CREATE FUNCTION refuse(condition_name text, cause text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  RAISE USING ERRCODE = condition_name, MESSAGE = cause;
END $$;

CREATE FUNCTION write_holds(new_holds holds[]) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  n holds;
BEGIN
  FOREACH n IN ARRAY new_holds LOOP
    IF n.decision IS NULL THEN
      INSERT INTO holds VALUES (n.*) ON CONFLICT DO NOTHING;
      CONTINUE;
    END IF;
    UPDATE holds SET (decision, decided_by, decided_at, reason) = (n.decision, n.decided_by, n.decided_at, n.reason)
    WHERE message_id = n.message_id AND decision IS NULL;
    IF NOT FOUND THEN RAISE unique_violation USING MESSAGE = 'the hold is already decided'; END IF;
  END LOOP;
  RETURN true;
END $$;

CREATE FUNCTION write_aliases(new_aliases patient_aliases[]) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  n patient_aliases;
BEGIN
  FOREACH n IN ARRAY new_aliases LOOP
    -- A merge in the other direction replaces the first, and leaves no cycle.
    DELETE FROM patient_aliases WHERE (retired, laboratory, survivor) = (n.survivor, n.laboratory, n.retired);
    INSERT INTO patient_aliases VALUES (n.*) ON CONFLICT (retired, laboratory) DO UPDATE
      SET (survivor, merged_at, message_id) = (n.survivor, n.merged_at, n.message_id);
  END LOOP;
  RETURN true;
END $$;

CREATE FUNCTION write_fhir_resources(new_resources fhir_resources[]) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  -- A conditional create also collides with a match that was made without any condition.
  IF EXISTS (SELECT FROM unnest(new_resources) n WHERE n.ordinal IS NOT NULL AND n.key <> n.owner
             AND (SELECT true FROM current_fhir_resources(n.key, NULL) LIMIT 1)) THEN
    RAISE unique_violation USING MESSAGE = 'the condition has a match';
  END IF;
  INSERT INTO fhir_resources SELECT * FROM unnest(new_resources) ORDER BY key;
  RETURN true;
END $$;

-- Every key that merges have joined to these, in either direction, with the key that it was joined to.
CREATE FUNCTION linked_patients(keys text[], in_laboratory text) RETURNS TABLE (key text, origin text)
LANGUAGE sql STABLE AS $$
  WITH RECURSIVE linked (key, origin) AS (
    SELECT k COLLATE "C", k COLLATE "C" FROM unnest(keys) k
    UNION
    SELECT CASE WHEN a.retired = l.key THEN a.survivor ELSE a.retired END, l.origin
    FROM linked l JOIN patient_aliases a ON l.key IN (a.retired, a.survivor)
    WHERE in_laboratory IS NULL OR a.laboratory = in_laboratory
  ) SELECT * FROM linked
$$;
