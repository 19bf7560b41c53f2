CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;
CREATE TABLE public.doc (e public.vector(3));
COPY public.doc (e) FROM stdin;
[1,2,3]
[4,5,6]
\.
CREATE INDEX ON public.doc USING hnsw (e public.vector_l2_ops);
