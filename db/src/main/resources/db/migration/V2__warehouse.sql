-- What was measured, and what was concluded from it.

-- A variant's trials share some 400 settings, so each distinct set is stored once.
CREATE TABLE warehouse.setting_sets (
    sha256   text PRIMARY KEY,
    settings jsonb NOT NULL
);

CREATE TABLE warehouse.trials (
    trial_id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    run_id        uuid NOT NULL REFERENCES control.runs,
    assignment_id uuid,
    -- An imported trial has this instead, by which it is known again.
    fingerprint   text CHECK (num_nulls(assignment_id, fingerprint) = 1),
    attempt       integer NOT NULL,
    number        integer NOT NULL CHECK (number > 0),
    host          text NOT NULL,
    workload      text NOT NULL,
    scenario      text NOT NULL,
    variant       text NOT NULL,
    round         integer NOT NULL CHECK (round > 0),
    clients       integer NOT NULL,
    rate          double precision,
    searched      boolean NOT NULL DEFAULT false,
    cache         text,
    status        text NOT NULL DEFAULT 'running'
                  CHECK (status IN ('running', 'valid', 'invalid', 'failed', 'unsupported')),
    reason        text,
    -- Its attempt broke off before its round was finished, so it does not count as done.
    abandoned     boolean NOT NULL DEFAULT false,
    metrics       jsonb NOT NULL DEFAULT '{}',
    evidence      jsonb NOT NULL DEFAULT '{"build": {}, "settings": {}, "caps": [], "flags": []}',
    scripts       jsonb NOT NULL DEFAULT '[]',
    io            jsonb NOT NULL DEFAULT '[]',
    waits         jsonb NOT NULL DEFAULT '[]',
    setting_set   text REFERENCES warehouse.setting_sets,
    -- Latencies in nanoseconds, as a compressed HdrHistogram.
    histogram     bytea,
    started_at    timestamptz NOT NULL,
    ended_at      timestamptz,
    UNIQUE (assignment_id, attempt, number),
    FOREIGN KEY (assignment_id, attempt) REFERENCES control.attempts,
    CONSTRAINT only_valid_trials_lack_a_reason CHECK ((status IN ('running', 'valid')) = (reason IS NULL))
);

CREATE INDEX trials_of_run ON warehouse.trials (run_id, trial_id);
CREATE UNIQUE INDEX trials_imported ON warehouse.trials (fingerprint) WHERE fingerprint IS NOT NULL;

CREATE TABLE warehouse.samples (
    trial_id            bigint NOT NULL REFERENCES warehouse.trials,
    sampled_at          timestamptz NOT NULL,
    duration_ms         double precision NOT NULL CHECK (duration_ms > 0),
    transactions        bigint NOT NULL,
    failed_transactions bigint NOT NULL,
    latency_mean_ms     double precision,
    latency_p50_ms      double precision,
    latency_p99_ms      double precision,
    latency_max_ms      double precision,
    second              integer NOT NULL CHECK (second > 0),
    PRIMARY KEY (trial_id, second, sampled_at)
) PARTITION BY RANGE (sampled_at);

-- Takes the samples of a month that has no partition yet, such as those of an agent whose clock is wrong.
CREATE TABLE warehouse.samples_elsewhere PARTITION OF warehouse.samples DEFAULT;

