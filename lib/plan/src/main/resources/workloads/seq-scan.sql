-- count(*) would become an index-only scan.
SELECT count(pad) FROM scan_rows;
