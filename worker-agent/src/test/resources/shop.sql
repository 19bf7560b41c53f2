-- An application's database, with all that a careless restore loses.
CREATE EXTENSION pg_trgm;
CREATE SCHEMA extensions;
CREATE EXTENSION pg_stat_statements SCHEMA extensions;
CREATE SCHEMA sales AUTHORIZATION shop_owner;
CREATE SCHEMA "Audit Log" AUTHORIZATION shop_owner;
GRANT USAGE ON SCHEMA sales, "Audit Log", extensions TO readers;

SET ROLE shop_owner;
CREATE TYPE sales.status AS ENUM ('new', 'paid', 'closed');
CREATE TABLE sales.customers (id int PRIMARY KEY, name text NOT NULL);
INSERT INTO sales.customers
SELECT n, (ARRAY['Ärger', 'apple', 'Zebra', 'éclair', 'xylo', E'it''s; a\\.\n\\.'])[1 + n % 6] || n FROM generate_series(1, 6000) AS n;
CREATE INDEX ON sales.customers (name);
CREATE INDEX ON sales.customers USING gin (name gin_trgm_ops);
CREATE TABLE sales.orders (id int, tenant int, status sales.status, placed timestamptz) PARTITION BY RANGE (placed);
CREATE TABLE sales.orders_2025 PARTITION OF sales.orders FOR VALUES FROM (MINVALUE) TO ('2026-01-01 00:00+00');
CREATE TABLE sales.orders_2026 PARTITION OF sales.orders DEFAULT;
INSERT INTO sales.orders
SELECT n, n % 5, (enum_range(NULL::sales.status))[1 + n % 3], '2025-12-01 00:00+00'::timestamptz + n * interval '17 min' FROM generate_series(1, 9000) AS n;
CREATE TABLE sales.carts (id int);
CREATE TABLE "Audit Log".entries (cart int, who name DEFAULT current_user);
CREATE FUNCTION sales.audit() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
    INSERT INTO "Audit Log".entries (cart) VALUES (NEW.id);
    RETURN NEW;
END $$;
CREATE TRIGGER audit AFTER INSERT ON sales.carts FOR EACH ROW EXECUTE FUNCTION sales.audit();
INSERT INTO sales.carts VALUES (1);
ALTER TABLE sales.orders ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_tenant ON sales.orders TO app_rw USING (tenant = current_setting('app.tenant')::int);
GRANT SELECT ON sales.customers, sales.orders, "Audit Log".entries TO readers;
GRANT INSERT ON sales.carts TO app_rw;
RESET ROLE;

CREATE VIEW sales.all_orders AS SELECT count(*) FROM sales.orders;
GRANT SELECT ON sales.all_orders TO readers;
CREATE FUNCTION answer_of(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    line record;
    answer text := '';
BEGIN
    FOR line IN EXECUTE query LOOP
        answer := answer || line::text;
    END LOOP;
    RETURN md5(answer);
END $$;

ALTER DATABASE shop SET search_path = sales, "Audit Log", public;
ALTER DATABASE shop SET work_mem = '9MB';
ALTER DATABASE shop SET timezone = 'Asia/Kolkata';
ALTER DATABASE shop SET app.tenant = 3;
ALTER ROLE app_rw IN DATABASE shop SET random_page_cost = 1.1;
VACUUM (FREEZE, ANALYZE);
