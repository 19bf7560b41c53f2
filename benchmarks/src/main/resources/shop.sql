-- A shop whose keys are generated in every way: serial, identity and UUID, by nextval, in inserts of several rows and by a trigger.
CREATE TABLE customers (id serial PRIMARY KEY, name text NOT NULL);
CREATE TABLE orders (id bigserial PRIMARY KEY, customer_id int NOT NULL REFERENCES customers, total numeric NOT NULL, status text NOT NULL DEFAULT 'new');
CREATE TABLE lines (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, order_id bigint NOT NULL REFERENCES orders, item int NOT NULL, quantity int NOT NULL);
CREATE TABLE payments (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), order_id bigint NOT NULL REFERENCES orders, amount numeric NOT NULL, settled boolean NOT NULL DEFAULT false);
CREATE INDEX ON lines (order_id);

-- These have no foreign keys.
CREATE TABLE shipments (id serial PRIMARY KEY, order_id bigint NOT NULL, state text NOT NULL DEFAULT 'packed');
CREATE INDEX ON shipments (order_id);
CREATE SEQUENCE ticket_numbers START 70000;
CREATE TABLE tickets (number bigint PRIMARY KEY, subject text NOT NULL, is_open boolean NOT NULL DEFAULT true);
CREATE TABLE notes (about bigint NOT NULL, body text NOT NULL);

CREATE FUNCTION ship() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO shipments (order_id) VALUES (NEW.order_id); RETURN NULL; END $$;
CREATE TRIGGER ship AFTER UPDATE OF settled ON payments FOR EACH ROW EXECUTE FUNCTION ship();
CREATE FUNCTION close_ticket(wanted bigint) RETURNS SETOF bigint LANGUAGE sql
  AS $$ UPDATE tickets SET is_open = false WHERE number = wanted AND is_open RETURNING number $$;

INSERT INTO customers (name) SELECT 'customer ' || n FROM generate_series(1, 500) AS n;
INSERT INTO orders (customer_id, total, status) SELECT 1 + n % 500, n % 90 + 10, 'paid' FROM generate_series(1, 2000) AS n;
INSERT INTO lines (order_id, item, quantity) SELECT 1 + n % 2000, n % 300, 1 FROM generate_series(1, 5000) AS n;
