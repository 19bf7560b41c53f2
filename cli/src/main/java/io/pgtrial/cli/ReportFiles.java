package io.pgtrial.cli;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.run.ReportFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The files that a report is written to, besides standard output. */
final class ReportFiles {
  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Write the report as one HTML file, with its charts.")
  private @Nullable Path html;

  @Option(names = "--junit", paramLabel = "FILE", description = "Write the report as JUnit XML.")
  private @Nullable Path junit;

  @Option(
      names = "--markdown",
      paramLabel = "FILE",
      description = "Write it as Markdown, for a pull request.")
  private @Nullable Path markdown;

  @Option(names = "--csv", paramLabel = "FILE", description = "Write the verdict tables as CSV.")
  private @Nullable Path csv;

  @Option(
      names = "--trials-csv",
      paramLabel = "FILE",
      description = "Write every trial's metrics as CSV.")
  private @Nullable Path trialsCsv;

  boolean any() {
    return !wanted().isEmpty();
  }

  /** Creates the files' folders, so that a bad path fails before the run and not after it. */
  void prepare() {
    wanted().values().forEach(ReportFiles::prepare);
  }

  /**
   * Deletes the reports of an earlier run. If this run gave no report, CI would otherwise publish
   * the old one.
   */
  void removeEarlier() throws IOException {
    for (Path file : wanted().values()) {
      if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
          && Files.isWritable(file.toAbsolutePath().resolveSibling("."))) {
        Files.delete(file);
      }
    }
  }

  static void prepare(Path file) {
    try {
      Path folder =
          Files.createDirectories(requireNonNullElse(file.toAbsolutePath().getParent(), file));
      if (Files.isDirectory(file) || !Files.isWritable(Files.exists(file) ? file : folder)) {
        String why = Files.isDirectory(file) ? "it is a folder" : "permission denied";
        throw Failure.usage("cannot write " + file + ": " + why);
      }
    } catch (IOException e) {
      throw Failure.usage("cannot write " + file + ": " + e);
    }
  }

  void write(ServiceClient service, String run) throws IOException {
    for (Map.Entry<ReportFormat, Path> file : wanted().entrySet()) {
      Files.writeString(file.getValue(), service.report(run, file.getKey()));
    }
  }

  private Map<ReportFormat, Path> wanted() {
    Map<ReportFormat, Path> files = new EnumMap<>(ReportFormat.class);
    files.compute(ReportFormat.HTML, (_, _) -> html);
    files.compute(ReportFormat.JUNIT, (_, _) -> junit);
    files.compute(ReportFormat.MARKDOWN, (_, _) -> markdown);
    files.compute(ReportFormat.CSV, (_, _) -> csv);
    files.compute(ReportFormat.TRIALS_CSV, (_, _) -> trialsCsv);
    return files;
  }
}
