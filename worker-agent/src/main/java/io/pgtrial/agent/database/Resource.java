package io.pgtrial.agent.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.commons.io.IOUtils;

/** Reads this package's SQL files. */
final class Resource {
  private Resource() {}

  static String sql(String name) {
    try {
      return IOUtils.resourceToString("/database/" + name + ".sql", UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
