package io.pgtrial.sql;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.document.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses a pgbench script: SQL statements and backslash commands. */
public final class ScriptParser {
  /** The name of a variable. */
  public static final String NAME = "[A-Za-z_\\P{ASCII}][A-Za-z0-9_\\P{ASCII}]*+";

  /**
   * Matches a variable, or colons that start none, such as a cast's. As in pgbench, variables are
   * replaced inside quotes too.
   */
  private static final Pattern COLONS = Pattern.compile(":(" + NAME + ")|:+");

  private static final Pattern SPACE = Pattern.compile("[ \\t\\r\\f\\x0B]++|\\\\\\r?\\n");
  private static final Pattern WORD = Pattern.compile("\\S+?(?=\\\\\\r?\\n|\\s|$)");
  private static final Pattern SLEEP =
      Pattern.compile("(?::(" + NAME + ")(?= |$)|(\\d{1,9})) ?((?i:us|ms|s))?");
  private static final List<String> COMMANDS =
      List.of(
          "set",
          "sleep",
          "if",
          "elif",
          "else",
          "endif",
          "gset",
          "aset",
          "startpipeline",
          "syncpipeline",
          "endpipeline");
  private static final String END_OF_SCRIPT = "";
  private static final int MAX_DEPTH = 200;
  private static final int MAX_COMMANDS = 10_000;

  /** Commands, and the name of the command that ended them. */
  private record Block(List<Command> commands, String closer) {}

  private final Cursor cursor;
  private int commandsRead;

  private ScriptParser(String text) {
    this.cursor = new Cursor(text);
  }

  /** The script's commands. Throws {@link ScriptError} at the first fault. */
  public static List<Command> parse(String text) {
    ScriptParser parser = new ScriptParser(text);
    Block script = parser.block(0);
    if (!script.closer().equals(END_OF_SCRIPT)) {
      throw parser.cursor.error("\\" + script.closer() + " has no \\if");
    }
    if (script.commands().isEmpty()) {
      throw new ScriptError(1, "the script has no commands");
    }
    return script.commands();
  }

  /** Skips space and continuation lines; true at the newline that ends a backslash command. */
  static boolean atEndOfCommand(Cursor cursor) {
    while (cursor.accept(SPACE).isPresent()) {
      // Each iteration skips one run of space or one line break.
    }
    return cursor.atEnd() || cursor.peek() == '\n';
  }

  private Block block(int depth) {
    List<Command> commands = new ArrayList<>();
    for (SqlScanner.skipSpace(cursor); !cursor.atEnd(); SqlScanner.skipSpace(cursor)) {
      if (++commandsRead > MAX_COMMANDS) {
        throw cursor.error("the script has more than " + MAX_COMMANDS + " commands");
      }
      int line = cursor.line();
      if (cursor.at("\\;") || cursor.at("\\:") || !cursor.accept("\\")) {
        commands.add(sql(line, SqlScanner.statement(cursor)));
        continue;
      }
      String name = word().orElse("").toLowerCase(Locale.ROOT);
      switch (name) {
        case "set" ->
            commands.add(new Command.Assign(line, variableName(), ExpressionParser.parse(cursor)));
        case "sleep" -> commands.add(sleep(line));
        case "if" -> commands.add(conditional(line, depth + 1));
        case "elif", "else", "endif" -> {
          return new Block(List.copyOf(commands), name);
        }
        case "gset", "aset" -> capture(name, commands);
        case "startpipeline" -> commands.add(pipeline(line, Command.PipelineStep.START));
        case "syncpipeline" -> commands.add(pipeline(line, Command.PipelineStep.SYNC));
        case "endpipeline" -> commands.add(pipeline(line, Command.PipelineStep.END));
        case "shell", "setshell" ->
            throw cursor.error(
                "\\" + name + " is refused: a plan may not run programs on the host");
        case "setrandom" ->
            throw cursor.error("\\setrandom no longer exists; write \\set name random(min, max)");
        default ->
            throw cursor.error(
                "unknown command \\" + name + ". " + Spelling.suggest(name, COMMANDS));
      }
    }
    return new Block(List.copyOf(commands), END_OF_SCRIPT);
  }

