package io.pgtrial.service.imports;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import io.pgtrial.api.internal.Texts;
import io.pgtrial.launch.Secrets;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names the workloads of imported runs. A workload goes by its scripts' file names, unless that
 * would put different scripts, or different mixes of them, in one series. Then it goes by their
 * paths and weights.
 */
final class WorkloadNames {
  private static final int MAX_LENGTH = 200;
  private static final int HASH_LENGTH = 8;

  /** A set of scripts, and a workload name that runs of them have or could have. */
  record Use(String workload, String scripts) {}

  private final @Nullable String given;
  private final Set<Use> stored;
  private final Map<String, Set<String>> scriptsByShortName;

  /**
   * If the user gives a name, it is taken to cover the scripts of earlier imports too, so the
   * stored uses are ignored.
   */
  WorkloadNames(@Nullable String given, List<PgbenchRun> runs, Collection<Use> stored) {
    this.given = given;
    this.stored = given == null ? Set.copyOf(stored) : Set.of();
    this.scriptsByShortName =
        Stream.concat(
                this.stored.stream(),
                runs.stream().map(run -> new Use(shortName(run), run.scripts())))
            .collect(groupingBy(Use::workload, mapping(Use::scripts, toSet())));
  }

  String of(PgbenchRun run) {
    String full = fullName(run);
    if (stored.contains(new Use(full, run.scripts()))) {
      return full;
    }
    String brief = shortName(run);
    return stored.contains(new Use(brief, run.scripts()))
            || scriptsByShortName.getOrDefault(brief, Set.of()).size() == 1
        ? brief
        : full;
  }

  String shortName(PgbenchRun run) {
    return requireNonNullElse(given, run.workload());
  }

  private String fullName(PgbenchRun run) {
    String name = given == null ? run.scripts() : given + " " + run.scripts();
    return name.length() <= MAX_LENGTH
        ? name
        : Texts.cut(name, MAX_LENGTH - HASH_LENGTH)
            + Secrets.sha256(name).substring(0, HASH_LENGTH);
  }
}
