package io.pgtrial.agent.existing;

import java.io.IOException;
import java.nio.file.Path;

/**
 * A shell that waits for the agent to die, however it does, and then runs {@link TargetRollback}.
 */
final class RollbackWatchdog implements AutoCloseable {
  private static final String WAIT_THEN_RUN = "read -r dismissed || exec \"$@\"";

  private final Process shell;

  RollbackWatchdog(Journal journal, Journal.Entry entry) throws IOException {
    shell =
        new ProcessBuilder(
                "setsid",
                "sh",
                "-c",
                WAIT_THEN_RUN,
                "pgtrial-guard",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                TargetRollback.class.getName(),
                journal.folder.toString(),
                entry.prefix())
            .redirectErrorStream(true)
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(journal.folder.resolve("guard.log").toFile()))
            .start();
  }

  @Override
  public void close() {
    shell.destroyForcibly().onExit().join();
  }
}
