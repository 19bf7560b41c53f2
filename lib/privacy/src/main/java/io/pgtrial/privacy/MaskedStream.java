package io.pgtrial.privacy;

import io.pgtrial.api.internal.Texts;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/**
 * Masks what a program logs. A logger and a stack trace both print each message in one call, so an
 * error of several lines is masked as a whole.
 */
public final class MaskedStream extends PrintStream {
  public MaskedStream(PrintStream log) {
    super(log, true, log.charset());
  }

  @Override
  public void print(@Nullable String text) {
    super.print(Texts.visible(ErrorMask.message(String.valueOf(text))));
  }

  @Override
  public void print(@Nullable Object value) {
    print(String.valueOf(value));
  }
}
