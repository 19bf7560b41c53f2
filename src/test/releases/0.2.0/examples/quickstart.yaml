# yaml-language-server: $schema=../api-spec/plan.schema.json
#
# Is PostgreSQL 18 faster than 17 on this machine, and with which io_method? About 5 minutes.
# Expect a gain on the bitmap scan, whose reads are scattered, and none on TPC-B, which is cached.
name: quickstart
params: {rows: 500000, rounds: 14, executions: 4}
rounds: "${rounds}"
margin: 10%
variants:
  - {name: pg17, postgres: 17}
  - postgres: 18
    matrix: {io_method: [sync, worker, io_uring]}
workloads:
  - {name: bitmap-scan, type: bitmap-scan, rows: "${rows}", cache: cold}
  # A short scan is noisy, so a trial takes the median of four, each after its own restart.
  - {name: seq-scan, type: seq-scan, rows: "${rows}", cache: cold, executions: "${executions}"}
  # The four servers take turns by slices, so that all of them meet the same noise.
  - {name: tpcb, type: tpcb, scale: 4, clients: 4, warmup: 300ms, duration: 1500ms, interleave: auto}
