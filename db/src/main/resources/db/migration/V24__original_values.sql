-- The tables that views and reports read hold only masked texts. What masking took out of a row is kept here, out of the reader's reach.
CREATE TABLE warehouse.originals (
    run_id uuid NOT NULL REFERENCES control.runs,
    -- The row's table, and its trial_id or position there.
    source text NOT NULL,
    key    bigint NOT NULL,
    -- The columns that masking changed, as they were.
    fields jsonb NOT NULL,
    PRIMARY KEY (run_id, source, key)
);

-- The runs of releases that stored values from dumps and logs. Only admins see their originals.
-- Masking needs the lexer, so the service does it as it starts.
CREATE TABLE control.earlier_runs (
    run_id uuid PRIMARY KEY REFERENCES control.runs,
    masked boolean NOT NULL DEFAULT false
);
INSERT INTO control.earlier_runs (run_id) SELECT run_id FROM control.runs WHERE plan IS NOT NULL;
CREATE INDEX ON control.earlier_runs (run_id) WHERE NOT masked;

-- Deleting a run looks for the results that refer to each of its trials.
CREATE INDEX ON warehouse.results (first_trial_id);
