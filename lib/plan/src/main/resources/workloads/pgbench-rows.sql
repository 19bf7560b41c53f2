INSERT INTO pgbench_branches (bid, bbalance)
SELECT n, 0 FROM generate_series(1, ${scale}) AS n;
INSERT INTO pgbench_tellers (tid, bid, tbalance)
SELECT n, (n - 1) / 10 + 1, 0 FROM generate_series(1, ${scale} * 10) AS n;
INSERT INTO pgbench_accounts (aid, bid, abalance, filler)
SELECT n, (n - 1) / 100000 + 1, 0, '' FROM (SELECT generate_series(1, ${scale} * 100000::bigint) AS n) AS numbers;
