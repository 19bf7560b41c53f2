package io.pgtrial.service.runs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.pgtrial.api.Json;
import io.pgtrial.api.Page;
import io.pgtrial.api.access.Role;
import io.pgtrial.api.run.Annotation;
import io.pgtrial.api.run.Run;
import io.pgtrial.api.run.RunStatus;
import io.pgtrial.plan.Notify;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.submission.Submissions;
import io.pgtrial.service.access.Caller;
import io.pgtrial.service.fleet.Agents;
import io.pgtrial.service.fleet.Assignments;
import io.pgtrial.service.fleet.Placement;
import io.pgtrial.service.history.HistoryWriter;
import io.pgtrial.service.overload.ConcurrencyLimit;
import io.pgtrial.service.problems.Refusal;
import io.pgtrial.service.requests.Paging;
import io.pgtrial.service.warehouse.JsonRows;
import io.pgtrial.service.warehouse.Originals;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Submits and finds runs. */
@Repository
public class Runs {
  private static final Logger log = LoggerFactory.getLogger(Runs.class);

  private static final int MAX_ANNOTATION_LENGTH = 2000;

  private static final String SELECT =
      """
      SELECT r.position, jsonb_build_object(
          'id', r.run_id, 'name', r.name, 'labels', r.labels, 'status', r.status, 'outcome', r.outcome,
          'reason', r.reason, 'seed', r.seed,
          'submitted_by', r.submitted_by,
          'imported', r.plan IS NULL, 'excluded', r.excluded, 'annotation', r.annotation,
          'submitted_at', r.submitted_at, 'started_at', r.started_at, 'ended_at', r.ended_at,
          'progress', jsonb_build_object(
              'trials_done', (
                  SELECT count(*) FROM warehouse.trials
                  WHERE run_id = r.run_id AND status <> 'running' AND NOT abandoned AND NOT searched),
              'trials_total', r.trials_total, 'activity', a.activity, 'seconds_left', a.seconds_left))%s
      FROM control.run_states r
      LEFT JOIN LATERAL (
          SELECT activity, seconds_left FROM control.open_assignments
          WHERE run_id = r.run_id AND r.ended_at IS NULL
          ORDER BY seconds_left DESC, position LIMIT 1
      ) a ON true
      """;

  /**
   * Which runs to list.
   *
   * @param badge a status or an outcome, as the pages show one of the two
   */
  record Filter(
      Map<String, String> labels,
      @Nullable RunStatus status,
      @Nullable Instant since,
      @Nullable String badge) {}

  private final JdbcClient jdbc;
  private final Agents agents;
  private final Assignments assignments;
  private final HistoryWriter history;
  private final TransactionTemplate transaction;

  Runs(
      JdbcClient jdbc,
      TransactionTemplate transaction,
      Agents agents,
      Assignments assignments,
      HistoryWriter history) {
    this.jdbc = jdbc;
    this.transaction = transaction;
    this.agents = agents;
    this.assignments = assignments;
    this.history = history;
  }

  /** Submits a plan. Parsing comes before the transaction, so that it holds no connection. */
  public Run submit(String planText, @Nullable String idempotencyKey, Caller caller) {
    Plan plan = check(planText);
    return transaction.execute(_ -> enqueue(plan, planText, idempotencyKey, caller.name()));
  }

  /**
   * Refuses a plan that is not valid, or that names an unknown channel. Call it outside a
   * transaction.
   */
  public Plan check(String planText) {
    Plan plan = ConcurrencyLimit.DOCUMENTS.during(() -> Submissions.parse(planText));
    Optional<String> unknown = unknownChannel(plan);
    if (unknown.isPresent()) {
      throw Refusal.badRequest(
          "notify: %s. An admin makes one with pgtrial channel set.".formatted(unknown.get()));
    }
    return plan;
  }

  /** Says why a valid plan would be refused if it were submitted now. */
  public Optional<String> whyRefused(Plan plan) {
    return unknownChannel(plan).or(() -> agents.whyNoneCanTake(plan));
  }

