package io.pgtrial.api.document;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A document cannot be used, for all of these reasons. */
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
