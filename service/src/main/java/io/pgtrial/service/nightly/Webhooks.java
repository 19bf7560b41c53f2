package io.pgtrial.service.nightly;

import static java.util.Objects.requireNonNull;

import io.pgtrial.api.internal.Proxies;
import io.pgtrial.api.nightly.Channel;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import java.util.UUID;
import javax.net.ssl.SSLException;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/** Posts messages, with the headers and the signature of Standard Webhooks. */
final class Webhooks {
  private static final String SECRET_PREFIX = "whsec_";
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .followRedirects(HttpClient.Redirect.NEVER)
          .proxy(new Proxies(System.getenv()))
          .build();

  /**
   * Posts a message, and returns why that failed, if it did. The reason quotes neither the URL nor
   * the reply.
   */
  Optional<String> send(Channel.Request channel, UUID id, Message message) {
    String body = message.body(requireNonNull(channel.format()));
    String timestamp = String.valueOf(Instant.now().getEpochSecond());
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(channel.url()))
            .timeout(TIMEOUT)
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .header("Content-Type", "application/json")
            .header("webhook-id", id.toString())
            .header("webhook-timestamp", timestamp);
    if (channel.secret() != null) {
      request.header(
          "webhook-signature", signature(channel.secret(), id + "." + timestamp + "." + body));
    }
    try {
      HttpResponse<InputStream> response =
          http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
      response.body().close();
      int status = response.statusCode();
      String hint = status / 100 == 3 ? ", and redirects are not followed" : "";
      return status / 100 == 2 ? Optional.empty() : Optional.of("it answered " + status + hint);
    } catch (IOException e) {
      return Optional.of(
          switch (e) {
            case HttpTimeoutException _ ->
                "it did not answer within " + TIMEOUT.toSeconds() + " seconds";
            case ConnectException _ -> "its host is unknown, or took no connection";
            case SSLException _ -> "its certificate is not trusted, or TLS failed";
            default -> "the connection broke";
          });
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return Optional.of("the service stopped meanwhile");
    }
  }

  /**
   * Throws {@link IllegalArgumentException} if the secret is not base64 after its optional prefix,
   * or is empty.
   */
  static String signature(String secret, String content) {
    byte[] key = Base64.getDecoder().decode(secret.replaceFirst("^" + SECRET_PREFIX, ""));
    byte[] hmac = new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key).hmac(content);
    return "v1," + Base64.getEncoder().encodeToString(hmac);
  }
}