  private Optional<String> unknownChannel(Plan plan) {
    return plan.notifications().stream()
        .map(Notify::channel)
        .filter(
            channel ->
                jdbc.sql("SELECT NOT EXISTS (SELECT FROM control.channels WHERE name = ?)")
                    .param(channel)
                    .query(Boolean.class)
                    .single())
        .findFirst()
        .map(channel -> "there is no channel named \"" + channel + "\"");
  }

  /** Queues a plan that {@link #check} has passed. The caller holds a transaction. */
  public Run enqueue(
      Plan plan, String planText, @Nullable String idempotencyKey, String submitter) {
    long seed =
        requireNonNullElse(plan.seed(), ThreadLocalRandom.current().nextLong(Integer.MAX_VALUE));
    Optional<UUID> created =
        jdbc.sql(
                """
            INSERT INTO control.runs (name, labels, plan, seed, margin, submitted_by, idempotency_key, deadline_at)
            VALUES (?, ?::jsonb, ?, ?, ?, ?, ?, clock_timestamp() + ?::bigint * interval '1 ms')
            ON CONFLICT (submitted_by, idempotency_key) DO NOTHING
            RETURNING run_id
            """)
            .params(
                plan.name(), Json.write(plan.labels()), planText, seed, plan.margin(), submitter)
            .param(idempotencyKey)
            .param(plan.timeout() == null ? null : plan.timeout().toMillis())
            .query(UUID.class)
            .optional();
    if (created.isEmpty()) {
      return get(submittedBefore(planText, requireNonNull(idempotencyKey), submitter));
    }
    Placement placement = agents.place(plan);
    jdbc.sql("UPDATE control.runs SET trials_total = ?, notes = ?, notifies = ? WHERE run_id = ?")
        .params(
            plan.trialCount() * placement.requirements().size(),
            placement.notes().toArray(String[]::new),
            !plan.notifications().isEmpty(),
            created.get())
        .update();
    assignments.enqueue(created.get(), submitter, placement);
    log.info("run {} ({}) is queued for {}", created.get(), plan.name(), submitter);
    return get(created.get());
  }

  public Run get(UUID id) {
    return jdbc.sql(select() + "WHERE r.run_id = ?")
        .param(id)
        .query(JsonRows.as(Run.class))
        .optional()
        .orElseThrow(() -> Refusal.notFound("run", id));
  }

  Page<Run> list(Filter filter, Paging paging) {
    String conditions =
        """
        WHERE r.position < :before
          AND r.labels @> :labels::jsonb
          AND (:status::text IS NULL OR r.status = :status)
          AND (:badge::text IS NULL OR :badge IN (nullif(r.status, 'failed'), r.outcome))
          AND (:since::timestamptz IS NULL OR r.submitted_at >= :since::timestamptz)
        ORDER BY r.position DESC
        LIMIT :rows
        """;
    var query =
        jdbc.sql(select() + conditions)
            .param("before", requireNonNullElse(paging.after(), Long.MAX_VALUE))
            .param("labels", Json.write(filter.labels()))
            .param("status", Objects.toString(filter.status(), null))
            .param("since", Objects.toString(filter.since(), null))
            .param("badge", filter.badge());
    return JsonRows.page(query, Run.class, paging);
  }

  /** Returns the ids of the given runs that a gate has judged. */
  Set<UUID> gatedAmong(List<Run> runs) {
    return Set.copyOf(
        jdbc.sql("SELECT DISTINCT run_id FROM warehouse.gates WHERE run_id = ANY (?)")
            .param(runs.stream().map(Run::id).toArray(UUID[]::new))
            .query((row, _) -> row.getObject(1, UUID.class))
            .list());
  }

