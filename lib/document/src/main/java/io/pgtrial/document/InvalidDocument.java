package io.pgtrial.document;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.client.InputError;
import java.util.List;

/** Reports that a document cannot be used, with every error found in it. */
public final class InvalidDocument extends RuntimeException {
  private final List<InputError> errors;

  public InvalidDocument(List<InputError> errors) {
    super(errors.stream().map(InputError::toString).collect(joining("\n")));
    this.errors = List.copyOf(errors);
  }

  InvalidDocument(int line, String message) {
    this(List.of(new InputError("", line == Node.NO_LINE ? null : line, null, message)));
  }

  public List<InputError> errors() {
    return errors;
  }
}
