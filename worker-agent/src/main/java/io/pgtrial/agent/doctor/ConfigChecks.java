package io.pgtrial.agent.doctor;

import static java.util.Objects.requireNonNull;

import io.pgtrial.agent.config.AgentConfig;
import io.pgtrial.agent.config.DatasetConfig;
import io.pgtrial.agent.config.TargetConfig;
import io.pgtrial.agent.dataset.ExistingData;
import io.pgtrial.api.agent.Finding;
import io.pgtrial.driver.jdbc.Endpoint;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Whether the servers and data that the config names can be used. It changes none of them. */
public final class ConfigChecks {
  private ConfigChecks() {}

  public static List<Finding> all(AgentConfig config) {
    return Stream.concat(
            config.targets().values().stream().map(ConfigChecks::target),
            config.datasets().values().stream().map(ConfigChecks::dataset))
        .toList();
  }

  private static Finding target(TargetConfig target) {
    String check = "target " + target.name();
    Endpoint admin = target.admin();
    try {
      String version = admin.value("SHOW server_version").orElseThrow();
      if (admin
          .value(
              "SELECT 1 FROM pg_roles WHERE rolname = current_user AND (rolsuper OR (rolcreatedb AND rolcreaterole))")
          .isEmpty()) {
        return Finding.problem(
            check,
            admin.user() + " may not create roles and databases",
            "Give it CREATEDB and CREATEROLE, and pg_monitor for telemetry.");
      }
      if (target.control() == null) {
        return Finding.ok(
            check, "PostgreSQL " + version + ", by URL only: session settings, and no cold trials");
      }
      Path include = Path.of(target.control().includeFile());
      return Files.isWritable(Files.exists(include) ? include : requireNonNull(include.getParent()))
          ? Finding.ok(
              check, "PostgreSQL " + version + "; its stop and start commands were not tried")
          : Finding.problem(
              check,
              "the agent may not write " + include,
              "Create the file, and make the agent's user its owner.");
    } catch (SQLException e) {
      return Finding.problem(
          check,
          String.valueOf(e.getMessage()),
          "Check its url and password, and the server's pg_hba.conf.");
    }
  }

  private static Finding dataset(DatasetConfig dataset) {
    String check = "dataset " + dataset.name();
    return ExistingData.whyUnusable(dataset)
        .map(why -> Finding.problem(check, why, "Mend it, or its entry under datasets."))
        .orElse(Finding.ok(check, "version " + dataset.version() + ", in " + dataset.path()));
  }
}
