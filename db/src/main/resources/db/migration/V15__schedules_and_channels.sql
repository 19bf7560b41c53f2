-- The table of db-scheduler, which fires schedules and delivers notifications on one replica at a time.
CREATE TABLE control.scheduled_tasks (
    task_name            text NOT NULL,
    task_instance        text NOT NULL,
    task_data            bytea,
    execution_time       timestamptz NOT NULL,
    picked               boolean NOT NULL,
    picked_by            text,
    last_success         timestamptz,
    last_failure         timestamptz,
    consecutive_failures integer,
    last_heartbeat       timestamptz,
    version              bigint NOT NULL,
    priority             smallint,
    PRIMARY KEY (task_name, task_instance)
);
CREATE INDEX ON control.scheduled_tasks (execution_time);
CREATE INDEX ON control.scheduled_tasks (last_heartbeat);

CREATE TABLE control.schedules (
    name     text PRIMARY KEY,
    position bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    -- The instance of its task. Replacing a schedule changes this, and the old instance ends when it is next due.
    task     uuid NOT NULL UNIQUE,
    cron     text NOT NULL,
    zone     text NOT NULL,
    plan     text NOT NULL,
    -- Not the token's hash, which for the first admin token changes with a restart.
    owner    bigint NOT NULL REFERENCES control.tokens (position)
);

CREATE TABLE control.firings (
    schedule text NOT NULL REFERENCES control.schedules ON DELETE CASCADE,
    due_at   timestamptz NOT NULL,
    run_id   uuid REFERENCES control.runs ON DELETE CASCADE,
    skipped  text,
    PRIMARY KEY (schedule, due_at),
    CHECK (num_nulls(run_id, skipped) = 1)
);

CREATE TABLE control.channels (
    name     text PRIMARY KEY,
    position bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    url      text NOT NULL,
    format   text NOT NULL CHECK (format IN ('json', 'slack')),
    secret   text
);

-- The outbox.
CREATE TABLE control.notifications (
    id         uuid PRIMARY KEY,
    channel    text NOT NULL REFERENCES control.channels ON DELETE CASCADE,
    run_id     uuid REFERENCES control.runs ON DELETE CASCADE,
    message    jsonb NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    state      text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'delivered', 'abandoned')),
    attempts   integer NOT NULL DEFAULT 0,
    last_error text
);
CREATE INDEX ON control.notifications (channel, created_at);

-- Whether the plan has the key notify, so that ending a run need not parse it again.
ALTER TABLE control.runs ADD COLUMN notifies boolean NOT NULL DEFAULT false;

-- A person who signed in through an identity provider has a name and a role, and no token.
ALTER TABLE control.sessions
    ALTER COLUMN token DROP NOT NULL,
    ADD COLUMN person text,
    ADD COLUMN role text,
    ADD CHECK (num_nulls(token, person) = 1 AND (person IS NULL) = (role IS NULL));

CREATE VIEW reporting.firings AS
SELECT schedule, due_at, run_id, skipped FROM control.firings;

COMMENT ON VIEW reporting.firings IS 'Each time that a schedule was due.';
COMMENT ON COLUMN reporting.firings.schedule IS 'The schedule''s name.';
COMMENT ON COLUMN reporting.firings.due_at IS 'When it was due.';
COMMENT ON COLUMN reporting.firings.run_id IS 'The run that it started. NULL if it started none.';
COMMENT ON COLUMN reporting.firings.skipped IS 'Why it started no run.';

CREATE VIEW reporting.notifications AS
SELECT id AS notification_id, channel, run_id, created_at, state, attempts, last_error FROM control.notifications;

COMMENT ON VIEW reporting.notifications IS 'Each message to a channel.';
COMMENT ON COLUMN reporting.notifications.notification_id IS 'The header webhook-id of every attempt.';
COMMENT ON COLUMN reporting.notifications.channel IS 'The channel''s name.';
COMMENT ON COLUMN reporting.notifications.run_id IS 'The run. NULL for a scheduled run that could not be started.';
COMMENT ON COLUMN reporting.notifications.created_at IS 'When it was queued.';
COMMENT ON COLUMN reporting.notifications.state IS 'pending, delivered or abandoned.';
COMMENT ON COLUMN reporting.notifications.attempts IS 'How often it has been sent.';
COMMENT ON COLUMN reporting.notifications.last_error IS 'Why the latest attempt failed. NULL if it did not.';

GRANT SELECT ON reporting.firings, reporting.notifications TO pgtrial_reader;
