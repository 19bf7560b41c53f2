# yaml-language-server: $schema=../../api-spec/plan.schema.json
#
# pganalyze, "Waiting for Postgres 18": counting 3.5 GB on network storage, without parallel query.
# On 2 cores: --param rows=5000000
name: cold-sequential-scan
params: {rows: 100000000, rounds: 10}
rounds: ${rounds}
settings: {max_parallel_workers_per_gather: 0}
variants:
  - postgres: 17
  - postgres: 18
    matrix: {io_method: [sync, worker, io_uring]}
workloads:
  - name: count
    type: sql
    cache: [cold, warm]
    setup: CREATE TABLE numbers AS SELECT generate_series(0, ${rows}) AS id
    query: SELECT count(*) FROM numbers
