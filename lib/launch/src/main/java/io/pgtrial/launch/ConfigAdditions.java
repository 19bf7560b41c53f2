package io.pgtrial.launch;

import java.util.Map;

/**
 * What the command line adds to an agent's config. Each map goes from a name to an absolute path.
 *
 * @param globals by the name of the dataset that they belong to
 * @param values the captured plans that hold withheld values, by the same names
 * @param showsValues whether the agent acts as if its config had {@code send_rows: true}
 */
public record ConfigAdditions(
    Map<String, String> datasets,
    Map<String, String> globals,
    Map<String, String> installations,
    Map<String, String> values,
    boolean showsValues) {
  public static final ConfigAdditions NONE =
      new ConfigAdditions(Map.of(), Map.of(), Map.of(), Map.of(), false);
}
