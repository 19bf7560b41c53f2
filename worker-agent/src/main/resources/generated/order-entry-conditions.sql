-- The consistency conditions of TPC-C's clause 3.3.2, by their numbers. Condition 11 holds only before the first delivery.
WITH o AS (SELECT o_w_id AS w, o_d_id AS d, max(o_id) AS last_order, sum(o_ol_cnt) AS lines_ordered FROM orders GROUP BY 1, 2),
n AS (SELECT no_w_id AS w, no_d_id AS d, min(no_o_id) AS first_new, max(no_o_id) AS last_new, count(*) AS new FROM new_order GROUP BY 1, 2),
h AS (SELECT h_w_id AS w, h_d_id AS d, sum(h_amount) AS paid FROM history GROUP BY 1, 2),
l AS (
  SELECT ol_w_id AS w, ol_d_id AS d, ol_o_id AS id, count(*) AS lines, count(ol_delivery_d) AS delivered,
    sum(ol_amount) FILTER (WHERE ol_delivery_d IS NOT NULL) AS billed
  FROM order_line GROUP BY 1, 2, 3),
districts AS (
  SELECT * FROM (SELECT d_w_id AS w, d_id AS d, d_ytd, d_next_o_id FROM district) AS own
  LEFT JOIN o USING (w, d) LEFT JOIN n USING (w, d) LEFT JOIN h USING (w, d)
  LEFT JOIN (SELECT w, d, sum(lines) AS lines FROM l GROUP BY 1, 2) AS counted USING (w, d)),
warehouses AS (
  SELECT w_ytd, sum(d_ytd) AS of_districts, sum(paid) AS paid FROM warehouse LEFT JOIN districts ON w = w_id GROUP BY w_id, w_ytd),
all_orders AS (
  SELECT o_w_id, o_d_id, o_c_id, o_carrier_id, o_ol_cnt, no_o_id, lines, delivered, billed
  FROM orders LEFT JOIN new_order ON (no_w_id, no_d_id, no_o_id) = (o_w_id, o_d_id, o_id) LEFT JOIN l ON (w, d, id) = (o_w_id, o_d_id, o_id)),
customers AS (
  SELECT c_balance, c_ytd_payment, coalesce(billed, 0) AS billed, coalesce(paid, 0) AS paid
  FROM customer
  LEFT JOIN (SELECT o_w_id, o_d_id, o_c_id, sum(billed) AS billed FROM all_orders GROUP BY 1, 2, 3) AS bills
    ON (o_w_id, o_d_id, o_c_id) = (c_w_id, c_d_id, c_id)
  LEFT JOIN (SELECT h_c_w_id, h_c_d_id, h_c_id, sum(h_amount) AS paid FROM history GROUP BY 1, 2, 3) AS payments
    ON (h_c_w_id, h_c_d_id, h_c_id) = (c_w_id, c_d_id, c_id))
SELECT json_object_agg(number, NOT broken ORDER BY number)
FROM (VALUES
  (1, EXISTS (SELECT FROM warehouses WHERE w_ytd IS DISTINCT FROM of_districts)),
  (2, EXISTS (SELECT FROM districts WHERE d_next_o_id - 1 IS DISTINCT FROM last_order OR last_new <> last_order)),
  (3, EXISTS (SELECT FROM districts WHERE last_new - first_new + 1 <> new)),
  (4, EXISTS (SELECT FROM districts WHERE lines_ordered IS DISTINCT FROM lines)),
  (5, EXISTS (SELECT FROM all_orders WHERE (o_carrier_id IS NULL) <> (no_o_id IS NOT NULL))),
  (6, EXISTS (SELECT FROM all_orders WHERE o_ol_cnt IS DISTINCT FROM lines)),
  (7, EXISTS (SELECT FROM all_orders WHERE delivered <> CASE WHEN o_carrier_id IS NULL THEN 0 ELSE lines END)),
  (8, EXISTS (SELECT FROM warehouses WHERE w_ytd IS DISTINCT FROM paid)),
  (9, EXISTS (SELECT FROM districts WHERE d_ytd IS DISTINCT FROM paid)),
  (10, EXISTS (SELECT FROM customers WHERE c_balance <> billed - paid)),
  (12, EXISTS (SELECT FROM customers WHERE c_balance + c_ytd_payment <> billed))
) AS conditions (number, broken)
