package io.pgtrial.service.fleet;

import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.Heartbeat;
import io.pgtrial.service.results.TrialWriter;
import io.pgtrial.service.web.Refusal;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.support.TransactionTemplate;

/** Hands assignments to agents and takes them back. All times are the warehouse's. */
@Repository
class Leases {
  private static final Logger log = LoggerFactory.getLogger(Leases.class);

  /** A plan that takes its agent down every time must not be retried for ever. */
  private static final int MAX_ATTEMPTS_AT_ONE_ROUND = 5;

  /** Gives up the leases that a further condition selects. */
  private static final String RELEASE =
      """
      UPDATE control.assignments a
      SET (status, reason) = (
          SELECT CASE WHEN a.stop_requested THEN 'stopped' WHEN count(*) >= :attempts THEN 'failed' ELSE 'queued' END,
                 format('the agent on %s broke off %s times in round %s; see its log', a.host, count(*), a.finished_round + 1)
          FROM control.attempts
          WHERE assignment_id = a.assignment_id AND first_round = a.finished_round + 1)
      WHERE status = 'leased' AND
      """;

  private final JdbcClient jdbc;
  private final TransactionTemplate transaction;
  private final TrialWriter trials;
  private final int leaseSeconds;

  Leases(
      JdbcClient jdbc,
      TransactionTemplate transaction,
      TrialWriter trials,
      @Value("${pgtrial.lease}") Duration lease) {
    this.jdbc = jdbc;
    this.transaction = transaction;
    this.trials = trials;
    this.leaseSeconds = Math.toIntExact(lease.toSeconds());
  }

  /** The oldest assignment that the agent's host may take, those that it has begun first. */
  Optional<Assignment> claim(UUID agent) {
    try {
      return transaction.execute(_ -> claimInTransaction(agent));
    } catch (DuplicateKeyException _) {
      // Another agent on the host won the race that NOT EXISTS cannot see.
      return Optional.empty();
    }
  }

  private Optional<Assignment> claimInTransaction(UUID agent) {
    Optional<Assignment> claimed =
        jdbc.sql(
                """
                WITH me AS (SELECT * FROM control.agents WHERE agent_id = :agent),
                claimed AS (
                    UPDATE control.assignments
                    SET status = 'leased', host = (SELECT host FROM me), attempt = attempt + 1,
                        activity = NULL, seconds_left = NULL, reason = NULL,
                        started_at = coalesce(started_at, clock_timestamp()),
                        lease_expires_at = clock_timestamp() + make_interval(secs => :seconds)
                    WHERE assignment_id = (
                        SELECT a.assignment_id
                        FROM control.assignments a, me
                        WHERE a.status = 'queued'
                          AND (a.host = me.host OR (a.host IS NULL AND me.labels @> a.required_labels))
                          AND NOT EXISTS (SELECT FROM control.assignments WHERE host = me.host AND status = 'leased')
                        ORDER BY a.host IS NULL, a.position
                        LIMIT 1
                        FOR UPDATE OF a SKIP LOCKED)
                    RETURNING assignment_id, run_id, attempt, finished_round + 1 AS first_round),
                recorded AS (
                    INSERT INTO control.attempts (assignment_id, attempt, agent_id, description, first_round)
                    SELECT assignment_id, attempt, agent_id, description, first_round FROM claimed, me)
                SELECT assignment_id AS id, run_id, attempt, plan, seed, first_round, :seconds AS lease_seconds
                FROM claimed JOIN control.runs USING (run_id)
                """)
            .param("agent", agent)
            .param("seconds", leaseSeconds)
            .query(Assignment.class)
            .optional();
    claimed.ifPresent(assignment -> trials.abandonFrom(assignment.id(), assignment.firstRound()));
    return claimed;
  }

  Heartbeat.Reply renew(Attempt attempt, Heartbeat heartbeat) {
    return jdbc.sql(
            """
            UPDATE control.assignments
            SET lease_expires_at = clock_timestamp() + make_interval(secs => :seconds),
                activity = :activity, seconds_left = :secondsLeft
            WHERE assignment_id = :assignment AND attempt = :attempt
              AND status = 'leased' AND lease_expires_at > clock_timestamp()
            RETURNING stop_requested AS stop
            """)
        .param("seconds", leaseSeconds)
        .param("activity", heartbeat.activity())
        .param("secondsLeft", heartbeat.secondsLeft())
        .param("assignment", attempt.assignmentId())
        .param("attempt", attempt.attempt())
        .query(Heartbeat.Reply.class)
        .optional()
        .orElseThrow(
            () -> new Refusal(HttpStatus.CONFLICT, "this attempt no longer holds the lease"));
  }

  void release(UUID assignment) {
    releaseWhere("assignment_id = :assignment").param("assignment", assignment).update();
  }

  /** An agent that asks for work has none: it restarted, or never saw the last answer. */
  void releaseHeldBy(UUID agent) {
    releaseWhere(
            "(assignment_id, attempt) IN (SELECT assignment_id, attempt FROM control.attempts WHERE agent_id = :agent)")
        .param("agent", agent)
        .update();
  }

  @Scheduled(fixedDelayString = "1s")
  void releaseExpired() {
    releaseWhere("lease_expires_at <= clock_timestamp() RETURNING host")
        .query(String.class)
        .list()
        .forEach(host -> log.warn("the agent on {} lost its lease", host));
  }

  private JdbcClient.StatementSpec releaseWhere(String condition) {
    return jdbc.sql(RELEASE + condition).param("attempts", MAX_ATTEMPTS_AT_ONE_ROUND);
  }
}