  /** Returns the least share of calls that each run compared, for those that compare any. */
  Map<UUID, Double> coverageOf(List<Run> runs) {
    return jdbc
        .sql(
            "SELECT run_id, min(share) FROM warehouse.coverage WHERE run_id = ANY (?) GROUP BY run_id")
        .param(runs.stream().map(Run::id).toArray(UUID[]::new))
        .query((row, _) -> Map.entry(row.getObject(1, UUID.class), row.getDouble(2)))
        .list()
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  @Transactional
  public Run annotate(UUID id, Annotation annotation, Caller caller) {
    Run run = get(id);
    caller.requireToOwnRunOf(run.submittedBy());
    if (annotation.text() != null && annotation.text().length() > MAX_ANNOTATION_LENGTH) {
      throw Refusal.badRequest(
          "an annotation has at most " + MAX_ANNOTATION_LENGTH + " characters");
    }
    jdbc.sql(
            "UPDATE control.runs SET annotation = nullif(coalesce(?, annotation), ''), excluded = coalesce(?, excluded) WHERE run_id = ?")
        .params(Arrays.asList(annotation.text(), annotation.excluded(), id))
        .update();
    history.reconsider(id, run.name());
    return get(id);
  }

  /**
   * Returns a scope in which a run is read with its original values, if the caller may see them. An
   * earlier release's run holds values that its submitter never had, so it needs an admin.
   */
  public ScopedValue.Carrier asSeenBy(Caller caller, UUID id) {
    return Originals.shownIf(
        jdbc.sql(
                "SELECT submitted_by, e.run_id IS NOT NULL FROM control.runs LEFT JOIN control.earlier_runs e USING (run_id) WHERE runs.run_id = ?")
            .param(id)
            .query(
                (row, _) ->
                    row.getBoolean(2)
                        ? caller.role() == Role.ADMIN
                        : caller.isAdminOr(row.getString(1)))
            .optional()
            .orElse(false));
  }

  /** Returns a run's plan to its submitter or an admin, since it may hold private values. */
  String planTextFor(Caller caller, UUID id) {
    caller.requireAdminOr(
        get(id).submittedBy(),
        "a plan may hold private values, so only an admin or its submitter (%s) may see it or run it again");
    return planText(id);
  }

  /** Returns a run's plan as it was submitted. */
  private String planText(UUID id) {
    String imported =
        "run " + id + " was imported: it has no plan, and its trials are never paired";
    return jdbc.sql("SELECT plan FROM control.runs WHERE run_id = ? AND plan IS NOT NULL")
        .param(id)
        .query(String.class)
        .optional()
        .orElseThrow(() -> Refusal.unprocessable(imported));
  }

  public Plan plan(UUID id) {
    return Plan.parse(planText(id));
  }

  /** Returns the seconds until a run's timeout, if its plan has one. */
  Optional<Long> secondsLeft(UUID id) {
    return jdbc.sql(
            "SELECT extract(epoch FROM deadline_at - clock_timestamp())::bigint FROM control.runs WHERE run_id = ? AND deadline_at IS NOT NULL")
        .param(id)
        .query(Long.class)
        .optional();
  }

  public double margin(UUID id) {
    return jdbc.sql("SELECT margin FROM control.runs WHERE run_id = ?")
        .param(id)
        .query(Double.class)
        .single();
  }

  /** Returns the notes that were made when the run was submitted. */
  public List<String> notes(UUID id) {
    return jdbc.sql("SELECT unnest(notes) FROM control.runs WHERE run_id = ?")
        .param(id)
        .query((row, _) -> row.getString(1))
        .list();
  }

  private static String select() {
    return SELECT.formatted(Originals.overlay("control.runs", "r.run_id", "r.position"));
  }

  private UUID submittedBefore(String planText, String idempotencyKey, String submitter) {
    return jdbc.sql(
            "SELECT run_id FROM control.runs WHERE submitted_by = ? AND idempotency_key = ? AND plan = ?")
        .params(submitter, idempotencyKey, planText)
        .query(UUID.class)
        .optional()
        .orElseThrow(() -> Refusal.conflict("this Idempotency-Key was used for another plan"));
  }
}
