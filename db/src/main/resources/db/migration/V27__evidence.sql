-- How much of each workload was compared, how an answer differs, and the evidence behind each gate.

CREATE TABLE warehouse.coverage (
    run_id uuid NOT NULL REFERENCES control.runs,
    position integer NOT NULL,
    host text NOT NULL,
    workload text NOT NULL,
    scenario text NOT NULL,
    variant text NOT NULL,
    calls double precision NOT NULL,
    compared_calls double precision NOT NULL,
    share double precision NOT NULL,
    timed_share double precision NOT NULL,
    left_out jsonb NOT NULL,
    PRIMARY KEY (run_id, position)
);

ALTER TABLE warehouse.statements ADD difference text, ADD location text, ADD left_out text;
ALTER TABLE warehouse.comparisons ADD difference text, ADD why_not_compared text;
ALTER TABLE warehouse.gates ADD coverage double precision, ADD lacks_evidence boolean;
