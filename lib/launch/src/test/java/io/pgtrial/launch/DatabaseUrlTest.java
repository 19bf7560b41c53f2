package io.pgtrial.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseUrlTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgresql://ann:p%40ss%2B@db.example:5433/history?sslmode=require",
        "postgres://ann:p%40ss+@db.example:5433/history?sslmode=require",
        "jdbc:postgresql://db.example:5433/history?user=ann&sslmode=require&password=p%40ss%2B"
      })
  void credentialsAreTakenOutOfEitherForm(String text) {
    DatabaseUrl url = DatabaseUrl.parse(text);

    assertThat(url.credentials()).isEqualTo(Map.of("user", "ann", "password", "p@ss+"));
    assertThat(url).hasToString("jdbc:postgresql://db.example:5433/history?sslmode=require");
  }

  @Test
  void otherUrlIsRefusedWithoutBeingRepeated() {
    assertThatThrownBy(() -> DatabaseUrl.parse("mysql://ann:secret@db"))
        .hasMessageContaining("postgresql://")
        .hasMessageNotContaining("secret");
  }

  @Test
  void libpqsSpellingsMeanTheSameToPgjdbc() {
    assertThat(DatabaseUrl.parse("postgresql://db/app?sslrootcert=system&channel_binding=require"))
        .hasToString(
            "jdbc:postgresql://db/app?channelBinding=require&sslmode=verify-full&sslfactory="
                + DatabaseUrl.SYSTEM_TRUST);
    assertThatThrownBy(
            () -> DatabaseUrl.parse("postgresql://db/app?sslrootcert=system&sslmode=require"))
        .hasMessageContaining("needs sslmode=verify-full");
  }

  @ParameterizedTest
  @CsvSource({
    "ssl=true&prepareThreshold=0, sslmode=verify-full",
    "sslrootcert=system, sslmode=verify-full&sslrootcert=system",
    "sslcert=a+b&sslkey=k&sslpassword=p&connect_timeout=3, connect_timeout=3&sslcert=a%20b&sslkey=k"
  })
  void libpqChecksTheServerAsPgjdbcDoes(String given, String forLibpq) {
    assertThat(DatabaseUrl.parse("jdbc:postgresql://db/app?" + given).forLibpq())
        .isEqualTo("postgresql://db/app?" + forLibpq);
  }
}
