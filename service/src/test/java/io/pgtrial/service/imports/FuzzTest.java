package io.pgtrial.service.imports;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.Json;
import io.pgtrial.document.InvalidDocument;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.demand.Demand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real files, damaged at random: each reader takes one or says what is wrong, and never breaks. */
@Tag("slow")
class FuzzTest {
  private static final int REPEATS = 2500;
  private static final Pattern TOKEN = Pattern.compile("[\\w.%]+|\\s+|.");
  private static final List<String> ODD =
      List.of(
          "",
          "0",
          "-1",
          "0.0",
          "1e999",
          "1e-999",
          "9223372036854775808",
          "2147483647",
          "9".repeat(400),
          "NaN",
          "nan",
          ".inf",
          "null",
          "true",
          "auto",
          "[]",
          "{}",
          "[[1]]",
          "[1, 1]",
          "{a: 1}",
          "*a",
          "&a ",
          "!!binary ",
          "<<",
          "${x}",
          "${",
          "\"",
          "'",
          ":",
          ",",
          ";",
          "\n",
          "\t",
          "\0",
          "\ud800",
          "٣",
          "İ",
          "1,5",
          "100%",
          "-100%",
          "0s",
          "999999999999h",
          "---\n");

  @ParameterizedTest
  @ValueSource(strings = {"quickstart", "tuning", "upgrade-explained", "capacity/plan"})
  void plan(String name) throws IOException {
    String gate = "gates: [{workload: extra, metric: tps, max_regression: 5%}]\n";
    String workload =
        "  - {name: extra, type: script, clients: [1, 2], duration: 5s, warmup: 1s, max_tries: 2, scripts: [{text: SELECT 1, weight: 2}]}\n";
    fuzz(
        example(name + ".yaml").replace("workloads:\n", "workloads:\n" + workload) + gate,
        text -> Plan.parse(text).summary());
  }

  @Test
  void plannersFile() throws IOException {
    fuzz(example("capacity/services.csv"), text -> Demand.parse(text, Demand.NONE));
    fuzz(
        example("capacity/capacity.yaml")
            .replace(
                "{file: services.csv}",
                "[{service: a, team: b, plan: c, workload: d, variant: e, instance_class: this-machine, instances: 2, peak_tps: 10, growth_per_month: 4%}]"),
        text -> Demand.parse(text, Demand.NONE));
  }

  @ParameterizedTest
  @ValueSource(strings = {"9.6", "13", "18"})
  void pgbenchOutput(String version) throws IOException {
    fuzz(
        Files.readString(Path.of("src/test/resources/pgbench", version + ".txt")),
        text -> new PgbenchOutput(text).runs);
  }

  private static void fuzz(String sound, Function<String, Object> reader) {
    String original = Json.write(reader.apply(sound));
    List<String> tokens =
        TOKEN
            .matcher(sound.replaceAll("(?m)^#.*\n", ""))
            .results()
            .map(MatchResult::group)
            .toList();
    RandomGenerator random = new SplittableRandom(1);
    int noticed = 0;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
      List<String> damaged = new ArrayList<>(tokens);
      for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
        List<String> source = random.nextInt(4) == 0 ? tokens : ODD;
        damaged.set(random.nextInt(damaged.size()), source.get(random.nextInt(source.size())));
      }
      String text = String.join("", damaged);
      try {
        String read = Json.write(reader.apply(text));
        assertThat(read).as(text).doesNotContain("Infinity");
        noticed += read.equals(original) ? 0 : 1;
      } catch (InvalidDocument e) {
        assertThat(e.errors()).as(text).isNotEmpty();
        noticed++;
      } catch (RuntimeException e) {
        throw new AssertionError(text, e);
      }
    }
    assertThat(noticed).as("damage that reached the reader").isGreaterThan(REPEATS / 20);
  }

  private static String example(String name) throws IOException {
    return Files.readString(Path.of("../examples", name));
  }
}
