package io.pgtrial.api.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The version of pgtrial that this program was built as. */
public final class ProductVersion {
  /** The version, such as 0.3.0. */
  public static final String CURRENT = read();

  private ProductVersion() {}

  private static String read() {
    try (InputStream text =
        requireNonNull(ProductVersion.class.getResourceAsStream("version.txt"))) {
      return new String(text.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
