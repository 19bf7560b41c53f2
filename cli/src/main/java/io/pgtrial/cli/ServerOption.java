package io.pgtrial.cli;

import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.cli.local.Address;
import io.pgtrial.cli.local.Home;
import io.pgtrial.cli.local.Lifetime;
import io.pgtrial.cli.local.LocalSession;
import io.pgtrial.cli.local.Session;
import io.pgtrial.launch.ConfigAdditions;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The option that locates the service: at {@code --server}, or else on this machine. */
final class ServerOption {
  @Option(
      names = "--server",
      paramLabel = "URL",
      scope = ScopeType.INHERIT,
      defaultValue = "${env:PGTRIAL_SERVER}",
      description =
          "The service, with its token in PGTRIAL_TOKEN. Default: PGTRIAL_SERVER, or else the local one.")
  private @Nullable String server;

  Optional<URI> remote() {
    if (server == null || server.isEmpty()) {
      return Optional.empty();
    }
    try {
      URI url = new URI(server.replaceFirst("/api/v1/?$", ""));
      if (Set.of("http", "https").contains(String.valueOf(url.getScheme()))
          && url.getHost() != null) {
        return Optional.of(url);
      }
    } catch (URISyntaxException _) {
      // The usage error below covers this case too.
    }
    throw Failure.usage(
        "the server must be a URL such as http://localhost:8080, found \"" + server + "\"");
  }

  static Optional<String> token(String variable) {
    Optional<String> token = Home.variable(variable).map(String::strip);
    if (token.filter(text -> !text.matches("\\p{Graph}+")).isPresent()) {
      throw Failure.usage(variable + " must be printable ASCII without spaces");
    }
    return token;
  }

  /** Makes one call to the service, starting a local one for it if necessary. */
  <T> T call(Function<ServiceClient, T> call) throws IOException, InterruptedException {
    try (Session session = open(Lifetime.ONE_COMMAND)) {
      return call.apply(session.address().client());
    }
  }

  /** As {@link #call}, for a request that returns nothing. */
  void send(Consumer<ServiceClient> request) throws IOException, InterruptedException {
    try (Session session = open(Lifetime.ONE_COMMAND)) {
      request.accept(session.address().client());
    }
  }

  /** Whether a service will still be there after this command: a remote one, or pgtrial up. */
  boolean isLasting() throws IOException {
    return remote().isPresent() || LocalSession.lasting(Home.locate()).isPresent();
  }

  /** Connects to the remote service or the local one, which is started if necessary. */
  Session open(Lifetime lifetime) throws IOException, InterruptedException {
    return open(lifetime, ConfigAdditions.NONE);
  }

  /** The additions are for an agent that is started with the local service. */
  Session open(Lifetime lifetime, ConfigAdditions additions)
      throws IOException, InterruptedException {
    Optional<URI> remote = remote();
    if (remote.isEmpty()) {
      return LocalSession.open(Home.locate(), lifetime, additions, token("PGTRIAL_ADMIN_TOKEN"));
    }
    String token =
        token("PGTRIAL_TOKEN")
            .orElseThrow(() -> Failure.usage("set PGTRIAL_TOKEN to a token for " + remote.get()));
    return new Session.Joined(new Address(remote.get(), token, null, Lifetime.LASTING));
  }
}
