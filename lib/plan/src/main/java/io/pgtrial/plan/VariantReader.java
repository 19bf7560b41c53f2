package io.pgtrial.plan;

import static java.util.stream.Collectors.joining;

import io.pgtrial.document.Field;
import io.pgtrial.document.Node;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a plan's variants and expands their matrices. */
final class VariantReader {
  static final List<String> KEYS =
      List.of(
          "name",
          "postgres",
          "target",
          "settings",
          "postgresql_conf",
          "matrix",
          "match",
          "workloads",
          "setup",
          "during",
          "disk",
          "cpus",
          "memory");

  private static final int MAX_VARIANTS = 200;
  private static final int MAX_MATRIX_SETTINGS = 16;
  private static final Pattern SETTING_NAME =
      Pattern.compile("[a-z_][a-z0-9_]{0,62}(\\.[a-z_][a-z0-9_]{0,62}){0,3}");

  /** Settings with no effect unless {@code io_method} is {@code worker}. */
  private static final Pattern WORKER_SETTING =
      Pattern.compile("io_(\\w+_)?workers|io_worker_\\w+");

  private final Map<String, String> sharedSettings;
  private final Map<String, String> sharedConf;
  private final Machine sharedLimits;
  private final Set<String> allWorkloads;
  private final List<Scenario> scenarios;
  private final Expansion expansion;
  private final Map<String, Variant> variants = new LinkedHashMap<>();

  VariantReader(
      Field plan, Set<String> allWorkloads, List<Scenario> scenarios, Expansion expansion) {
    this.scenarios = scenarios;
    this.expansion = expansion;
    this.sharedSettings = settings(plan.get("settings"));
    this.sharedConf = ConfReader.read(plan.get("postgresql_conf"));
    this.sharedLimits = Machine.HOST.withLimitsOf(plan);
    this.allWorkloads = allWorkloads;
  }

  List<Variant> read(Field list) {
    list.items().stream().filter(variant -> variant.expectKeys(KEYS)).forEach(this::expand);
    return List.copyOf(variants.values());
  }

  static boolean isSettingName(String name) {
    return SETTING_NAME.matcher(name).matches();
  }

  private void expand(Field variant) {
    boolean isTarget = variant.get("target").isPresent();
    if (isTarget && variant.get("postgres").isPresent()) {
      variant.get("target").reject("give postgres or target, not both");
    }
    String server = variant.get(isTarget ? "target" : "postgres").required().name().orElse("?");
    String stem =
        variant
            .get("name")
            .name()
            .orElse(!isTarget && server.matches("[\\d.]+") ? "pg" + server : server);
    Map<String, String> fixed = new LinkedHashMap<>(sharedSettings);
    fixed.putAll(settings(variant.get("settings")));
    Set<String> match = match(variant);
    fixed.keySet().removeAll(match);
    Set<String> workloads = workloads(variant.get("workloads"));
    Setup setup = Setup.read(variant.get("setup"));
    Optional<During> during = During.read(variant.get("during"));
    during
        .filter(_ -> !scenarios.isEmpty())
        .flatMap(each -> each.whyImpossible(scenariosOf(workloads).toList()))
        .ifPresent(variant.get("during")::reject);
    // A server has one configuration file, so a variant's replaces the plan's.
    Map<String, String> conf =
        variant.get("postgresql_conf").isPresent()
            ? ConfReader.read(variant.get("postgresql_conf"))
            : sharedConf;

    Set<Map<String, String>> combinations = combinations(variant.get("matrix"), fixed);
    Machine machine =
        sharedLimits.withLimitsOf(variant).withDisk(disk(variant.get("disk"), workloads));
    expansion.add(
        Math.max(1, combinations.size()) * fixed.size() + setup.statements().size() + conf.size(),
        variant);
    for (Map<String, String> combination : combinations) {
      Map<String, String> settings = new LinkedHashMap<>(fixed);
      settings.putAll(combination);
      String name = stem + suffix(combination);
      Variant expanded =
          new Variant(
              name,
              server,
              isTarget,
              settings,
              match,
              workloads,
              setup.statements(),
              setup.origins(),
              conf,
              during.orElse(null),
              machine);
      if (variants.putIfAbsent(name, expanded) != null) {
        variant
            .get("name")
            .reject("another variant is named \"" + name + "\"; give each its own name");
      }
      if (isTarget
          && scenariosOf(workloads)
              .anyMatch(scenario -> expanded.in(scenario).machine().label().isPresent())) {
        variant
            .get("target")
            .reject(
                "an existing server keeps its own disk, CPUs and memory; give it disk: host, and move cpus and memory to the other variants");
      }
    }
  }

