package io.pgtrial.cli.local;

import io.pgtrial.api.client.ServiceClient;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a service.
 *
 * @param readerUrl for an embedded warehouse, how {@code pgtrial_reader} connects to it
 */
public record Address(URI url, String token, @Nullable String readerUrl, Lifetime lifetime) {
  public ServiceClient client() {
    return new ServiceClient(url, token);
  }

  @Override
  public String toString() {
    return url.toString();
  }
}
