package io.pgtrial.service.imports;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Json;
import io.pgtrial.api.Metric;
import io.pgtrial.api.history.Import;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.VariantKey;
import io.pgtrial.document.Field;
import io.pgtrial.launch.Secrets;
import io.pgtrial.plan.submission.Submissions;
import io.pgtrial.service.access.Caller;
import io.pgtrial.service.history.HistoryWriter;
import io.pgtrial.service.overload.ConcurrencyLimit;
import io.pgtrial.service.problems.Refusal;
import io.pgtrial.service.results.Results;
import io.pgtrial.service.results.TrialSet;
import io.pgtrial.service.results.Trials;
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
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Stores a file's pgbench runs as the trials of one run, which has no plan. */
@Service
record Imports(
    JdbcClient jdbc,
    TransactionTemplate transaction,
    Trials trials,
    Results results,
    HistoryWriter history) {

  private record Found(PgbenchRun run, String workload, String variant, String fingerprint) {}

  /** The warehouse serialises imports anyway. Waiting here instead holds no connection. */
  private static final ConcurrencyLimit ONE_AT_A_TIME = new ConcurrencyLimit(1);

  /**
   * Stores an import. Parsing and waiting come before the transaction, so that they hold no
   * connection.
   */
  Import.Result store(Import request, Caller caller) {
    Submissions.checkLabels(requireNonNullElse(request.labels(), Map.of()));
    PgbenchOutput output =
        ConcurrencyLimit.DOCUMENTS.during(() -> new PgbenchOutput(request.text()));
    if (output.runs.isEmpty()) {
      throw Refusal.badRequest(
          output.warnings.isEmpty()
              ? "there is no output of pgbench in it: no line has \"transaction type:\""
              : String.join("\n", output.warnings));
    }

    return ONE_AT_A_TIME.during(() -> transaction.execute(_ -> store(output, request, caller)));
  }

  private Import.Result store(PgbenchOutput output, Import request, Caller caller) {
    String host = name("host", request.host(), "unknown");
    // The lock keeps two imports from both finding one run new, or one name free.
    jdbc.sql("SELECT pg_advisory_xact_lock(hashtext('imports'), 0)").query(_ -> {});
    String given = request.workload() == null ? null : name("workload", request.workload(), "");
    String name = name("name", request.name(), "pgbench");
    WorkloadNames names = new WorkloadNames(given, output.runs, storedUses(name));
    List<Found> fresh =
        unknown(
            output.runs.stream().map(run -> identify(run, names.of(run), request, host)).toList());
    List<String> warnings = new ArrayList<>(output.warnings);
    fresh.forEach(found -> warnings.addAll(warningsOn(found, names)));
    UUID run = fresh.isEmpty() ? null : addRun(request, name, host, fresh, caller);
    return new Import.Result(run, fresh.size(), output.runs.size() - fresh.size(), warnings);
  }

  private static Found identify(PgbenchRun run, String workload, Import request, String host) {
    String major =
        run.serverVersion() == null
            ? "pgbench"
            : "pg" + run.serverVersion().replaceFirst("^(9\\.\\d|\\d+).*", "$1");
    String variant = name("variant", request.variant(), major);
    String fingerprint = Secrets.sha256(Json.write(List.of(run.figures(), host, variant)));
    return new Found(run, workload, variant, fingerprint);
  }

  private static List<String> warningsOn(Found found, WorkloadNames names) {
    PgbenchRun run = found.run();
    List<String> warnings = new ArrayList<>();
    if (run.whyInvalid() != null) {
      warnings.add("kept as invalid: " + run.whyInvalid());
    }
    if (run.throttled() && run.rate() == null) {
      warnings.add(
          "its rate is unknown, since no command line gives it and pgbench fell behind its schedule");
    }
    if (!found.workload().equals(names.shortName(run))) {
      warnings.add(
          "its workload is named %s, since %s also stands for other scripts or weights"
              .formatted(found.workload(), names.shortName(run)));
    }
    return warnings.stream().map(warning -> "line " + run.line() + ": " + warning).toList();
  }

  private List<WorkloadNames.Use> storedUses(String runName) {
    return jdbc.sql(
            "SELECT DISTINCT workload, imported_scripts AS scripts FROM warehouse.trials JOIN control.runs USING (run_id) WHERE name = ? AND plan IS NULL AND imported_scripts IS NOT NULL")
        .param(runName)
        .query(DataClassRowMapper.newInstance(WorkloadNames.Use.class))
        .list();
  }

  private List<Found> unknown(List<Found> found) {
    Set<String> seen =
        new HashSet<>(
            jdbc.sql("SELECT fingerprint FROM warehouse.trials WHERE fingerprint = ANY (?)")
                .param(found.stream().map(Found::fingerprint).toArray(String[]::new))
                .query((row, _) -> row.getString(1))
                .list());
    return found.stream().filter(each -> seen.add(each.fingerprint())).toList();
  }

  private UUID addRun(Import request, String name, String host, List<Found> fresh, Caller caller) {
    Instant measuredAt = requireNonNullElse(request.measuredAt(), Instant.now());
    if (measuredAt.isBefore(Instant.EPOCH)
        || measuredAt.isAfter(Instant.now().plus(Duration.ofDays(1)))) {
      throw Refusal.badRequest("it cannot have been measured on " + measuredAt);
    }
    OffsetDateTime time = measuredAt.atOffset(ZoneOffset.UTC);
    String labels = Json.write(requireNonNullElse(request.labels(), Map.of()));
    UUID run =
        jdbc.sql(
                """
                INSERT INTO control.runs (name, labels, seed, margin, trials_total, submitted_by, ended_at, end_status, outcome, notes)
                VALUES (?, ?::jsonb, 0, 0.05, ?, ?, ?, 'completed', 'passed',
                        ARRAY['Imported from the output of pgbench. Its trials have no evidence, and are never paired.'])
                RETURNING run_id
                """)
            .params(name, labels, fresh.size(), caller.name(), time)
            .query(UUID.class)
            .single();
    Map<VariantKey, Metric> metrics = new HashMap<>();
    Map<VariantKey, Integer> rounds = new HashMap<>();
    for (Found each : fresh) {
      var key = new VariantKey(each.workload(), each.run().scenario(), host, each.variant());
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
                status, reason, metrics, evidence, started_at, ended_at, imported_scripts)
            VALUES (?, ?, 1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?::jsonb, ?::jsonb || jsonb_build_object('server_version', ?::text), ?, ?, ?)
            """)
        .params(run, found.fingerprint(), measured.line(), host)
        .params(found.workload(), measured.scenario(), found.variant(), round, measured.clients())
        .param(measured.rate())
        .param((measured.whyInvalid() == null ? TrialStatus.VALID : TrialStatus.INVALID).toString())
        .param(measured.whyInvalid())
        .params(Json.write(measured.metrics()), Json.write(Evidence.NONE))
        .param(measured.serverVersion())
        .params(time, time, measured.scripts())
        .update();
  }

  private static String name(String what, @Nullable String given, String otherwise) {
    if (given != null && !Field.isName(given)) {
      throw Refusal.badRequest("the " + what + " must be one line of 1 to 200 characters");
    }
    return requireNonNullElse(given, otherwise);
  }
}
