package io.pgtrial.agent.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.postgres.Account;
import io.pgtrial.postgres.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparesTest {
  @Test
  void spareKeepsOnlyTheEmptyClustersFilesAndIsTakenOnce(@TempDir Path folder) throws IOException {
    Path empty = Files.createDirectories(folder.resolve("empty/data"));
    Files.writeString(empty.resolve("catalog"), "as it was");
    Files.writeString(empty.resolve("wal"), "nothing");
    Account account = Account.forHome(folder);
    Path used = folder.resolve("used");
    new Snapshot(empty).restore(new Cluster(null, account, used));
    Files.setLastModifiedTime(
        Files.writeString(used.resolve("wal"), "secrets"), FileTime.fromMillis(1));
    Files.writeString(Files.createDirectory(used.resolve("base")).resolve("table"), "rows");
    Spares spares = new Spares(folder.resolve("empty"), account);

    spares.offer(used);
    spares.takeInto(folder.resolve("next"));
    spares.takeInto(folder.resolve("another"));

    assertThat(folder.resolve("next").toFile().list()).containsExactly("catalog");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("empty", "next");
  }
}
