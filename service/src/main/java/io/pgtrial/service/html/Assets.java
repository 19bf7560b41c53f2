package io.pgtrial.service.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.springframework.core.io.ClassPathResource;
import org.webjars.WebJarVersionLocator;

/** The text of the stylesheets and scripts, for a file that must open offline. */
public final class Assets {
  private static final String UPLOT =
      requireNonNull(new WebJarVersionLocator().fullPath("uplot", "dist"));

  public static final String STYLES =
      read(UPLOT + "/uPlot.min.css") + read("static/assets/pgtrial.css");
  public static final String SCRIPTS =
      read(UPLOT + "/uPlot.iife.min.js") + read("static/assets/curves.js");

  private Assets() {}

  private static String read(String path) {
    try {
      return new ClassPathResource(path).getContentAsString(UTF_8) + "\n";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
