-- Who may call, what was asked for, and who is working on it. The service keeps no state elsewhere.

CREATE TABLE control.agents (
    agent_id     uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    position     bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    description  jsonb NOT NULL,
    host         text NOT NULL GENERATED ALWAYS AS (description ->> 'name') STORED
                 CHECK (length(host) BETWEEN 1 AND 200),
    draining     boolean NOT NULL DEFAULT false,
    enrolled_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    last_seen_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

CREATE TABLE control.tokens (
    sha256     text PRIMARY KEY,
    position   bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    name       text NOT NULL,
    role       text NOT NULL CHECK (role IN ('viewer', 'submitter', 'agent', 'admin')),
    -- An agent token without one enrols agents.
    agent_id   uuid UNIQUE REFERENCES control.agents CHECK (agent_id IS NULL OR role = 'agent'),
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    expires_at timestamptz,
    revoked_at timestamptz
);

CREATE UNIQUE INDEX one_token_for_each_name ON control.tokens (name) WHERE revoked_at IS NULL;

CREATE TABLE control.runs (
    run_id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    position        bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    name            text NOT NULL,
    labels          jsonb NOT NULL,
    -- NULL for a run that was imported.
    plan            text,
    seed            bigint NOT NULL,
    margin          double precision NOT NULL,
    trials_total    integer NOT NULL DEFAULT 0,
    notes           text[] NOT NULL DEFAULT '{}',
    submitted_by    text NOT NULL,
    idempotency_key text,
    submitted_at    timestamptz NOT NULL DEFAULT clock_timestamp(),
    deadline_at     timestamptz,
    stop_cause      text CHECK (stop_cause IN ('cancelled', 'timeout')),
    ended_at        timestamptz,
    end_status      text CHECK (end_status IN ('completed', 'failed', 'cancelled')),
    outcome         text CHECK (outcome IN ('passed', 'failed', 'inconclusive', 'error')),
    reason          text,
    annotation      text,
    excluded        boolean NOT NULL DEFAULT false,
    UNIQUE (submitted_by, idempotency_key),
    CHECK (num_nulls(ended_at, end_status, outcome) IN (0, 3))
);

CREATE INDEX runs_not_ended ON control.runs (position) WHERE ended_at IS NULL;

CREATE TABLE control.assignments (
    assignment_id    uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    position         bigint GENERATED ALWAYS AS IDENTITY,
    run_id           uuid NOT NULL REFERENCES control.runs,
    submitted_by     text NOT NULL,
    -- What an agent's description must contain.
    requirement      jsonb NOT NULL,
    status           text NOT NULL DEFAULT 'queued'
                     CHECK (status IN ('queued', 'leased', 'completed', 'failed', 'stopped')),
    -- Fixed once its agent has been heard from: results from two hosts cannot be paired.
    host             text,
    heard_from       boolean NOT NULL DEFAULT false,
    attempt          integer NOT NULL DEFAULT 0,
    finished_round   integer NOT NULL DEFAULT 0,
    started_at       timestamptz,
    lease_expires_at timestamptz,
    stop_requested   boolean NOT NULL DEFAULT false,
    activity         text,
    seconds_left     bigint,
    reason           text
);

CREATE UNIQUE INDEX one_assignment_of_a_run_for_each_host ON control.assignments (run_id, host);
CREATE INDEX assignments_turns ON control.assignments (host, submitted_by, started_at);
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

-- The agents whose tokens still work.
CREATE VIEW control.agent_states AS
SELECT g.*,
       a.run_id,
       CASE WHEN a.run_id IS NOT NULL THEN CASE WHEN g.draining THEN 'draining' ELSE 'busy' END
            WHEN g.draining THEN 'drained'
            WHEN g.last_seen_at < statement_timestamp() - interval '1 min' THEN 'offline'
            WHEN g.description ->> 'halted' IS NOT NULL THEN 'halted'
            ELSE 'idle' END AS state
FROM control.agents g
JOIN control.tokens k ON k.agent_id = g.agent_id AND k.revoked_at IS NULL
LEFT JOIN (control.assignments a JOIN control.attempts t USING (assignment_id, attempt))
    ON a.host = g.host AND a.status = 'leased' AND t.agent_id = g.agent_id;

-- What each assignment that has not ended is doing, or why it waits.
CREATE VIEW control.open_assignments AS
SELECT a.run_id,
       a.position,
       CASE WHEN a.status = 'leased' THEN a.seconds_left END AS seconds_left,
       CASE WHEN a.stop_requested THEN 'stopping'
            WHEN a.status = 'leased' THEN coalesce(a.activity, 'starting on ' || a.host)
            WHEN a.host IS NOT NULL THEN 'waiting for the agent on ' || a.host || ' to come back'
            ELSE (
                SELECT coalesce('waiting for a free agent: ' || string_agg(hosts || ' ' || state, ', ' ORDER BY state),
                                'waiting, but no enrolled agent matches any more')
                FROM (SELECT state, CASE count(*) WHEN 1 THEN min(host) || ' is' ELSE count(*) || ' hosts are' END AS hosts
                      FROM control.agent_states WHERE description @> a.requirement GROUP BY state) matching
            ) || (
                SELECT CASE count(DISTINCT run_id) WHEN 0 THEN '' ELSE '; runs queued earlier for such hosts: ' || count(DISTINCT run_id) END
                FROM control.assignments
                WHERE status = 'queued' AND position < a.position AND run_id <> a.run_id
                  AND (requirement @> a.requirement OR requirement <@ a.requirement))
       END AS activity
FROM control.assignments a
WHERE a.status IN ('queued', 'leased');

-- Browsers that have signed in, and links that sign in.
CREATE TABLE control.sessions (
    sha256     text PRIMARY KEY,
    token      text NOT NULL,
    is_link    boolean NOT NULL,
    expires_at timestamptz NOT NULL
);
