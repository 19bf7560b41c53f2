-- Comments, quotes, casts, continuation lines, branches and captured results.
\set n random(1, 100) + \
    10 * :scale
\SET Mixed :client_id * 1000
/* a block; comment */ INSERT INTO log -- a comment; with a semicolon
VALUES (:n::int::text, $$a;b \set$$, E'it\'s; ?');
INSERT INTO log VALUES ('{"a": 1}'::jsonb ? 'a', '{fn now()} ??', $t$é$$ü$t$);
\if :n % 3 = 0
    INSERT INTO log VALUES ('first', :Mixed);
\elif :n % 3 = 1
    \if :flag and not (:n > 80)
        INSERT INTO log VALUES ('nested', :given, :real);
    \endif
\elif null
    SELECT 1 / 0;
\else
    \set pause 100
    \sleep :pause us
    \sleep 1ms
    INSERT INTO log VALUES ('last', :default_seed, :random_seed);
\endif
SELECT :n + 1 AS next, 2.50 AS "Decimal", true AS truth, NULL AS nothing, 12 AS größe \gset row_
\set sum :row_next + :row_Decimal + :given + :real + :row_größe + CASE WHEN :row_truth THEN 1 END
\set nothing null
INSERT INTO log VALUES (:sum, :row_Decimal, :nothing);
SELECT generate_series(1, 3) AS last \aset
SELECT 9 AS last WHERE false \aset
BEGIN;
INSERT INTO log VALUES (:last) RETURNING a AS returned
\gset
INSERT INTO log VALUES ('returned', :returned);
COMMIT
