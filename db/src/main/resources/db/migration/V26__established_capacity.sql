-- A measurement says why it established no capacity, and keeps the notes of its run that bear on it.
ALTER TABLE warehouse.capacities
    ADD COLUMN not_established text,
    ADD COLUMN warnings jsonb NOT NULL DEFAULT '[]';
