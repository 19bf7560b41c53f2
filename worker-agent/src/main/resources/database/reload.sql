-- Lists what would get in the way of loading some tables' rows again: for each, a statement that lifts it and one that puts it back.
WITH reloaded AS (SELECT unnest(?::text[])::regclass AS oid),
     related AS (SELECT oid FROM reloaded UNION SELECT pg_partition_ancestors(oid) FROM reloaded)
SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
       format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))
FROM pg_constraint
WHERE conparentid = 0 AND coninhcount = 0 AND (contype = 'f' OR (contype = 'c' AND NOT convalidated))
  AND (conrelid IN (TABLE related) OR confrelid IN (TABLE related))
UNION ALL
SELECT format('ALTER TABLE %s DISABLE TRIGGER %I', tgrelid::regclass, tgname),
       format('ALTER TABLE %s ENABLE %s TRIGGER %I', tgrelid::regclass, CASE tgenabled WHEN 'A' THEN 'ALWAYS' END, tgname)
FROM pg_trigger WHERE tgrelid IN (TABLE reloaded) AND NOT tgisinternal AND tgenabled IN ('O', 'A')
