#!/usr/bin/env bash
# cold-loop.sh BIN DATA SQL CYCLES: prints the nanoseconds that the cycles took.
# As cheap as it can be made: no password, a Unix socket, and only the big files evicted.
set -euo pipefail
export PATH=$1:$PATH PGDATA=$2 PGHOST=$2 PGUSER=postgres

start() {
  pg_ctl start --silent --log "$PGDATA/log" --options "-c listen_addresses= -c autovacuum=off -k $PGDATA"
}

echo 'local all all trust' >"$PGDATA/pg_hba.conf"
start
trap 'pg_ctl stop --silent' EXIT
began=$(date +%s%N)
for ((cycle = 0; cycle < $4; cycle++)); do
  pg_ctl stop --silent
  sync
  find "$PGDATA/base" -type f -size +1M -exec dd if={} iflag=nocache count=0 status=none \;
  start
  psql --no-psqlrc --quiet --set ON_ERROR_STOP=1 --output /dev/null <<<"$3"
done
echo $(($(date +%s%N) - began))