  private @Nullable Disk disk(Field field, Set<String> workloads) {
    if (field.node() instanceof Node.Sequence) {
      field.reject(
          "a variant has one disk; to try several, write a variant for each, or give a workload the list");
      return null;
    }
    if (field.isPresent()) {
      scenariosOf(workloads)
          .filter(Scenario::sweepsDisks)
          .findFirst()
          .ifPresent(
              scenario ->
                  field.reject(
                      "workload %s sweeps disks, so a variant that runs it cannot have its own"
                          .formatted(scenario.workload())));
    }
    return Disk.read(field).orElse(null);
  }

  private Stream<Scenario> scenariosOf(Set<String> workloads) {
    return scenarios.stream().filter(scenario -> workloads.contains(scenario.workload()));
  }

  private Set<Map<String, String>> combinations(Field matrix, Map<String, String> fixed) {
    Map<String, List<String>> axes = new LinkedHashMap<>();
    bySettingName(matrix)
        .forEach(
            (name, values) ->
                axes.put(
                    name,
                    values.required().oneOrMany().stream()
                        .map(value -> value(name, value))
                        .toList()));
    // A matrix's values are limited, since each becomes part of a variant's name.
    if (axes.size() > MAX_MATRIX_SETTINGS
        || !axes.values().stream()
            .flatMap(List::stream)
            .allMatch(value -> value.isEmpty() || Field.isName(value))) {
      matrix.reject(
          "a matrix has at most "
              + MAX_MATRIX_SETTINGS
              + " settings, each with short values of one line; put the rest under settings");
      return Set.of();
    }
    Optional<List<Map<String, String>>> all = Combinations.of(axes, MAX_VARIANTS - variants.size());
    if (all.isEmpty()) {
      matrix.reject("a plan has at most " + MAX_VARIANTS + " variants");
    }
    Set<Map<String, String>> distinct = new LinkedHashSet<>();
    for (Map<String, String> combination : all.orElse(List.of())) {
      String method =
          combination.getOrDefault(
              Variant.IO_METHOD, fixed.getOrDefault(Variant.IO_METHOD, "worker"));
      if (!method.equals("worker")) {
        combination.keySet().removeIf(WORKER_SETTING.asMatchPredicate());
      }
      distinct.add(combination);
    }
    return distinct;
  }

  private static String suffix(Map<String, String> combination) {
    String method = combination.get(Variant.IO_METHOD);
    return combination.entrySet().stream()
        .filter(setting -> !setting.getKey().equals(Variant.IO_METHOD))
        .map(setting -> "-" + setting.getKey() + "=" + setting.getValue())
        .collect(joining("", method == null ? "" : "-" + method, ""));
  }

  private static Set<String> match(Field variant) {
    Set<String> own = new HashSet<>(bySettingName(variant.get("settings")).keySet());
    own.addAll(bySettingName(variant.get("matrix")).keySet());
    Set<String> names = new LinkedHashSet<>();
    for (Field item : variant.get("match").oneOrMany()) {
      String name = item.required().text().orElse("").strip().toLowerCase(Locale.ROOT);
      if (!isSettingName(name)) {
        item.expected("the name of a setting");
      } else if (own.contains(name)) {
        item.reject(
            "the variant gives "
                + name
                + " a value of its own, so it cannot match the baseline's too");
      }
      names.add(name);
    }
    return names;
  }

  private Set<String> workloads(Field list) {
    Set<String> chosen = new LinkedHashSet<>();
    list.oneOrMany()
        .forEach(item -> item.reference("workload", allWorkloads).ifPresent(chosen::add));
    return chosen.isEmpty() ? allWorkloads : chosen;
  }

  private static Map<String, String> settings(Field field) {
    Map<String, String> settings = new LinkedHashMap<>();
    bySettingName(field).forEach((name, value) -> settings.put(name, value(name, value)));
    return settings;
  }

  private static Map<String, Field> bySettingName(Field field) {
    Map<String, Field> values = new LinkedHashMap<>();
    field
        .entries()
        .forEach(
            (key, value) -> {
              String name = key.toLowerCase(Locale.ROOT);
              if (!isSettingName(name)) {
                value.reject("this is not the name of a setting: use letters, digits, _ and .");
              } else if (values.put(name, value) != null) {
                value.reject("the setting " + name + " is given twice");
              }
            });
    return values;
  }

  private static String value(String setting, Field field) {
    if (field.node() instanceof Node.Sequence) {
      field.reject("expected one value, found a list. To try several, use a variant's matrix");
    }
    String text = field.required().literal().orElse("");
    return switch (setting) {
      case Variant.DATA_CHECKSUMS -> field.flag().orElse(true) ? "on" : "off";
      case Variant.IO_METHOD -> text.toLowerCase(Locale.ROOT);
      default -> text;
    };
  }
}
