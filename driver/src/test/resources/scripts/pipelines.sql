\set n random(1, 1000)
\startpipeline
BEGIN;
INSERT INTO log VALUES ('first', :n);
\set n :n + 1
SELECT :n::text, repeat('x', 100000);
\if :n % 2 = 0
    INSERT INTO log VALUES ('even', :n) RETURNING *;
\endif
END;
\endpipeline
\startpipeline
INSERT INTO log VALUES ('before sync', :n);
\syncpipeline
INSERT INTO log VALUES ('after sync', :n);
SELECT :client_id::int;
\endpipeline
