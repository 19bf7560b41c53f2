package io.pgtrial.service.imports;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.client.InputError;
import io.pgtrial.document.InvalidDocument;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the runs in the text output of pgbench 9.6 to 18. Whatever else a terminal or a log put
 * between or before its lines is ignored.
 */
final class PgbenchOutput {
  private static final int LONGEST_LINE = 2000;
  private static final int MAX_RUNS = 10_000;
  private static final Pattern ESCAPE = Pattern.compile("\\e\\[[\\d;?]*[A-Za-z]");
  private static final Pattern BANNER =
      Pattern.compile(
          "pgbench \\((\\d{1,2}(?:\\.\\d+){0,2}[a-z\\d]*)(?:.*, server (\\d{1,2}(?:\\.\\d+){0,2}[a-z\\d]*))?");
  private static final Pattern COMMAND =
      Pattern.compile("pgbench(?:\\.exe)?['\"]? (?:[^ (]+ )?(?=[-\\\\`^])");

  /** The continuation marks of a Unix shell, PowerShell and cmd. */
  private static final Pattern CONTINUED = Pattern.compile("[\\\\`^] ?$");

  /** Short options may be run together, as in {@code -nR 100}. */
  private static final Pattern RATE_OPTION =
      Pattern.compile(
          "(?:^| )(?:-[nNSCrlqv]*R ?|--rate[= ])['\"]?(\\d{1,9}(?:\\.\\d{1,9})?(?:[eE]\\d)?)['\"]?(?=[ ;|)\\\\]|$)");

  private static final Pattern WEIGHT = Pattern.compile("- weight(?::| =) (\\d{1,9})");
  private static final Pattern START = Pattern.compile("transaction type: (.*)");
  private static final Pattern SCRIPT = Pattern.compile("SQL script \\d+: (.*)");
  private static final Pattern CLIENT_ABORTED =
      Pattern.compile("(?i)client \\d+ (script \\d+ )?aborted");
  private static final Pattern RUN_ABORTED = Pattern.compile("Run was aborted");

  final List<PgbenchRun> runs = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();

  private @Nullable PgbenchSummary summary;

  /** Whether the last line was part of a command line that goes on. */
  private boolean inCommand;

  /** The lines that came before the current summary, or before the next one. */
  private PgbenchSummary.Preamble preamble = new PgbenchSummary.Preamble();

  PgbenchOutput(String text) {
    int number = 0;
    for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
      String line = lines.next();
      number++;
      if (line.length() <= LONGEST_LINE) {
        read(ESCAPE.matcher(line).replaceAll("").replaceAll("\\h+", " "), number);
      }
    }
    finishSummary();
  }

  private void read(String line, int number) {
    Matcher start = START.matcher(line);
    Matcher banner = BANNER.matcher(line);
    Matcher command = COMMAND.matcher(line);
    Matcher weight = WEIGHT.matcher(line);
    boolean continues = inCommand;
    inCommand = false;
    Matcher script = SCRIPT.matcher(line);
    if (start.find()) {
      finishSummary();
      if (runs.size() + warnings.size() == MAX_RUNS) {
        String why = "it has more than " + MAX_RUNS + " runs; split it";
        throw new InvalidDocument(List.of(new InputError("", number, null, why)));
      }
      summary = new PgbenchSummary(number, start.group(1).strip(), preamble);
      preamble = new PgbenchSummary.Preamble();
    } else if (banner.find()) {
      preamble.aborted = false;
      preamble.serverVersion = requireNonNullElse(banner.group(2), banner.group(1));
    } else if (continues) {
      readOptions(line);
    } else if (command.find()) {
      preamble = new PgbenchSummary.Preamble();
      readOptions(line.substring(command.end()));
    } else if (CLIENT_ABORTED.matcher(line).find()) {
      preamble.aborted = true;
    } else if (summary != null && RUN_ABORTED.matcher(line).find()) {
      summary.markAborted();
    } else if (summary != null && script.find()) {
      summary.addScript(script.group(1).strip());
    } else if (summary != null && weight.find()) {
      summary.weighLastScript(Integer.parseInt(weight.group(1)));
    } else if (summary != null) {
      summary.read(line);
    }
  }

  private void readOptions(String options) {
    RATE_OPTION
        .matcher(options)
        .results()
        .forEach(rate -> preamble.rate = Double.valueOf(rate.group(1)));
    inCommand = CONTINUED.matcher(options).find();
  }

  private void finishSummary() {
    if (summary != null) {
      Optional<String> damage = summary.damage();
      if (damage.isPresent()) {
        warnings.add("line %s: a run is left out, since %s".formatted(summary.line, damage.get()));
      } else {
        runs.add(summary.toRun());
      }
    }
  }
}
