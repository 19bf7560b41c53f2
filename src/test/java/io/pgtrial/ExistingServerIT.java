package io.pgtrial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pgtrial.postgres.PostgresException;
import io.pgtrial.postgres.TestCertificate;
import io.pgtrial.postgres.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A service that speaks HTTPS, and an agent that is trusted with someone's server. */
class ExistingServerIT {
  private static final String ADMIN_TOKEN = "the-admin-token";
  private static final String ENDLESS =
      "variants: [{target: staging, settings: {shared_buffers: 16MB, work_mem: 1MB}}]\nworkloads: [{type: sql, query: SELECT pg_sleep(600)}]";

  @Test
  void serverIsPutBackAfterACrashOrElseTheAgentHaltsAndNoSecretShows() throws Exception {
    try (TestTarget target = new TestTarget();
        Machine central = Machine.withPostgres();
        Machine lab = new Machine()) {
      TestCertificate tls = TestCertificate.create(central.folder);
      central.environment.put("PGTRIAL_ADMIN_TOKEN", ADMIN_TOKEN);
      Machine.Command service =
          central.start(
              "server",
              "--port",
              "0",
              "--tls-certificate",
              tls.certificate().toString(),
              "--tls-key",
              tls.key().toString());
      lab.environment.putAll(
          Map.of(
              "PGTRIAL_SERVER",
              service.awaitOutput("is up at (https\\S+)"),
              "PGTRIAL_TOKEN",
              ADMIN_TOKEN));
      assertThat(lab.start("runs").exits(2).err()).contains("is not trusted", "PGTRIAL_CA_FILE");
      lab.environment.put("PGTRIAL_CA_FILE", tls.certificate().toString());
      String enrolment =
          lab.start("token", "create", "lab", "--role", "agent").exits(0).out().strip();

      Path broken = lab.folder.resolve("broken");
      Files.writeString(
          lab.home.resolve("agent.yaml"),
          "\ninstall: false\ntargets: {staging: "
              + target.managed("test ! -e " + broken + " && " + target.startCommand())
              + "}",
          StandardOpenOption.APPEND);
      assertThat(lab.start("doctor").exits(0).out())
          .containsPattern("ok +target staging +PostgreSQL 18")
          .containsPattern("ok +eviction");

      // The agent dies, and no other is started: its guard puts the server back.
      Machine.Command first = startAgent(lab, enrolment);
      String run = lab.start("run", lab.plan(ENDLESS), "--detach").exits(0).out().strip();
      awaitQuery(target);
      List<String> commandLines =
          Stream.of(lab, central)
              .flatMap(machine -> machine.processes().stream())
              .map(Machine::commandLine)
              .toList();
      first.process().children().forEach(ProcessHandle::destroyForcibly);
      lab.awaitNoProcess();
      target.assertIsAsItWas();

      // The run resumes, and this time the server cannot be started again.
      Machine.Command second = startAgent(lab, enrolment);
      awaitQuery(target);
      Files.createFile(broken);
      lab.start("cancel", run).exits(0);
      await()
          .atMost(Machine.PATIENCE)
          .until(
              () -> Files.readString(second.errFile()).contains("cannot put target staging back"));
      await()
          .atMost(Machine.PATIENCE)
          .pollInterval(Duration.ofSeconds(2))
          .until(
              () -> lab.start("agents").exits(0).out(),
              listed ->
                  listed.contains("halted")
                      && listed.contains("its start command exited with code 1"));
      assertThat(target.includeFile).hasBinaryContent(TestTarget.INCLUDED);
      Machine.Command next =
          lab.start(
              "run", lab.plan(ENDLESS.replace("pg_sleep(600)", "1") + "\nrounds: 1"), "--json");
      next.awaitOutput("(is halted)");

      Files.delete(broken);
      next.exits(0);
      target.assertIsAsItWas();

      String everything =
          String.join("\n", commandLines)
              + service.err()
              + first.err()
              + second.err()
              + next.out()
              + central.query("select s::text from trial_settings s")
              + central.query("select (r, h)::text from runs r, hosts h");
      assertThat(everything)
          .contains("DriverMain", "work_mem")
          .doesNotContain(TestTarget.PASSWORD, ADMIN_TOKEN, enrolment);
    }
  }

  private static Machine.Command startAgent(Machine lab, String token) throws IOException {
    lab.environment.put("PGTRIAL_TOKEN", token);
    Machine.Command agent = lab.start("agent");
    lab.environment.put("PGTRIAL_TOKEN", ADMIN_TOKEN);
    agent.awaitOutput("agent on (\\S+) is up");
    return agent;
  }

  private static void awaitQuery(TestTarget target) {
    await()
        .atMost(Machine.PATIENCE)
        .pollInterval(Duration.ofMillis(500))
        .ignoreException(PostgresException.class)
        .until(
            () ->
                target.psql(
                    "SELECT count(*) FROM pg_stat_activity WHERE query ~ '^SELECT pg_sleep.600'",
                    "SHOW shared_buffers"),
            "1\n16MB"::equals);
  }
}
