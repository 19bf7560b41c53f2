CREATE SCHEMA vault;
CREATE EXTENSION IF NOT EXISTS supabase_vault WITH SCHEMA vault;
CREATE VIEW vault.listed AS SELECT id FROM vault.secrets;
CREATE TABLE public.note (id int);
CREATE EXTENSION IF NOT EXISTS pg_lost WITH SCHEMA public;
SELECT pg_catalog.set_config('search_path', '', false);
CREATE VIEW public.über AS
 SELECT id FROM vault.listed;
CREATE TABLE public."Sealed" (id int, "a, b" public.cipher);
CREATE TABLE public.kept (id int);
SET default_table_access_method = lost;
COPY public."Sealed" (id, "a, b") FROM stdin;
1	'; DROP TABLE public.note;
\.
COPY public.note (id) FROM stdin;
1
2
\.
INSERT INTO vault.keys VALUES (1);
CREATE INDEX note_lost ON public.note USING lost (id);
ALTER TABLE ONLY public."Sealed" ADD PRIMARY KEY (id);
ALTER TABLE ONLY public.note ADD PRIMARY KEY (id);
CREATE INDEX CONCURRENTLY kept_id ON public.kept (id);
COPY lost.job (id) FROM stdin;
7
\.
