# yaml-language-server: $schema=../api-spec/plan.schema.json
#
# Is PostgreSQL 18 faster than 17 on this machine, and with which io_method? About 3 minutes.
# Expect a gain on the bitmap scan, whose reads are scattered, and none on TPC-B, which is cached.
name: quickstart
params: {rows: 500000, rounds: 8}
rounds: ${rounds}
variants:
  - {name: pg17, postgres: 17}
  - postgres: 18
    matrix: {io_method: [sync, worker, io_uring]}
workloads:
  - {name: bitmap-scan, type: bitmap-scan, rows: "${rows}", cache: cold}
  - {name: seq-scan, type: seq-scan, rows: "${rows}", cache: cold}
  - {name: tpcb, type: tpcb, scale: 4, clients: 4, warmup: 500ms, duration: 2s}
