package io.pgtrial.api.client;

import java.util.List;

/**
 * An error, as an RFC 9457 problem document.
 *
 * @param errors for a bad plan, each thing wrong with it
 */
public record Problem(
    String type, String title, int status, String detail, List<InputError> errors) {
  public static final String UNKNOWN_TOKEN = "urn:pgtrial:unknown-token";

  /** The type of the problem that an agent gave a name other than the one that it enrolled with. */
  public static final String OTHER_HOST = "urn:pgtrial:other-host";

  /** The type of a problem that needs no explanation beyond its HTTP status. */
  public static final String BLANK = "about:blank";
}
