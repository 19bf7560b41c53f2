-- Whether the plan's channels were told that this firing was skipped.
ALTER TABLE control.firings ADD COLUMN announced boolean NOT NULL DEFAULT false;
CREATE INDEX firings_of_run ON control.firings (run_id);
