package io.pgtrial;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.Json;
import io.pgtrial.api.access.Role;
import io.pgtrial.api.access.Token;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.postgres.Folders;
import io.pgtrial.privacy.ResultMask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What users wrote and stored under each release opens whole in today's programs. */
class ReleasesIT {

  @ParameterizedTest
  @MethodSource("io.pgtrial.Release#all")
  void warehouseGivesTheSameAnswersAndTakesTheSpoolOfItsAgent(Release release) throws IOException {
    Release.Answers answers = release.answers();
    try (Site site = new Site(new Machine())) {
      site.sql("CREATE ROLE pgtrial_reader LOGIN");
      site.client("pg_restore", "--exit-on-error", release.file("warehouse.dump").toString());
      site.startService();
      String admin = site.central.environment.get("PGTRIAL_ADMIN_TOKEN");

      assertThat(release.lines("columns.txt")).isNotEmpty().isSubsetOf(site.reportingColumns());
      assertThat(answers.routes().entrySet())
          .isNotEmpty()
          .allSatisfy(
              route ->
                  assertThat(
                          Release.losses(
                              route.getKey(), route.getValue(), site.get(route.getKey(), admin)))
                      .isEmpty());
      assertThat(site.get("/runs", answers.token()).get("items")).isNotEmpty();
      for (Map.Entry<String, List<JsonNode>> view : answers.rows().entrySet()) {
        assertHasRows(site.rows(view.getKey()), view.getKey(), view.getValue());
      }
      assertSpoolEndsItsRun(site, release, answers.spooledRun());

      site.lab.environment.put(
          "PGTRIAL_TOKEN",
          site.admin().createToken(new Token.Request("planner", Role.SUBMITTER, null)).token());
      assertThat(
              site.lab
                  .start("capacity", release.file("examples/capacity/capacity.yaml").toString())
                  .exits(0)
                  .out())
          .contains("payments");
    }
  }

  /**
   * Views show the values that a release stored as placeholders. Only admins get them, from the
   * routes.
   */
  private static void assertHasRows(List<JsonNode> today, String view, List<JsonNode> earlier) {
    Collection<String> columns = earlier.getFirst().propertyNames();
    Set<JsonNode> found =
        today.stream().map(row -> ((ObjectNode) row).retain(columns)).collect(toSet());
    assertThat(earlier.stream().map(ResultMask.ALL::apply).filter(row -> !found.contains(row)))
        .as("rows lost from " + view)
        .isEmpty();
  }

  private static void assertSpoolEndsItsRun(Site site, Release release, String run)
      throws IOException {
    String count =
        "SELECT count(*) FROM reporting.samples JOIN reporting.trials USING (trial_id) WHERE run_id = '"
            + run
            + "'";
    long storedBefore = Long.parseLong(site.sql(count).getFirst());
    long spooled;
    try (Stream<Path> batches = Files.list(release.file("agent/spool"))) {
      spooled = batches.mapToLong(batch -> Json.MAPPER.readTree(batch).get("samples").size()).sum();
    }
    Folders.create(site.agentState);
    FileSystemUtils.copyRecursively(release.file("agent"), site.agentState);

    site.startAgent(false);

    assertThat(site.admin().run(run, Machine.PATIENCE).outcome()).isEqualTo(Outcome.PASSED);
    Report report = Json.MAPPER.treeToValue(site.admin().report(run), Report.class);
    assertThat(report.trials())
        .hasSize(6)
        .allMatch(trial -> trial.attempt() == 1 && trial.status() == TrialStatus.VALID);
    assertThat(report.findings().comparisons().getFirst().ratio().pairs()).isEqualTo(3);
    assertThat(Long.parseLong(site.sql(count).getFirst()) - storedBefore)
        .isPositive()
        .isEqualTo(spooled);
    assertThat(site.agentState.resolve("spool")).isEmptyDirectory();
  }
}
