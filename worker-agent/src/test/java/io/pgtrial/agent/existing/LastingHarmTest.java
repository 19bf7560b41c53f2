package io.pgtrial.agent.existing;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.agent.settings.Setting;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LastingHarmTest {
  @ParameterizedTest
  @CsvSource({
    "fsync, bool, on, off, false, corrupt", "fsync, bool, off, false, false,",
        "fsync, bool, off, on, false,",
    "zero_damaged_pages, bool, off, true, false, corrupt",
        "wal_level, enum, logical, replica, false, standbys",
        "wal_level, enum, replica, logical, false,",
    "max_wal_senders, integer, 10, 5, false, standbys", "max_wal_senders, integer, 10, 20, false,",
        "max_wal_senders, integer, 10, 20, true, stops replaying",
    "max_connections, integer, 100, 200, true, stops replaying",
        "max_connections, integer, 100, 50, true,", "max_connections, integer, 100, 200, false,",
    "archive_mode, enum, on, off, false, backups", "work_mem, integer, 4096, 1, true,"
  })
  void valueIsRefusedOnlyIfItsEffectWouldOutlastTheRun(
      String name, String type, String own, String value, boolean standbys, String harm) {
    Optional<String> found =
        LastingHarm.of(
            name,
            value,
            Optional.of(new Setting(own, type, "", "default", "sighup", "", List.of())),
            standbys);

    if (harm == null) {
      assertThat(found).isEmpty();
    } else {
      assertThat(found).get().asString().contains(harm);
    }
  }

  @Test
  void settingThatTheServerDoesNotShowIsNotTakenForSafe() {
    assertThat(LastingHarm.of("fsync", "on", Optional.empty(), false)).isPresent();
    assertThat(LastingHarm.of("max_connections", "1", Optional.empty(), true)).isPresent();
  }
}
