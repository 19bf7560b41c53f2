package io.pgtrial.service.warehouse;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Keeps a partition of the samples ready for each coming month, and drops those past the retention.
 */
@Component
@DependsOnDatabaseInitialization
public class SampleMonths implements InitializingBean {
  private static final Logger log = LoggerFactory.getLogger(SampleMonths.class);

  private final JdbcClient jdbc;
  private final Optional<Duration> retention;

  SampleMonths(JdbcClient jdbc, @Value("${pgtrial.sample-retention:}") String retention) {
    this.jdbc = jdbc;
    if (!retention.matches("([1-9]\\d{0,4}d)?")) {
      throw new IllegalArgumentException(
          "PGTRIAL_SAMPLE_RETENTION must be a number of days, such as 90d; found \""
              + retention
              + "\"");
    }
    this.retention =
        retention.isEmpty() ? Optional.empty() : Optional.of(Duration.parse("P" + retention));
  }

  @Override
  @Scheduled(initialDelayString = "1h", fixedDelayString = "1h")
  public void afterPropertiesSet() {
    try {
      jdbc.sql(
              "SELECT warehouse.add_sample_month(now() + ahead * interval '28 days') FROM generate_series(0, 2) AS ahead")
          .query(_ -> {});
      retention.ifPresent(kept -> dropBefore(Instant.now().minus(kept)));
    } catch (DataAccessException e) {
      // A long query can hold the table. Samples without a month of their own are stored all the
      // same.
      log.warn(
          "the samples' partitions are left for the next hour: {}",
          e.getMostSpecificCause().getMessage());
    }
  }

  /**
   * Drops the samples of the whole months before a time. Trials keep their metrics and histograms.
   */
  public void dropBefore(Instant time) {
    jdbc.sql("SELECT warehouse.drop_samples_before(?)")
        .param(time.atOffset(ZoneOffset.UTC))
        .query(
            row -> {
              log.info("dropped {}, which is past the retention", row.getString(1));
            });
  }
}
