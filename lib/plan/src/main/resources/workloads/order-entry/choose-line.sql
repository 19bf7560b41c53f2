\set item${line} CASE WHEN :mistyped AND :lines = ${line} THEN 100001 ELSE 1 + ((random(0, 8191) | random(1, 100000)) + 7911) % 100000 END
\set supplier${line} CASE WHEN :warehouses > 1 AND random(1, 100) = 1 THEN 1 + (:w + random(0, :warehouses - 2)) % :warehouses ELSE :w END
\set quantity${line} random(1, 10)
\set remote :remote OR (${line} <= :lines AND :supplier${line} != :w)
