package io.pgtrial.agent.telemetry;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** How the server was built. Paths are left out, since they differ between any two versions. */
final class BuildOptions implements TelemetrySource {
  private static final Pattern FEATURE =
      Pattern.compile("(?<=')--(with|without|enable|disable)-[^'/]*(?=')");

  /** Looks for the JIT's library file, since {@code pg_jit_available} would load all of LLVM. */
  private static final String JIT =
      """
      SELECT (pg_stat_file(setting || '/' || current_setting('jit_provider') || '.so', true)).size IS NOT NULL AS found
      FROM pg_config WHERE name = 'PKGLIBDIR'
      """;

  private final Map<String, String> options = new TreeMap<>();

  @Override
  public void after(Probe probe) throws SQLException {
    if (!options.isEmpty()) {
      return;
    }
    probe
        .row("SELECT substring(version() FROM 'compiled by (.*), \\d+-bit') AS compiler")
        .filter(row -> row.hasNonNull("compiler"))
        .ifPresent(row -> options.put("compiler", shortName(row.get("compiler").asString())));
    probe
        .row("SELECT setting FROM pg_config WHERE name = 'CONFIGURE'")
        .map(
            row ->
                FEATURE
                    .matcher(row.get("setting").asString())
                    .results()
                    .map(MatchResult::group)
                    .sorted()
                    .collect(joining(" ")))
        .ifPresent(features -> options.put("configure", features));
    probe
        .row(JIT)
        .ifPresent(
            row -> options.put("jit", row.get("found").asBoolean() ? "available" : "missing"));
  }

  Map<String, String> options() {
    return options;
  }

  /**
   * Shortens GCC's description of itself to the packager and the version, which it gives in
   * brackets.
   */
  private static String shortName(String compiler) {
    return compiler.replaceFirst("^\\S+ \\((.*gcc.*)\\) [\\d.]+$", "$1");
  }
}
