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
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The option that locates the service: at {@code --server}, or else on this machine. */
final class ServerOption {
  interface Call<T> {
    T to(ServiceClient service) throws IOException;
  }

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

  /** Uses the service, and starts a local one for that time if necessary. */
  <T> T call(Call<T> call) {
    try (Session session = open(Lifetime.ONE_COMMAND)) {
      return call.to(session.address().client());
    } catch (IOException | InterruptedException e) {
      throw Failure.of(e);
    }
  }

  /** As {@link #call}, for requests that return nothing. */
  void send(Consumer<ServiceClient> requests) {
    call(
        service -> {
          requests.accept(service);
          return service;
        });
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
