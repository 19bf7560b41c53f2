package io.pgtrial.cli;

import io.pgtrial.api.internal.Lists;
import io.pgtrial.document.InvalidDocument;
import io.pgtrial.plan.submission.Submissions;
import io.pgtrial.report.Figures;
import io.pgtrial.report.Terminal;
import io.pgtrial.traffic.Capture;
import io.pgtrial.traffic.CapturedPlan;
import io.pgtrial.traffic.log.LogReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that control how logs become a plan, shared by the commands that read logs. */
final class CaptureOptions {
  private static final int MOST_QUERIES = 500;
  private static final int CAPTURED_QUERIES = 200;

  @Option(
      names = "--from",
      paramLabel = "VERSION",
      description = "The baseline. Default: ${DEFAULT-VALUE}.")
  private String from = "17";

  @Option(
      names = "--to",
      paramLabel = "VERSION",
      description = "The version to test. Default: ${DEFAULT-VALUE}.")
  private String to = "18";

  @Option(
      names = "--database",
      paramLabel = "NAME",
      description = "Leave out what the log gives to other databases.")
  private @Nullable String database;

  @Option(
      names = "--role",
      paramLabel = "NAME",
      description =
          "The application's role, so that its grants and policies apply. A replay's default is each session's logged user.")
  private @Nullable String role;

  @Option(
      names = "--locale",
      paramLabel = "[PROVIDER:]NAME",
      description =
          "The database's locale, such as en_US.UTF-8 or icu:en-US. A plain dump needs it, unless it was made with --create.")
  private @Nullable String locale;

  @Option(
      names = "--top",
      paramLabel = "N",
      description =
          "Give a verdict each to the N shapes with the most time or calls, up to 500. Default: 200 for capture, which drops the rest, and 500 for a replay, where they share one.")
  private @Nullable Integer top;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description =
          "Run exactly N rounds. Default: 12 for a replay, and up to 36 while a gate is in doubt; 3 to 6 if its log has over 100 MB; 4 to 40 for a captured plan.")
  private @Nullable Integer rounds;

  @Option(
      names = "--accept",
      paramLabel = "NAME",
      description =
          "Admit a statement that is known to break or to answer differently. Repeat it for several.")
  private List<String> accepted = new ArrayList<>();

  @Option(
      names = "--min-coverage",
      paramLabel = "SHARE",
      description = "The share of the log's calls that must be compared for a pass. Default: 90%%.")
  private @Nullable String minCoverage;

  /** Reads the logs, and says on standard error what was kept of them. */
  Capture.Result read(List<Path> logs) {
    int most = top(CAPTURED_QUERIES);
    Capture capture = new Capture(Optional.ofNullable(database));
    for (Path log : logs) {
      try (InputStream content = UserFiles.open(log)) {
        if (!capture.read(nameOf(log, logs), content)) {
          System.err.println(
              log
                  + " ends in the middle of an entry, or has one that is damaged. What could be read is used.");
        }
      } catch (IOException e) {
        throw Failure.usage(UserFiles.whyUnreadable(log, e));
      }
    }
    Capture.Result result = capture.result(most);
    result.warnings().forEach(warning -> System.err.println(Terminal.printable(warning)));
    if (result.queries().isEmpty()) {
      throw Failure.usage(
          "the log has no query to keep%s. %s"
              .formatted(
                  result.leftOut().isEmpty()
                      ? ""
                      : ", only " + String.join("; ", result.leftOut().keySet()),
                  LogReader.ADVICE));
    }
    System.err.print(Terminal.printable(account(result)));
    for (String name : accepted) {
      if (result.queries().stream().noneMatch(query -> query.name().equals(name))) {
        System.err.println(
            Terminal.printable(
                "--accept " + name + " names no statement that was kept from this log."));
      }
    }
    return result;
  }

  /** Returns the plan for what was read, once it is known to be valid. */
  String plan(Capture.Result result, String name, String dataset) {
    String plan = plan(name, dataset, Optional.empty()).text(result);
    try {
      Submissions.parse(plan);
    } catch (InvalidDocument e) {
      throw invalid(e);
    }
    return plan;
  }

  /** Returns a plan that replays the dataset's log, and so holds no statement and no value. */
  String replayPlan(String name, String dataset, Optional<Path> conf, long logBytes) {
    return plan(name, dataset, conf).replay(top(MOST_QUERIES), logBytes);
  }

  @Nullable String database() {
    return database;
  }

  private CapturedPlan plan(String name, String dataset, Optional<Path> conf) {
    return new CapturedPlan(
        name,
        dataset,
        from,
        to,
        Optional.ofNullable(rounds),
        new CapturedPlan.Terms(accepted, Optional.ofNullable(minCoverage)),
        Optional.ofNullable(role),
        Optional.ofNullable(locale),
        conf.map(path -> path.toAbsolutePath().toString()));
  }

  private int top(int byDefault) {
    if (top != null && (top < 1 || top > MOST_QUERIES)) {
      throw Failure.usage("--top must be from 1 to " + MOST_QUERIES + ", found " + top);
    }
    return top == null ? byDefault : top;
  }

  static Failure invalid(InvalidDocument errors) {
    return Failure.usage("the plan that these options give is not valid:\n" + errors.getMessage());
  }

  /** Names a log by its file alone, unless another log has a file of the same name. */
  private static String nameOf(Path log, List<Path> logs) {
    String file = String.valueOf(log.getFileName());
    return logs.stream().filter(other -> other.endsWith(file)).count() > 1 ? log.toString() : file;
  }

  private static String account(Capture.Result result) {
    double calls =
        (double)
            (result.kept().calls()
                + result.leftOut().values().stream().mapToLong(Capture.Share::calls).sum());
    double millis =
        result.kept().millis()
            + result.leftOut().values().stream().mapToDouble(Capture.Share::millis).sum();
    Function<Capture.Share, String> inWords =
        share ->
            "%s, %s of all%s"
                .formatted(
                    Figures.count(share.calls(), "call"),
                    Figures.share((double) share.calls() / calls),
                    millis == 0
                        ? ""
                        : ", and "
                            + Figures.share(share.millis() / millis)
                            + " of the logged time");
    StringBuilder text =
        new StringBuilder(
            "Kept %s: %s.\n"
                .formatted(
                    Figures.count(result.queries().size(), "statement shape"),
                    inWords.apply(result.kept())));
    result
        .leftOut()
        .forEach(
            (reason, share) ->
                text.append("Left out %s: %s.\n".formatted(reason, inWords.apply(share))));
    if (result.databases().size() > 1) {
      text.append(
          "The log has statements of the databases %s. Choose one with --database.\n"
              .formatted(Lists.inWords(result.databases())));
    }
    return text.toString();
  }
}