-- Gives the month of that time, in UTC, a partition. The short wait keeps it from holding up the writers
-- that would queue behind it.
CREATE FUNCTION warehouse.add_sample_month(during timestamptz) RETURNS void
LANGUAGE plpgsql SET timezone = 'UTC' SET lock_timeout = '2s' AS $$
DECLARE
    first   timestamptz = date_trunc('month', during);
    next    timestamptz = first + interval '1 month';
    created text = 'warehouse.samples_' || to_char(first, 'YYYY_MM');
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('sample months'), 0);
    IF to_regclass(created) IS NULL THEN
        EXECUTE format('CREATE TABLE %s (LIKE warehouse.samples INCLUDING CONSTRAINTS)', created);
        LOCK warehouse.samples_elsewhere;
        EXECUTE format('WITH moved AS (DELETE FROM warehouse.samples_elsewhere WHERE sampled_at >= $1 AND sampled_at < $2 RETURNING *)
                        INSERT INTO %s TABLE moved', created) USING first, next;
        EXECUTE format('ALTER TABLE warehouse.samples ATTACH PARTITION %s FOR VALUES FROM (%L) TO (%L)', created, first, next);
    END IF;
END
$$;

-- Drops the months that ended by that time, and returns their names.
CREATE FUNCTION warehouse.drop_samples_before(cutoff timestamptz) RETURNS SETOF text
LANGUAGE plpgsql SET timezone = 'UTC' SET lock_timeout = '2s' AS $$
DECLARE
    old text;
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('sample months'), 0);
    FOR old IN
        SELECT relname FROM pg_inherits JOIN pg_class ON oid = inhrelid
        WHERE inhparent = 'warehouse.samples'::regclass AND relname ~ '^samples_\d{4}_\d\d$'
          AND relname < 'samples_' || to_char(cutoff, 'YYYY_MM') COLLATE "C"
    LOOP
        EXECUTE format('DROP TABLE warehouse.%I', old);
        RETURN NEXT old;
    END LOOP;
    DELETE FROM warehouse.samples_elsewhere WHERE sampled_at < date_trunc('month', cutoff);
END
$$;

-- The rest are written when a run ends. They need merged histograms and t quantiles, which SQL
-- does not have.

CREATE TABLE warehouse.results (
    run_id         uuid NOT NULL REFERENCES control.runs,
    position       integer NOT NULL,
    host           text NOT NULL,
    workload       text NOT NULL,
    scenario       text NOT NULL,
    variant        text NOT NULL,
    metric         text NOT NULL,
    trials         integer NOT NULL,
    value          double precision NOT NULL,
    metrics        jsonb NOT NULL,
    -- The first valid trial, which stands for the others' version and settings.
    first_trial_id bigint NOT NULL REFERENCES warehouse.trials,
    PRIMARY KEY (run_id, position)
);

CREATE TABLE warehouse.comparisons (
    run_id              uuid NOT NULL REFERENCES control.runs,
    position            integer NOT NULL,
    host                text NOT NULL,
    workload            text NOT NULL,
    scenario            text NOT NULL,
    variant             text NOT NULL,
    baseline            text NOT NULL,
    metric              text NOT NULL,
    paired              boolean NOT NULL,
    pairs               integer NOT NULL,
    baseline_value      double precision,
    variant_value       double precision,
    speedup             double precision,
    speedup_low         double precision,
    speedup_high        double precision,
    verdict             text NOT NULL CHECK (verdict IN ('better', 'worse', 'equivalent', 'inconclusive')),
    rounds_needed       integer,
    excluded            jsonb NOT NULL,
    failed_transactions bigint NOT NULL,
    why                 jsonb NOT NULL,
    PRIMARY KEY (run_id, position)
);

CREATE TABLE warehouse.gates (
    run_id        uuid NOT NULL REFERENCES control.runs,
    position      integer NOT NULL,
    host          text NOT NULL,
    workload      text NOT NULL,
    scenario      text NOT NULL,
    variant       text NOT NULL,
    baseline      text,
    metric        text NOT NULL,
    kind          text NOT NULL,
    "limit"       double precision NOT NULL,
    observations  integer NOT NULL,
    estimate      double precision,
    bound         double precision,
    outcome       text NOT NULL CHECK (outcome IN ('passed', 'failed', 'inconclusive', 'error')),
    rounds_needed integer,
    PRIMARY KEY (run_id, position)
);

CREATE TABLE warehouse.best_variants (
    run_id          uuid NOT NULL REFERENCES control.runs,
    position        integer NOT NULL,
    host            text NOT NULL,
    workload        text NOT NULL,
    scenario        text NOT NULL,
    variant         text NOT NULL,
    metric          text NOT NULL,
    value           double precision NOT NULL,
    tied            text[] NOT NULL,
    postgresql_conf text[] NOT NULL,
    PRIMARY KEY (run_id, position)
);
