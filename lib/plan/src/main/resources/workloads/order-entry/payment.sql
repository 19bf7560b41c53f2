${choose_home}
\set remote :warehouses > 1 AND random(1, 100) <= 15
\set cw CASE WHEN :remote THEN 1 + (:w + random(0, :warehouses - 2)) % :warehouses ELSE :w END
\set cd CASE WHEN :remote THEN random(1, 10) ELSE :d END
\set cents random(100, 500000)
BEGIN;
UPDATE warehouse SET w_ytd = w_ytd + :cents::int * 0.01 WHERE w_id = :w RETURNING w_name, w_street_1, w_street_2, w_city, w_state, w_zip;
UPDATE district SET d_ytd = d_ytd + :cents::int * 0.01 WHERE d_w_id = :w AND d_id = :d RETURNING d_name, d_street_1, d_street_2, d_city, d_state, d_zip;
${choose_customer}
UPDATE customer
SET c_balance = c_balance - :cents::int * 0.01, c_ytd_payment = c_ytd_payment + :cents::int * 0.01, c_payment_cnt = c_payment_cnt + 1,
    c_data = CASE c_credit WHEN 'BC' THEN left(concat_ws(' ', c_id, c_d_id, c_w_id, :d::int, :w::int, :cents::int * 0.01, c_data), 500) ELSE c_data END
WHERE c_w_id = :cw AND c_d_id = :cd AND c_id = :c
RETURNING c_first, c_middle, c_last, c_street_1, c_street_2, c_city, c_state, c_zip, c_phone, c_since, c_credit, c_credit_lim, c_discount, c_balance;
INSERT INTO history
SELECT :c::int, :cd::int, :cw::int, d_id, w_id, now(), :cents::int * 0.01, w_name || '    ' || d_name
FROM warehouse, district WHERE w_id = :w AND d_w_id = w_id AND d_id = :d;
COMMIT;
