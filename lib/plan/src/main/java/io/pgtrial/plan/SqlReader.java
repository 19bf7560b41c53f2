package io.pgtrial.plan;

import io.pgtrial.document.Field;
import io.pgtrial.document.Node;
import io.pgtrial.sql.Command;
import io.pgtrial.sql.Protocol;
import io.pgtrial.sql.ScriptChecker;
import io.pgtrial.sql.ScriptError;
import io.pgtrial.sql.SqlScanner;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads the values of a plan that hold SQL or scripts, and checks their syntax. */
final class SqlReader {
  static final List<String> SCRIPT_KEYS = List.of("name", "text", "file", "weight");

  private static final int MAX_WEIGHT = 1_000_000;
  private static final int MAX_SCRIPTS = 128;
  private static final int MAX_SCRIPT_CHARACTERS = 1 << 20;

  private static final Pattern CLIENT_COPY =
      Pattern.compile("(?is)\\s*copy\\b.*\\b(from\\s+stdin|to\\s+stdout)\\b.*");

  private SqlReader() {}

  static Script query(Field query) {
    if (split(query).isEmpty() && !query.get("file").isPresent()) {
      query.expected("a statement");
    }
    return new Script("query", InlineText.of(query), 1, true);
  }

  static List<Script> scripts(Field list, Protocol protocol, Set<String> variables) {
    List<Field> items = list.required().items();
    if (items.size() > MAX_SCRIPTS) {
      list.reject("a workload has at most " + MAX_SCRIPTS + " scripts");
      return List.of();
    }
    if (items.stream().mapToInt(item -> item.get("text").text().orElse("").length()).sum()
        > MAX_SCRIPT_CHARACTERS) {
      list.reject(
          "a workload's scripts have at most " + (MAX_SCRIPT_CHARACTERS >> 20) + " MiB among them");
      return List.of();
    }
    List<Script> scripts = new ArrayList<>();
    Map<Field, List<Command>> parsed = new LinkedHashMap<>();
    for (Field item : items) {
      if (item.node() instanceof Node.Scalar) {
        item.expected("{file: PATH} or {text: SCRIPT}");
      }
      if (!item.expectKeys(SCRIPT_KEYS)) {
        continue;
      }
      Script script =
          new Script(
              item.get("name").name().orElse("script " + (scripts.size() + 1)),
              InlineText.of(item.get("file").isPresent() ? item : item.get("text")),
              item.get("weight").integer(0, MAX_WEIGHT).map(Long::intValue).orElse(1),
              false);
      scripts.add(script);
      if (item.get("text").isPresent()) {
        inScript(item, () -> parsed.put(item, script.commands()));
      }
    }
    if (!scripts.isEmpty() && scripts.stream().allMatch(script -> script.weight() == 0)) {
      list.reject("at least one script needs a weight above 0");
    }
    if (parsed.size() == scripts.size()) {
      ScriptChecker checker = new ScriptChecker(protocol, variables, parsed.values());
      parsed.forEach((item, commands) -> inScript(item, () -> checker.check(commands)));
    }
    return scripts;
  }

  private static void inScript(Field item, Runnable check) {
    try {
      check.run();
    } catch (ScriptError e) {
      item.reject(item.get("name").name().orElse("the script") + ", " + e.getMessage());
    }
  }

  private static List<String> split(Field sql) {
    try {
      List<String> statements =
          SqlScanner.split(InlineText.of(sql)).stream().map(Command.Sql::text).toList();
      if (statements.stream().anyMatch(CLIENT_COPY.asMatchPredicate())) {
        sql.reject("COPY with STDIN or STDOUT is not supported; use INSERT or SELECT");
      }
      return statements;
    } catch (ScriptError e) {
      sql.reject("the SQL, " + e.getMessage());
      return List.of();
    }
  }
}
