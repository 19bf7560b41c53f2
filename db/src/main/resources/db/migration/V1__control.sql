-- Who may call, what was asked for, and who is working on it. The service keeps no state elsewhere.

CREATE TABLE control.agents (
    agent_id     uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    position     bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    description  jsonb NOT NULL,
    host         text NOT NULL GENERATED ALWAYS AS (description ->> 'name') STORED
                 CHECK (length(host) BETWEEN 1 AND 200),
    labels       jsonb NOT NULL GENERATED ALWAYS AS (description -> 'labels') STORED,
    enrolled_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    last_seen_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

CREATE TABLE control.tokens (
    name       text PRIMARY KEY,
    sha256     text NOT NULL UNIQUE,
    role       text NOT NULL CHECK (role IN ('admin', 'agent')),
    agent_id   uuid REFERENCES control.agents,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    CHECK ((role = 'agent') = (agent_id IS NOT NULL))
);

CREATE TABLE control.runs (
    run_id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    position        bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    name            text NOT NULL,
    labels          jsonb NOT NULL,
    plan            text NOT NULL,
    seed            bigint NOT NULL,
    margin          double precision NOT NULL,
    trials_total    integer NOT NULL,
    idempotency_key text UNIQUE,
    submitted_at    timestamptz NOT NULL DEFAULT clock_timestamp(),
    deadline_at     timestamptz,
    stop_cause      text CHECK (stop_cause IN ('cancelled', 'timeout')),
    ended_at        timestamptz,
    end_status      text CHECK (end_status IN ('completed', 'failed', 'cancelled')),
    outcome         text CHECK (outcome IN ('passed', 'failed', 'inconclusive', 'error')),
    reason          text,
    CHECK (num_nulls(ended_at, end_status, outcome) IN (0, 3))
);

CREATE INDEX runs_not_ended ON control.runs (position) WHERE ended_at IS NULL;

CREATE TABLE control.assignments (
    assignment_id    uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    position         bigint GENERATED ALWAYS AS IDENTITY,
    run_id           uuid NOT NULL REFERENCES control.runs,
    required_labels  jsonb NOT NULL,
    status           text NOT NULL DEFAULT 'queued'
                     CHECK (status IN ('queued', 'leased', 'completed', 'failed', 'stopped')),
    -- Set by the first lease and never changed: results from two hosts cannot be paired.
    host             text,
    attempt          integer NOT NULL DEFAULT 0,
    finished_round   integer NOT NULL DEFAULT 0,
    started_at       timestamptz,
    lease_expires_at timestamptz,
    stop_requested   boolean NOT NULL DEFAULT false,
    activity         text,
    seconds_left     bigint,
    reason           text
);

CREATE INDEX assignments_of_run ON control.assignments (run_id);
CREATE INDEX assignments_queue ON control.assignments (position) WHERE status = 'queued';
CREATE UNIQUE INDEX one_lease_for_each_host ON control.assignments (host) WHERE status = 'leased';

CREATE TABLE control.attempts (
    assignment_id uuid NOT NULL REFERENCES control.assignments,
    attempt       integer NOT NULL,
    agent_id      uuid NOT NULL REFERENCES control.agents,
    -- The agent's description of its host when the attempt began.
    description   jsonb NOT NULL,
    first_round   integer NOT NULL,
    last_batch    integer NOT NULL DEFAULT 0,
    started_at    timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (assignment_id, attempt)
);

-- A run that has not ended takes its status from its assignments.
CREATE VIEW control.run_states AS
SELECT r.*,
       a.started_at,
       coalesce(r.end_status, CASE WHEN a.started_at IS NULL THEN 'queued' ELSE 'running' END) AS status
FROM control.runs r
CROSS JOIN LATERAL (
    SELECT min(started_at) AS started_at FROM control.assignments WHERE run_id = r.run_id
) a;
