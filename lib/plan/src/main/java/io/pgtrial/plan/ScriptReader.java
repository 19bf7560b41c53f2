package io.pgtrial.plan;

import static io.pgtrial.document.Key.Trait.REQUIRED;
import static io.pgtrial.document.ValueType.TEXT;
import static io.pgtrial.document.ValueType.TEXTS;
import static io.pgtrial.document.ValueType.integer;

import io.pgtrial.document.Field;
import io.pgtrial.document.Given;
import io.pgtrial.document.Key;
import io.pgtrial.document.Keys;
import io.pgtrial.document.Node;
import io.pgtrial.document.ValueType;
import io.pgtrial.sql.Command;
import io.pgtrial.sql.ScriptChecker;
import io.pgtrial.sql.ScriptError;
import io.pgtrial.sql.ScriptParser;
import io.pgtrial.sql.SqlScanner;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Reads the user's own scripts, or the query of a {@code sql} workload, and checks their syntax.
 */
final class ScriptReader {
  private static final int MAX_CHARACTERS = 1 << 20;
  private static final Pattern CLIENT_COPY =
      Pattern.compile("(?is)\\s*copy\\b.*\\b(from\\s+stdin|to\\s+stdout)\\b.*");
  private static final Pattern VARIABLE = Pattern.compile(ScriptParser.NAME);

  private static final Keys KEYS =
      new Keys().with(InlineText.FILE, Key.of("text", TEXT, "A pgbench script."));
  private static final Key<String> NAME = KEYS.add("name", ValueType.NAME, "Default: the file's.");
  private static final Key<Integer> WEIGHT =
      KEYS.add(Key.of("weight", integer(0, 1_000_000), "Its share of the mix.").orElse(1));

  static final Key<Script> QUERY =
      Key.of("query", InlineText.TYPE.readBy(ScriptReader::query), "The SQL to measure.", REQUIRED)
          .shapedBy(Script::text);
  static final Key<List<Script>> SCRIPTS =
      Key.of(
              "scripts",
              InlineText.listOf(KEYS)
                  .readBy(ScriptReader::scripts)
                  .atMost(128, "a workload has at most %s scripts"),
              "The transactions of the mix.",
              REQUIRED)
          .shapedBy(
              scripts ->
                  scripts.stream().map(script -> List.of(script.text(), script.weight())).toList());
  static final Key<Map<String, String>> VARIABLES =
      Key.of(
              "variables",
              TEXTS.readBy(ScriptReader::variables),
              "Starting values of script variables, as pgbench -D gives them.")
          .shapedBy(TreeMap::new);

  private ScriptReader() {}

  /**
   * Checks a workload's scripts against its protocol and variables. No sweep changes those, so once
   * is enough.
   */
  static void check(Given workload) {
    List<Script> scripts = workload.find(SCRIPTS).orElse(List.of());
    List<Field> items = scripts.isEmpty() ? List.of() : workload.field(SCRIPTS).items();
    Map<Field, List<Command>> parsed = new LinkedHashMap<>();
    for (int index = 0; index < items.size(); index++) {
      Field item = items.get(index);
      Script script = scripts.get(index);
      if (item.get("text").isPresent()) {
        inScript(item, () -> parsed.put(item, script.commands()));
      }
    }
    if (parsed.size() == scripts.size()) {
      ScriptChecker checker =
          new ScriptChecker(
              workload.get(Scripts.PROTOCOL),
              workload.find(VARIABLES).orElse(Map.of()).keySet(),
              parsed.values());
      parsed.forEach((item, commands) -> inScript(item, () -> checker.check(commands)));
    }
  }

  private static Optional<Script> query(Field query) {
    String text = InlineText.of(query);
    try {
      List<Command.Sql> statements = SqlScanner.split(text);
      if (statements.stream().anyMatch(sql -> CLIENT_COPY.matcher(sql.text()).matches())) {
        query.reject("COPY with STDIN or STDOUT is not supported; use INSERT or SELECT");
      }
      if (statements.isEmpty() && !query.get("file").isPresent()) {
        query.expected("a statement");
      }
    } catch (ScriptError e) {
      query.reject("the SQL, " + e.getMessage());
    }
    return Optional.of(new Script("query", text, 1, true));
  }

  private static Optional<List<Script>> scripts(Field list) {
    if (list.items().stream().mapToInt(item -> item.get("text").text().orElse("").length()).sum()
        > MAX_CHARACTERS) {
      list.reject(
          "a workload's scripts have at most " + (MAX_CHARACTERS >> 20) + " MiB among them");
      return Optional.empty();
    }
    List<Script> scripts = new ArrayList<>();
    for (Field item : list.items()) {
      if (item.node() instanceof Node.Scalar) {
        item.expected("{file: PATH} or {text: SCRIPT}");
      }
      String name = "script " + (scripts.size() + 1);
      Given given = KEYS.read(item).orElse(null);
      scripts.add(
          given == null
              ? new Script(name, "", 1, false)
              : new Script(
                  given.find(NAME).orElse(name),
                  InlineText.ofItem(given),
                  given.get(WEIGHT),
                  false));
    }
    if (!scripts.isEmpty() && scripts.stream().allMatch(script -> script.weight() == 0)) {
      list.reject("at least one script needs a weight above 0");
    }
    return Optional.of(scripts);
  }

  private static Optional<Map<String, String>> variables(Field field) {
    Map<String, String> variables = field.namedEntries(Field::literal);
    variables.keySet().stream()
        .filter(VARIABLE.asMatchPredicate().negate())
        .forEach(name -> field.get(name).reject("a variable's name is letters, digits and _"));
    return Optional.of(variables);
  }

  private static void inScript(Field item, Runnable check) {
    try {
      check.run();
    } catch (ScriptError e) {
      item.reject(item.get("name").name().orElse("the script") + ", " + e.getMessage());
    }
  }
}
