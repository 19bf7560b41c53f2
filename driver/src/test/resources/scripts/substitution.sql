-- What only the simple protocol does: text in quotes, unknown names, joined statements.
\set a 1
\set ab -2.5e-7
SELECT 'x y' AS words, NULL AS empty \gset
INSERT INTO log VALUES (':a :ab :abc ::a :::a :1 :', ':words', '[:empty]');
SELECT 1 AS one \; INSERT INTO log VALUES ('joined') \; SELECT 2 AS two \aset
SELECT 3 AS one \; SELECT 4 AS two \gset last_
INSERT INTO log VALUES (:one + :two + :last_two, ':last_one', (ARRAY[1, 2, 3])[1\:2]);
;
INSERT INTO log VALUES (:given, ':flag', '12:30');
