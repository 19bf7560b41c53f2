# yaml-language-server: $schema=plan.schema.json
#
# Check this plan with `pgtrial validate FILE`, and run it with `pgtrial run FILE`.
name: my-plan

# Each round runs every workload once on every variant, in random order.
# A workload stops before the most rounds once its verdicts are settled. It may also have rounds of its own.
rounds: {min: 6, max: 18}

# Where that is sound, the variants take turns by short slices, which gives a verdict several times sooner.
interleave: auto

# What to compare. The first is the baseline, and a matrix makes a variant for each combination of settings.
variants:
  - {postgres: 17}
  - postgres: 18
    matrix: {io_method: [sync, worker, io_uring]}

workloads:
  # One query, after a restart and with the caches emptied: where asynchronous I/O can help.
  - {name: scan, type: bitmap-scan, rows: 1000000, cache: cold}
  # pgbench's TPC-B. A list, such as `clients: [1, 8, 64]`, sweeps a key.
  - {name: oltp, type: tpcb, scale: 10, clients: 8, duration: 10s}
  # Your own tables and query:
  # - {name: report, type: sql, setup: {file: schema.sql}, query: {file: report.sql}}

# With gates, the exit code is 1 if one fails and 3 if one cannot be settled.
# gates:
#   - {workload: oltp, metric: tps, max_regression: 5%}
