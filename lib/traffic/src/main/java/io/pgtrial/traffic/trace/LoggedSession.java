package io.pgtrial.traffic.trace;

import static java.util.stream.Collectors.joining;

import io.pgtrial.sql.Lexer;
import io.pgtrial.sql.ScriptError;
import io.pgtrial.sql.Token;
import io.pgtrial.traffic.DumpStatements;
import io.pgtrial.traffic.Statement;
import io.pgtrial.traffic.log.LogEvent.Call;
import io.pgtrial.traffic.log.LogEvent.Origin;
import io.pgtrial.traffic.trace.Step.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows one logged connection, and says what each of its calls is. */
final class LoggedSession {
  private static final Set<String> CONTROL =
      Set.of("begin", "start", "rollback", "abort", "savepoint", "release", "close");
  private static final Set<String> SETTINGS =
      Set.of("set", "reset", "discard", "prepare", "deallocate", "listen", "unlisten");

  /** The log is in UTF-8 whatever the client used, and so is the replay. */
  private static final Pattern NOT_THE_APPLICATIONS =
      Pattern.compile(
          "select pg_reload_conf \\( \\)|alter (system|database \\S+|role \\S+) (re)?set log_.*"
              + "|set (session )?(client_encoding|names) .*");

  /** Only a superuser can change the session's user, and its role has the same privileges. */
  private static final Pattern AUTHORIZATION =
      Pattern.compile("(?i)\\b((?:RE)?SET(?:\\s+LOCAL)?)\\s+(?:SESSION\\s+)+AUTHORIZATION\\b");

  private static final int MAX_NAMED_QUERIES = 1000;

  /** A cursor's query, or a statement that SQL has prepared. */
  private record Named(String shape, String text) {}

  final int number;
  final Origin origin;

  /** The steps of the open transaction. */
  final List<StepFile.Address> pending = new ArrayList<>();

  private final Map<String, Named> named = new HashMap<>();
  private boolean inTransaction;
  private boolean isADump;

  LoggedSession(int number, Origin origin) {
    this.number = number;
    this.origin = origin;
  }

  boolean inTransaction() {
    return inTransaction;
  }

  boolean isADump() {
    return isADump;
  }

  /** Takes in a call, which has this place in the log. */
  Step read(Call call, int logged, Shapes shapes) {
    List<Statement> statements;
    try {
      statements = Statement.allIn(call.sql());
    } catch (ScriptError _) {
      return unreadable(call, logged, "statements that are cut short");
    }
    List<String> work = new ArrayList<>();
    Kind kind = Kind.CONTROL;
    String verb = "";
    String subject = null;
    for (Statement statement : statements) {
      List<String> tokens = statement.tokens();
      verb = tokens.getFirst();
      followTransaction(tokens, call.failure() != null);
      isADump |= tokens.contains("set_config") && DumpStatements.opensASession(statement);
      String shape = Statement.shape(tokens);
      Kind own = kindOf(tokens, shape);
      if (own == Kind.WORK && verb.equals("copy") && isWithTheClient(tokens)) {
        return unreadable(call, logged, "COPY to or from the client");
      }
      remember(
          tokens,
          () -> statements.size() == 1 ? Step.withValues(call, Token::literal) : statement.text());
      if (own == Kind.WORK) {
        Named query = named.get(nameIn(tokens));
        work.add(query == null ? shape : verb + " " + query.shape());
        subject = query == null || statements.size() > 1 ? null : query.text();
      }
      kind = statements.size() == 1 || own.compareTo(kind) < 0 ? own : kind;
    }
    return new Step(
        kind == Kind.SETTING
            ? withText(call, AUTHORIZATION.matcher(call.sql()).replaceAll("$1 ROLE"))
            : call,
        number,
        logged,
        kind,
        statements.size() == 1 ? verb : "",
        work.size(),
        work.isEmpty() ? Shapes.OTHERS : shapes.numberOf(String.join(" ; ", work)),
        subject,
        inTransaction);
  }

  Step unreadable(Call call, int logged, String reason) {
    return new Step(
        new Call(call.origin(), reason, null, List.of(), call.millis(), call.failure()),
        number,
        logged,
        Kind.UNREADABLE,
        "",
        1,
        Shapes.OTHERS,
        null,
        inTransaction);
  }

  /** Returns the step that ends a transaction that the log leaves open. */
  Step rollback(int logged) {
    inTransaction = false;
    return new Step(
        new Call(origin, "ROLLBACK", null, List.of(), 0, null),
        number,
        logged,
        Kind.CONTROL,
        "rollback",
        0,
        Shapes.OTHERS,
        null,
        inTransaction);
  }

  private Kind kindOf(List<String> tokens, String shape) {
    String verb = tokens.getFirst();
    if ((isADump && DumpStatements.include(shape))
        || NOT_THE_APPLICATIONS.matcher(shape).matches()) {
      return Kind.NOT_THE_APPLICATIONS;
    } else if (verb.equals("commit") || verb.equals("end")) {
      return Kind.COMMIT;
    } else if (CONTROL.contains(verb) || shape.startsWith("prepare transaction ?")) {
      return Kind.CONTROL;
    }
    return SETTINGS.contains(verb)
            || (verb.equals("select") && tokens.contains("set_config") && !tokens.contains("from"))
        ? Kind.SETTING
        : Kind.WORK;
  }

  private void followTransaction(List<String> tokens, boolean failed) {
    switch (tokens.getFirst()) {
      case "begin", "start" -> inTransaction |= !failed;
      case "commit", "end", "rollback", "abort" ->
          inTransaction &=
              tokens.contains("to") || (tokens.contains("chain") && !tokens.contains("no"));
      case "prepare" -> inTransaction &= !tokens.equals(List.of("prepare", "transaction", "?"));
      default -> {}
    }
  }

  /** Keeps the query of a cursor or of a prepared statement, whose own name says nothing. */
  private void remember(List<String> tokens, Supplier<String> text) {
    String verb = tokens.getFirst();
    if ((verb.equals("declare") || verb.equals("prepare")) && tokens.size() > 3) {
      String before = verb.equals("declare") ? "for" : "as";
      if (named.size() == MAX_NAMED_QUERIES) {
        named.clear();
      }
      named.put(
          tokens.get(1).replace("\"", ""),
          new Named(
              Statement.shape(tokens.subList(tokens.indexOf(before) + 1, tokens.size())),
              Lexer.all(text.get()).stream()
                  .dropWhile(token -> !token.folded().equals(before))
                  .skip(1)
                  .map(Token::text)
                  .collect(joining())));
    } else if (verb.equals("close") || verb.equals("deallocate")) {
      named.remove(tokens.getLast().replace("\"", ""));
    }
  }

  private static @Nullable String nameIn(List<String> tokens) {
    return switch (tokens.size() < 2 ? "" : tokens.getFirst()) {
      case "declare", "execute" -> tokens.get(1).replace("\"", "");
      case "fetch", "move" -> tokens.getLast().replace("\"", "");
      default -> null;
    };
  }

  private static boolean isWithTheClient(List<String> tokens) {
    return tokens.contains("stdin") || tokens.contains("stdout");
  }

  private static Call withText(Call call, String sql) {
    return new Call(
        call.origin(), sql, call.prepared(), call.values(), call.millis(), call.failure());
  }
}
