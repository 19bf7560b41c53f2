package io.pgtrial.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class UsageTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          annotate ID --exclude --include | mutually exclusive
          capacity --json --csv           | mutually exclusive
          sql QUERY --url                 | mutually exclusive
          sql                             | Missing required argument
          """)
  void optionsThatContradictEachOtherAreRefused(String line, String cause) {
    assertThatThrownBy(() -> Pgtrial.commandLine().parseArgs(line.split(" ", -1)))
        .isInstanceOf(CommandLine.ParameterException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "agents --server URL drain a",
        "agents drain a --server URL",
        "token --server URL list",
        "schedule list --server URL"
      })
  void serverMayComeBeforeOrAfterASubcommand(String line) {
    CommandLine.ParseResult parsed =
        Pgtrial.commandLine().parseArgs(line.replace("URL", "http://127.0.0.1:1").split(" ", -1));

    ServerOption server =
        (ServerOption) parsed.subcommand().commandSpec().mixins().get("server").userObject();
    assertThat(server.remote()).contains(URI.create("http://127.0.0.1:1"));
  }
}
