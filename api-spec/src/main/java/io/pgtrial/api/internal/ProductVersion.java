package io.pgtrial.api.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.commons.io.IOUtils;

/** The version of pgtrial that this program was built as. */
public final class ProductVersion {
  /** The version, such as 0.3.0. */
  public static final String CURRENT = read();

  private ProductVersion() {}

  private static String read() {
    try {
      return IOUtils.resourceToString("/io/pgtrial/api/internal/version.txt", UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
