package io.pgtrial.agent.trial;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Processes;
import io.pgtrial.postgres.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Trials on file systems that can share blocks between files. Trying one needs root and loop
 * devices.
 */
@Tag("slow")
@EnabledIf(
    value = "canMount",
    disabledReason = "mounting XFS and Btrfs needs root and loop devices")
class FileSystemTest {
  @ParameterizedTest
  @CsvSource({"xfs, false", "btrfs, true"})
  void workingCopySharesNoBlockAndCopyOnWriteIsFlagged(String type, boolean flagged)
      throws Exception {
    Path outside = TestPostgres.scratchFolder();
    Path mount = Folders.create(outside.resolve("mount"));
    shell(
        "truncate -s 2G \"$1/image\" && mkfs.$2 -q \"$1/image\" && mount -o loop \"$1/image\" \"$1/mount\"",
        outside,
        type);
    try (TestHost host = new TestHost(mount)) {
      List<String> extents = new ArrayList<>();
      host.beforeEachTrial =
          () -> extents.add(shell("filefrag -v \"$1\"/work/*/base/5/1259", host.folder));

      TrialEnd trial =
          host.trials(
                  "variants: [{postgres: 18}]\nworkloads: [{type: sql, cache: keep, query: CREATE TABLE t ()}]")
              .getFirst();

      assertThat(extents).singleElement().asString().contains("eof").doesNotContain("shared");
      assertThat(trial.evidence().flags().contains(Evidence.COPY_ON_WRITE)).isEqualTo(flagged);
    } finally {
      shell("umount \"$1\"", mount);
      Folders.delete(outside);
    }
  }

  static boolean canMount() throws IOException {
    return Files.isWritable(Path.of("/dev/loop-control"))
        && Files.readString(Path.of("/proc/filesystems")).matches("(?s)(?=.*xfs)(?=.*btrfs).*")
        && new UnixSystem().getUid() == 0;
  }

  private static String shell(String script, Object... arguments) {
    List<String> command =
        new ArrayList<>(List.of("sh", "-c", "PATH=$PATH:/usr/sbin:/sbin; " + script, "sh"));
    Stream.of(arguments).forEach(argument -> command.add(argument.toString()));
    return Processes.run(new ProcessBuilder(command));
  }
}
