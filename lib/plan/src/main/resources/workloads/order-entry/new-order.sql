${choose_home}
\set c 1 + ((random(0, 1023) | random(1, 3000)) + 259) % 3000
\set lines random(5, 15)
-- One order in a hundred ends with an item that does not exist, and is rolled back.
\set mistyped random(1, 100) = 1
\set remote false
${choose_lines}
\set all_local CASE WHEN :remote THEN 0 ELSE 1 END
BEGIN;
SELECT c_discount, c_last, c_credit, w_tax FROM customer, warehouse WHERE w_id = :w AND c_w_id = w_id AND c_d_id = :d AND c_id = :c;
UPDATE district SET d_next_o_id = d_next_o_id + 1 WHERE d_w_id = :w AND d_id = :d RETURNING d_next_o_id - 1 AS o, d_tax \gset
INSERT INTO orders VALUES (:w, :d, :o, :c, now(), NULL, :lines, :all_local);
INSERT INTO new_order VALUES (:w, :d, :o);
SELECT add_order_lines(:w, :d, :o, :lines, ARRAY[${items}]::int[], ARRAY[${suppliers}]::int[], ARRAY[${quantities}]::int[])::int AS valid \gset
\if :valid
  COMMIT;
\else
  ROLLBACK;
\endif
