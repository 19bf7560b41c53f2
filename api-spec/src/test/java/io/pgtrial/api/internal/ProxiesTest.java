package io.pgtrial.api.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {
  @ParameterizedTest
  @CsvSource({
    "https://service.test, proxy.test:3128",
    "http://service.test, ",
    "https://a.inside.test, ",
    "https://notinside.test, proxy.test:3128",
    "https://127.0.0.1:8080, "
  })
  void aProxyIsUsedForItsSchemeUnlessTheHostIsExempt(URI target, String proxy) {
    InetSocketAddress chosen =
        (InetSocketAddress)
            new Proxies(
                    Map.of(
                        "HTTPS_PROXY",
                        "http://proxy.test:3128/",
                        "no_proxy",
                        "other.test, .inside.test"))
                .select(target)
                .getFirst()
                .address();

    assertThat(chosen == null ? null : chosen.getHostString() + ":" + chosen.getPort())
        .isEqualTo(proxy);
  }
}
