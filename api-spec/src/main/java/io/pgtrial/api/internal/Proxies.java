package io.pgtrial.api.internal;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The proxies that {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY} name, which the JDK
 * does not read. Loopback is always reached directly.
 */
public final class Proxies extends ProxySelector {
  private final Map<String, String> environment;

  public Proxies(Map<String, String> environment) {
    this.environment = environment;
  }

  @Override
  public List<Proxy> select(URI target) {
    String host = requireNonNullElse(target.getHost(), "").toLowerCase(Locale.ROOT);
    boolean direct =
        host.matches("localhost|127(\\.\\d+){3}|\\[::1]")
            || Stream.of(variable("no_proxy").toLowerCase(Locale.ROOT).split("[,\\s]+", -1))
                .anyMatch(entry -> covers(entry, host));
    String proxy = variable(target.getScheme() + "_proxy");
    if (direct || proxy.isEmpty()) {
      return List.of(Proxy.NO_PROXY);
    }
    URI url = URI.create(proxy.contains("://") ? proxy : "http://" + proxy);
    int port = url.getPort() < 0 ? 80 : url.getPort();
    return List.of(
        new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(url.getHost(), port)));
  }

  @Override
  public void connectFailed(URI target, SocketAddress proxy, IOException failure) {
    // Nothing is needed here, since the request fails with the same exception.
  }

  private static boolean covers(String entry, String host) {
    String domain = "." + entry.replaceFirst("^\\*?\\.", "");
    return entry.equals("*") || (!entry.isEmpty() && ("." + host).endsWith(domain));
  }

  private String variable(String name) {
    return environment
        .getOrDefault(name, environment.getOrDefault(name.toUpperCase(Locale.ROOT), ""))
        .strip();
  }
}
