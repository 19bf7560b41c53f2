-- A settlement that fails is tried again after growing pauses, and at last ends its run with an error.

ALTER TABLE control.runs
    ADD settlement_tries   integer NOT NULL DEFAULT 0,
    ADD next_settlement_at timestamptz;
