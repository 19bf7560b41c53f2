package io.pgtrial.traffic;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What one logged connection has set, which its later statements depend on. */
final class Session {
  /**
   * Matches settings that do not change what a statement does, or that the driver chooses itself.
   */
  private static final Pattern IGNORED =
      Pattern.compile(
          "application_name|extra_float_digits|client_\\w+|names|datestyle|standard_conforming_strings|\\w+_timeout|log_\\w+|transaction|characteristics|constraints|authorization|synchronous_commit|default_transaction_\\w+");

  private static final int MAX_SETTINGS = 20;
  private static final int MAX_SETTING_CHARACTERS = 300;

  private final Map<String, String> lasting = new TreeMap<>();
  private final Map<String, String> ofTransaction = new TreeMap<>();

  /** Receives the duration that a later log line gives for the last statement. */
  @Nullable DoubleConsumer awaitsDuration;

  /** Whether the session began as those of pg_dump do. */
  boolean mayBeADump;

  /** Takes in a statement, and returns whether it only concerned the session's settings. */
  boolean apply(List<String> tokens, Statement statement) {
    switch (tokens.getFirst()) {
      case "set" -> set(tokens, statement.text());
      case "reset" ->
          lasting
              .keySet()
              .removeIf(
                  name ->
                      tokens.contains("all")
                          || name.equals(String.join("", tokens.subList(1, tokens.size()))));
      case "discard" -> lasting.keySet().removeIf(_ -> tokens.contains("all"));
      case "commit", "end", "abort", "rollback" -> {
        if (!tokens.contains("to")) {
          ofTransaction.clear();
        }
        return false;
      }
      case "select" -> {
        mayBeADump |= tokens.contains("set_config") && DumpStatements.opensASession(statement);
        return tokens.size() < 15 && tokens.contains("set_config") && setConfig(statement);
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  /** The SET statements that put a new transaction in this session's state. */
  String prelude() {
    Map<String, String> all = new TreeMap<>(lasting);
    all.putAll(ofTransaction);
    return all.values().stream().map(set -> set + "; ").collect(joining());
  }

  private void set(List<String> tokens, String text) {
    List<String> rest =
        tokens.stream()
            .skip(1)
            .dropWhile(word -> word.equals("local") || word.equals("session"))
            .toList();
    int dots =
        (int)
            IntStream.iterate(
                    1,
                    index -> index < rest.size() - 1 && rest.get(index).equals("."),
                    index -> index + 2)
                .count();
    if (!rest.isEmpty()) {
      put(String.join("", rest.subList(0, 1 + 2 * dots)), text, tokens.get(1).equals("local"));
    }
  }

  private boolean setConfig(Statement statement) {
    List<String> texts =
        statement.parts().stream()
            .filter(part -> part.kind() == Statement.Kind.TEXT)
            .map(Statement.Part::text)
            .toList();
    if (texts.size() < 2 || !texts.getFirst().matches("'\\w+\\.[\\w.]+'")) {
      return texts.size() >= 2;
    }
    String name = texts.getFirst().replace("'", "");
    put(
        name,
        "SET " + name + " = " + texts.get(1),
        statement.tokens().contains("true") || texts.getLast().matches("'t(rue)?'"));
    return true;
  }

  private void put(String name, String set, boolean isLocal) {
    Map<String, String> settings = isLocal ? ofTransaction : lasting;
    if (!IGNORED.matcher(name).matches()
        && set.length() <= MAX_SETTING_CHARACTERS
        && (settings.size() < MAX_SETTINGS || settings.containsKey(name))) {
      settings.put(name, set);
    }
  }
}
