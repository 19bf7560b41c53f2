package io.pgtrial.cli;

import static java.util.stream.Collectors.joining;

import io.pgtrial.document.Documents;
import io.pgtrial.document.InvalidDocument;
import io.pgtrial.report.Figures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Function;

/** Reads the files that a command is given. A name of {@code -} means standard input. */
final class UserFiles {
  private UserFiles() {}

  /** Reads and parses a file. Any fault in it becomes a usage error that names the file. */
  static <T> T parse(Path file, Function<String, T> parser) {
    try (InputStream content = open(file)) {
      return parser.apply(Documents.read(content));
    } catch (IOException e) {
      throw Failure.usage(whyUnreadable(file, e));
    } catch (InvalidDocument e) {
      String errors = e.errors().stream().map(error -> "\n  " + error).collect(joining());
      throw Failure.usage(
          file + " has " + Figures.count(e.errors().size(), "error") + ":" + errors);
    }
  }

  static InputStream open(Path file) throws IOException {
    return file.toString().equals("-") ? System.in : Files.newInputStream(file);
  }

  static String whyUnreadable(Path file, IOException failure) {
    return switch (failure) {
      case NoSuchFileException _ -> "there is no file " + file;
      case AccessDeniedException _ -> "cannot read " + file + ": permission denied";
      default -> "cannot read " + file + ": " + failure.getMessage();
    };
  }
}
