package io.pgtrial.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "init",
    description =
        "Write a commented plan to start from, and beside it the schema that editors read.")
final class InitCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "FILE",
      arity = "0..1",
      description = "The plan to write; plan.yaml by default.")
  private Path file = Path.of("plan.yaml");

  @Override
  public Integer call() throws IOException {
    Path schema = file.resolveSibling("plan.schema.json");
    if (Files.exists(file) || file.equals(schema)) {
      throw Failure.usage(file + " is taken; give another name");
    }
    Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
    copy("/starter-plan.yaml", file);
    if (Files.notExists(schema)) {
      copy("/api-spec/plan.schema.json", schema);
    }
    System.out.printf("Wrote %1$s. Edit it, then: pgtrial run %1$s%n", file);
    return 0;
  }

  private static void copy(String resource, Path target) throws IOException {
    try (InputStream content = requireNonNull(InitCommand.class.getResourceAsStream(resource))) {
      Files.copy(content, target);
    }
  }
}
