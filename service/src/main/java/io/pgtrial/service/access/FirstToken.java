package io.pgtrial.service.access;

/** The admin token that the service is started with. It replaces the one of the last start. */
public record FirstToken(String secret) {
  @Override
  public String toString() {
    return "the first token";
  }
}
