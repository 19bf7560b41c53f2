package io.pgtrial.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptParserTest {
  private static final List<String> FRAGMENTS =
      List.of(
          "\\set x ",
          "\\if ",
          "\\elif ",
          "\\else",
          "\\endif",
          "\\sleep ",
          "\\gset",
          "\\aset p",
          "\\startpipeline",
          "\\endpipeline",
          "\\",
          "\\;",
          "\\\n",
          "\n",
          "\n",
          "\r\n",
          " ",
          ";",
          "'",
          "E'",
          "\"",
          "$$",
          "$a$",
          "/*",
          "*/",
          "--",
          "(",
          ")",
          ",",
          ":x",
          "::",
          ":",
          "1",
          "1e999",
          "99999999999999999999",
          ".",
          "ms",
          "+",
          "-",
          "<",
          "~",
          "not ",
          "is ",
          "null",
          "case ",
          "when ",
          "then ",
          "end",
          "random",
          "SELECT ",
          "é");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT 1;~\\shell ls                     | line 2: \\shell is refused
          \\setshell a ls                          | line 1: \\setshell is refused
          \\setrandom a 1 2                        | write \\set name random(min, max)
          ~~\\slep 1                               | line 3: unknown command \\slep. Did you mean "sleep"?
          \\set a 1 + \\~ 2 * \\~ )                | line 3: expected a value, found )
          \\set a randon(1, 2)                     | Did you mean "random"?
          \\set a random(1)                        | random takes 2 arguments, found 1
          \\set a scale * 2                        | A variable is written :scale
          \\set a 1 < 2 < 3                        | cannot be chained
          \\set a 1;                               | unexpected character ;
          \\set a 9223372036854775808              | too large for an integer
          \\set 1a 1                               | not a variable name
          \\set a                                  | expected a value, found the end of the line
          \\sleep 1.5 s                            | whole number
          SELECT 1;~\\if true~SELECT 2;            | line 2: this condition has no \\endif
          \\if true~\\else~\\elif true~\\endif     | line 3: \\elif cannot follow \\else
          SELECT 1;~\\endif                        | line 2: \\endif has no \\if
          \\set a 1~\\gset                         | line 2: \\gset must follow an SQL statement
          -- nothing                               | no commands
          ~\\set a :scal                           | line 2: nothing sets the variable "scal". Did you mean "scale"?
          SELECT ':b';                             | nothing sets the variable "b"
          \\startpipeline~SELECT 1;                | line 2: the script ends without \\endpipeline
          \\startpipeline~\\startpipeline          | line 2: a pipeline is already open
          \\endpipeline                            | there is no \\startpipeline
          \\startpipeline~SELECT 1 a \\gset        | cannot be used in a pipeline
          """)
  void faultIsReportedWithItsLine(String lines, String message) {
    assertThatThrownBy(() -> check(lines.replace('~', '\n'), Protocol.PREPARED))
        .isInstanceOf(ScriptError.class)
        .hasMessageContaining(message);
  }

  @Test
  void pipelineMayDependOnABranchButNotOnTheSimpleProtocol() {
    String script =
        "\\if :scale\n\\startpipeline\n\\endif\nSELECT 1;\n\\if :scale\n\\endpipeline\n\\endif";

    assertThat(check(script, Protocol.EXTENDED)).hasSize(3);
    assertThatThrownBy(() -> check(script, Protocol.SIMPLE))
        .hasMessage("line 2: pipelines need protocol: extended or prepared");
  }

  @Test
  void windowsLineEndsChangeNothing() {
    String script =
        "\\set a 1 + \\\n 2\n\\if :a\n\\sleep 1 ms\nSELECT :a AS b;\n\\gset p\n\\else\n\\endif\n";

    assertThat(ScriptParser.parse(script.replace("\n", "\r\n")))
        .isEqualTo(ScriptParser.parse(script));
  }

  @Test
  void anyTextGivesCommandsOrAnErrorOnOneOfItsLines() {
    RandomGenerator random = new SplittableRandom(1);
    int accepted = 0;
    for (int repeat = 0; repeat < 20_000; repeat++) {
      String script =
          random
              .ints(1 + random.nextInt(12), 0, FRAGMENTS.size())
              .mapToObj(FRAGMENTS::get)
              .collect(joining());
      int lines = script.split("\n", -1).length;
      try {
        assertThat(check(script, Protocol.EXTENDED))
            .allSatisfy(command -> assertThat(command.line()).isBetween(1, lines));
        accepted++;
      } catch (ScriptError e) {
        assertThat(e.line()).as(script).isBetween(1, lines);
      }
    }
    assertThat(accepted).isBetween(1000, 19_000);
  }

  @Test
  void statementsSurviveWhateverTheirQuotesAndCommentsHold() {
    RandomGenerator random = new SplittableRandom(2);
    for (int repeat = 0; repeat < 2000; repeat++) {
      List<String> statements =
          Stream.generate(() -> "SELECT " + sheltered(random) + sheltered(random) + ";")
              .limit(3)
              .toList();

      assertThat(ScriptParser.parse(String.join(random.nextBoolean() ? "\n" : "", statements)))
          .extracting(command -> ((Command.Sql) command).text())
          .isEqualTo(statements);
    }
  }

  @Test
  void depthIsBoundedBeforeTheStackIs() {
    assertThatThrownBy(() -> ScriptParser.parse("\\set a " + "(".repeat(100_000)))
        .hasMessageContaining("nested more than 100 deep");
    assertThatThrownBy(() -> ScriptParser.parse("\\set a 1" + "+1".repeat(100_000)))
        .hasMessageContaining("more than 1000 parts");
    assertThatThrownBy(() -> ScriptParser.parse("\\if 1\n".repeat(100_000)))
        .hasMessageContaining("more than 200 levels");
  }

  private static String sheltered(RandomGenerator random) {
    String text = random.ints(6, 0, FRAGMENTS.size()).mapToObj(FRAGMENTS::get).collect(joining());
    return switch (random.nextInt(6)) {
      case 0 -> " '" + text.replace("'", "''") + "'";
      case 1 -> " E'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
      case 2 -> " \"" + text.replace("\"", "\"\"") + "\"";
      case 3 -> " $q$" + text + "$q$";
      case 4 -> " /* /* " + text.replace("*", "") + " */ */";
      default -> " --" + text.replaceAll("[\r\n]", "") + "\n";
    };
  }

  private static List<Command> check(String script, Protocol protocol) {
    List<Command> commands = ScriptParser.parse(script);
    new ScriptChecker(protocol, Set.of(), List.of(commands)).check(commands);
    return commands;
  }
}
