CREATE TABLE warehouse (
  w_id int, w_name varchar(10), w_street_1 varchar(20), w_street_2 varchar(20), w_city varchar(20), w_state char(2), w_zip char(9),
  w_tax numeric(4, 4), w_ytd numeric(16, 2));
CREATE TABLE district (
  d_w_id int, d_id int, d_name varchar(10), d_street_1 varchar(20), d_street_2 varchar(20), d_city varchar(20), d_state char(2), d_zip char(9),
  d_tax numeric(4, 4), d_ytd numeric(16, 2), d_next_o_id int);
CREATE TABLE customer (
  c_w_id int, c_d_id int, c_id int, c_first varchar(16), c_middle char(2), c_last varchar(16),
  c_street_1 varchar(20), c_street_2 varchar(20), c_city varchar(20), c_state char(2), c_zip char(9), c_phone char(16), c_since timestamp,
  c_credit char(2), c_credit_lim numeric(12, 2), c_discount numeric(4, 4), c_balance numeric(12, 2), c_ytd_payment numeric(12, 2),
  c_payment_cnt int, c_delivery_cnt int, c_data varchar(500));
CREATE TABLE history (h_c_id int, h_c_d_id int, h_c_w_id int, h_d_id int, h_w_id int, h_date timestamp, h_amount numeric(6, 2), h_data varchar(24));
CREATE TABLE orders (o_w_id int, o_d_id int, o_id int, o_c_id int, o_entry_d timestamp, o_carrier_id int, o_ol_cnt int, o_all_local int);
CREATE TABLE new_order (no_w_id int, no_d_id int, no_o_id int);
CREATE TABLE order_line (
  ol_w_id int, ol_d_id int, ol_o_id int, ol_number int, ol_i_id int, ol_supply_w_id int, ol_delivery_d timestamp,
  ol_quantity int, ol_amount numeric(6, 2), ol_dist_info char(24));
CREATE TABLE item (i_id int, i_im_id int, i_name varchar(24), i_price numeric(5, 2), i_data varchar(50));
CREATE TABLE stock (
  s_w_id int, s_i_id int, s_quantity int,
  s_dist_01 char(24), s_dist_02 char(24), s_dist_03 char(24), s_dist_04 char(24), s_dist_05 char(24),
  s_dist_06 char(24), s_dist_07 char(24), s_dist_08 char(24), s_dist_09 char(24), s_dist_10 char(24),
  s_ytd int, s_order_cnt int, s_remote_cnt int, s_data varchar(50));

CREATE FUNCTION syllable(digit int) RETURNS text IMMUTABLE LANGUAGE sql
AS $$ SELECT ('{BAR,OUGHT,ABLE,PRI,PRES,ESE,ANTI,CALLY,ATION,EING}'::text[])[digit + 1] $$;

CREATE FUNCTION last_name(number int) RETURNS text IMMUTABLE LANGUAGE sql
AS $$ SELECT syllable(number / 100) || syllable(number / 10 % 10) || syllable(number % 10) $$;

-- A script cannot loop, so the two transactions that must have a function for it.
-- This one takes the stock in a fixed order, so that two orders cannot deadlock. It returns false at an unknown item.
CREATE FUNCTION add_order_lines(w int, d int, o int, lines int, items int[], suppliers int[], quantities int[])
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  line record;
  price numeric;
  info text;
BEGIN
  FOR line IN
    SELECT * FROM unnest(items, suppliers, quantities) WITH ORDINALITY AS wanted (item, supplier, quantity, number)
    WHERE number <= lines ORDER BY item, supplier
  LOOP
    SELECT i_price INTO price FROM item WHERE i_id = line.item;
    IF NOT FOUND THEN
      RETURN false;
    END IF;
    UPDATE stock
    SET s_quantity = s_quantity - line.quantity + CASE WHEN s_quantity < line.quantity + 10 THEN 91 ELSE 0 END,
        s_ytd = s_ytd + line.quantity, s_order_cnt = s_order_cnt + 1, s_remote_cnt = s_remote_cnt + (line.supplier <> w)::int
    WHERE s_w_id = line.supplier AND s_i_id = line.item
    RETURNING (ARRAY[s_dist_01, s_dist_02, s_dist_03, s_dist_04, s_dist_05, s_dist_06, s_dist_07, s_dist_08, s_dist_09, s_dist_10])[d] INTO info;
    INSERT INTO order_line VALUES (w, d, o, line.number, line.item, line.supplier, NULL, line.quantity, line.quantity * price, info);
  END LOOP;
  RETURN true;
END
$$;

-- Delivers the oldest order of each district, and returns how many districts had one.
CREATE FUNCTION deliver(w int, carrier int) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
  o int;
  c int;
  total numeric;
  delivered int := 0;
BEGIN
  FOR d IN 1 .. 10 LOOP
    SELECT no_o_id INTO o FROM new_order WHERE no_w_id = w AND no_d_id = d ORDER BY no_o_id LIMIT 1 FOR UPDATE;
    CONTINUE WHEN NOT FOUND;
    DELETE FROM new_order WHERE no_w_id = w AND no_d_id = d AND no_o_id = o;
    UPDATE orders SET o_carrier_id = carrier WHERE o_w_id = w AND o_d_id = d AND o_id = o RETURNING o_c_id INTO c;
    WITH lines AS (UPDATE order_line SET ol_delivery_d = now() WHERE ol_w_id = w AND ol_d_id = d AND ol_o_id = o RETURNING ol_amount)
    SELECT sum(ol_amount) INTO total FROM lines;
    UPDATE customer SET c_balance = c_balance + total, c_delivery_cnt = c_delivery_cnt + 1 WHERE c_w_id = w AND c_d_id = d AND c_id = c;
    delivered := delivered + 1;
  END LOOP;
  RETURN delivered;
END
$$;
