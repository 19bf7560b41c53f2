\if random(1, 100) <= 60
  \set name ((random(0, 255) | random(0, 999)) + 223) % 1000
  SELECT (array_agg(c_id ORDER BY c_first))[(count(*)::int + 1) / 2] AS c
  FROM customer WHERE c_w_id = :cw AND c_d_id = :cd AND c_last = last_name(:name) \gset
\else
  \set c 1 + ((random(0, 1023) | random(1, 3000)) + 259) % 3000
\endif
