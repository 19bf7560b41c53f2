package io.pgtrial.service.imports;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Json;
import io.pgtrial.api.Metric;
import io.pgtrial.api.document.Field;
import io.pgtrial.api.history.Import;
import io.pgtrial.api.internal.Submissions;
import io.pgtrial.api.launch.Secrets;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.ScenarioKey;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.VariantKey;
import io.pgtrial.service.access.Caller;
import io.pgtrial.service.history.HistoryWriter;
import io.pgtrial.service.results.Results;
import io.pgtrial.service.results.TrialSet;
import io.pgtrial.service.results.Trials;
import io.pgtrial.service.web.Refusal;
import io.pgtrial.service.web.Turns;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Stores a file's pgbench runs as the trials of one run, which has no plan. */
@Service
class Imports {

  private record Found(PgbenchRun run, String workload, String variant, String fingerprint) {}

  private final JdbcClient jdbc;
  private final Trials trials;
  private final Results results;
  private final HistoryWriter history;
  private final TransactionTemplate transaction;

  /** Imports take turns in the warehouse anyway, and here they wait without a connection. */
  private final Turns turns = new Turns(1);

  Imports(
      JdbcClient jdbc,
      TransactionTemplate transaction,
      Trials trials,
      Results results,
      HistoryWriter history) {
    this.jdbc = jdbc;
    this.transaction = transaction;
    this.trials = trials;
    this.results = results;
    this.history = history;
  }

  /**
   * Parsing, and waiting for a turn, come before the transaction, so that they hold no connection.
   */
  Import.Result store(Import request, Caller caller) {
    Submissions.checkLabels(requireNonNullElse(request.labels(), Map.of()));
    PgbenchOutput output = Turns.DOCUMENTS.during(() -> new PgbenchOutput(request.text()));
    if (output.runs.isEmpty()) {
      throw Refusal.badRequest(
          output.warnings.isEmpty()
              ? "there is no output of pgbench in it: no line has \"transaction type:\""
              : String.join("\n", output.warnings));
    }

    return turns.during(() -> transaction.execute(_ -> store(output, request, caller)));
  }

  private Import.Result store(PgbenchOutput output, Import request, Caller caller) {
    String host = name("host", request.host(), "unknown");
    List<Found> fresh =
        unknown(output.runs.stream().map(run -> identify(run, request, host)).toList());
    List<String> warnings = new ArrayList<>(output.warnings);
    fresh.stream()
        .map(Found::run)
        .filter(run -> run.whyInvalid() != null)
        .forEach(
            run ->
                warnings.add(
                    "line %s: kept as invalid: %s".formatted(run.line(), run.whyInvalid())));
    return new Import.Result(
        fresh.isEmpty() ? null : addRun(request, host, fresh, caller),
        fresh.size(),
        output.runs.size() - fresh.size(),
        warnings);
  }

  private static Found identify(PgbenchRun run, Import request, String host) {
    String major =
        run.serverVersion() == null
            ? "pgbench"
            : "pg" + run.serverVersion().replaceFirst("^(9\\.\\d|\\d+).*", "$1");
    String variant = name("variant", request.variant(), major);
    return new Found(
        run,
        name("workload", request.workload(), run.workload()),
        variant,
        Secrets.sha256(Json.write(List.of(run.figures(), host, variant))));
  }

  /** The lock keeps two imports of one file from both finding it new. */
  private List<Found> unknown(List<Found> found) {
    jdbc.sql("SELECT pg_advisory_xact_lock(hashtext('imports'), 0)").query(_ -> {});
    Set<String> seen =
        new HashSet<>(
            jdbc.sql("SELECT fingerprint FROM warehouse.trials WHERE fingerprint = ANY (?)")
                .param(found.stream().map(Found::fingerprint).toArray(String[]::new))
                .query((row, _) -> row.getString(1))
                .list());
    return found.stream().filter(each -> seen.add(each.fingerprint())).toList();
  }

  private UUID addRun(Import request, String host, List<Found> fresh, Caller caller) {
    String name = name("name", request.name(), "pgbench");
    Instant measuredAt = requireNonNullElse(request.measuredAt(), Instant.now());
    if (measuredAt.isBefore(Instant.EPOCH)
        || measuredAt.isAfter(Instant.now().plus(Duration.ofDays(1)))) {
      throw Refusal.badRequest("it cannot have been measured on " + measuredAt);
    }
    OffsetDateTime time = measuredAt.atOffset(ZoneOffset.UTC);
    UUID run =
        jdbc.sql(
                """
                INSERT INTO control.runs (name, labels, seed, margin, trials_total, submitted_by, ended_at, end_status, outcome, notes)
                VALUES (?, ?::jsonb, 0, 0.05, ?, ?, ?, 'completed', 'passed',
                        ARRAY['Imported from the output of pgbench. Its trials have no evidence, and are never paired.'])
                RETURNING run_id
                """)
            .params(
                name,
                Json.write(requireNonNullElse(request.labels(), Map.of())),
                fresh.size(),
                caller.name(),
                time)
            .query(UUID.class)
            .single();
    Map<VariantKey, Metric> metrics = new HashMap<>();
    Map<VariantKey, Integer> rounds = new HashMap<>();
    for (Found each : fresh) {
      VariantKey key =
          new VariantKey(
              new ScenarioKey(host, each.workload(), each.run().scenario()), each.variant());
      metrics.put(key, each.run().metric());
      addTrial(run, host, each, rounds.merge(key, 1, Integer::sum), time);
    }
    List<TrialSet> sets =
        TrialSet.among(trials.of(run), trial -> requireNonNull(metrics.get(trial.variantKey())));
    results.store(run, sets);
    history.add(run, name, null, measuredAt, sets, Map.of());
    return run;
  }

  private void addTrial(UUID run, String host, Found found, int round, OffsetDateTime time) {
    PgbenchRun measured = found.run();
    jdbc.sql(
            """
            INSERT INTO warehouse.trials (
                run_id, fingerprint, attempt, number, host, workload, scenario, variant, round, clients, rate,
                status, reason, metrics, evidence, started_at, ended_at)
            VALUES (?, ?, 1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?::jsonb, ?::jsonb || jsonb_build_object('server_version', ?::text), ?, ?)
            """)
        .params(
            run,
            found.fingerprint(),
            measured.line(),
            host,
            found.workload(),
            measured.scenario(),
            found.variant(),
            round,
            measured.clients())
        .param(measured.rate())
        .param((measured.whyInvalid() == null ? TrialStatus.VALID : TrialStatus.INVALID).toString())
        .param(measured.whyInvalid())
        .params(Json.write(measured.metrics()), Json.write(Evidence.NONE))
        .param(measured.serverVersion())
        .params(time, time)
        .update();
  }

  private static String name(String what, @Nullable String given, String otherwise) {
    if (given != null && !Field.isName(given)) {
      throw Refusal.badRequest("the " + what + " must be one line of 1 to 200 characters");
    }
    return requireNonNullElse(given, otherwise);
  }
}
