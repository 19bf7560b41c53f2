-- The hash scatters each value of k over the whole table, alike on every version.
CREATE TABLE scan_rows AS
SELECT g AS id, (hashint4(g) & 2147483647) % ${key_values} AS k, repeat(md5(g::text), 3) AS pad
FROM generate_series(1, ${rows}) AS g;
ALTER TABLE scan_rows ADD PRIMARY KEY (id);
CREATE INDEX scan_rows_k ON scan_rows (k);