  private static Command.Sql sql(int line, String text) {
    List<String> texts = new ArrayList<>();
    List<String> variables = new ArrayList<>();
    int from = 0;
    for (Matcher colons = COLONS.matcher(text); colons.find(); ) {
      if (colons.group(1) != null) {
        texts.add(text.substring(from, colons.start()));
        variables.add(colons.group(1));
        from = colons.end();
      }
    }
    texts.add(text.substring(from));
    return new Command.Sql(line, List.copyOf(texts), List.copyOf(variables), null);
  }

  private Command conditional(int line, int depth) {
    if (depth > MAX_DEPTH) {
      throw cursor.error("there are more than " + MAX_DEPTH + " levels of \\if and \\elif");
    }
    Expression condition = ExpressionParser.parse(cursor);
    Block then = block(depth);
    if (then.closer().equals("elif")) {
      return new Command.Conditional(
          line, condition, then.commands(), List.of(conditional(cursor.line(), depth + 1)));
    }
    Block otherwise = new Block(List.of(), then.closer());
    if (then.closer().equals("else")) {
      endCommand();
      otherwise = block(depth);
    }
    if (otherwise.closer().equals(END_OF_SCRIPT)) {
      throw new ScriptError(line, "this condition has no \\endif");
    }
    if (!otherwise.closer().equals("endif")) {
      throw cursor.error("\\" + otherwise.closer() + " cannot follow \\else");
    }
    endCommand();
    return new Command.Conditional(line, condition, then.commands(), otherwise.commands());
  }

  private Command sleep(int line) {
    List<String> words = new ArrayList<>();
    for (Optional<String> word = word(); word.isPresent(); word = word()) {
      words.add(word.get());
    }
    Matcher sleep = SLEEP.matcher(String.join(" ", words));
    if (!sleep.matches()) {
      throw cursor.error("\\sleep takes a whole number or a :variable, then us, ms or s");
    }
    Expression amount =
        sleep.group(1) != null
            ? new Expression.Variable(sleep.group(1))
            : new Expression.IntegerConstant(Long.parseLong(sleep.group(2)));
    TimeUnit unit =
        switch (requireNonNullElse(sleep.group(3), "s").toLowerCase(Locale.ROOT)) {
          case "us" -> TimeUnit.MICROSECONDS;
          case "ms" -> TimeUnit.MILLISECONDS;
          default -> TimeUnit.SECONDS;
        };
    return new Command.Sleep(line, amount, unit);
  }

  private void capture(String name, List<Command> commands) {
    if (commands.isEmpty()
        || !(commands.getLast() instanceof Command.Sql sql)
        || sql.capture() != null) {
      throw cursor.error("\\" + name + " must follow an SQL statement");
    }
    Command.Capture capture = new Command.Capture(word().orElse(""), name.equals("aset"));
    endCommand();
    commands.set(
        commands.size() - 1, new Command.Sql(sql.line(), sql.texts(), sql.variables(), capture));
  }

  private Command pipeline(int line, Command.PipelineStep step) {
    endCommand();
    return new Command.Pipeline(line, step);
  }

  private String variableName() {
    String name = word().orElseThrow(() -> cursor.error("\\set needs a name and an expression"));
    if (!name.matches(NAME)) {
      throw cursor.error("\"" + name + "\" is not a variable name: use letters, digits and _");
    }
    return name;
  }

  private void endCommand() {
    Optional<String> extra = word();
    if (extra.isPresent()) {
      throw cursor.error("unexpected argument " + extra.get());
    }
  }

  private Optional<String> word() {
    return atEndOfCommand(cursor) ? Optional.empty() : cursor.accept(WORD);
  }
}
