package io.pgtrial.cli;

import io.pgtrial.api.access.Role;
import io.pgtrial.api.access.Token;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.report.TextTable;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "token", description = "Create, list and revoke tokens. Needs an admin's token.")
final class TokenCommand {
  @Mixin private ServerOption server = new ServerOption();

  @Command(name = "create", description = "Print a new token. It cannot be read again.")
  void create(
      @Parameters(paramLabel = "NAME", description = "Recorded with the runs that it submits.")
          String name,
      @Option(
              names = "--role",
              required = true,
              paramLabel = "ROLE",
              description = "One of ${COMPLETION-CANDIDATES}. An agent token enrols agents.")
          Role role,
      @Option(
              names = "--expires",
              paramLabel = "DURATION",
              description = "Such as 12h or 30d, or never. Default: 90d.")
          @Nullable String expires,
      @Mixin JsonOption json) {
    Token.Issued issued =
        server.call(service -> service.createToken(new Token.Request(name, role, expires)));
    json.print(issued, each -> each.token() + "\n");
    Instant end = issued.expiresAt();
    String expiry = end == null ? "never expires" : "expires on " + TextTable.time(end);
    System.err.printf("The %s token %s %s.%n", role, name, expiry);
  }

  @Command(name = "list", description = "List the tokens, without their secrets.")
  void list(@Mixin JsonOption json) {
    List<Token> tokens = server.call(ServiceClient::tokens);
    TextTable table = new TextTable("name", "role", "created", "expires", "revoked");
    for (Token token : tokens) {
      table.add(
          token.name(),
          token.role().toString(),
          TextTable.time(token.createdAt()),
          TextTable.time(token.expiresAt()),
          TextTable.time(token.revokedAt()));
    }
    json.print(tokens, _ -> table.toString());
  }

  @Command(name = "revoke", description = "Stop a token from working, at once.")
  void revoke(@Parameters(paramLabel = "NAME") String name) {
    server.send(service -> service.revokeToken(name));
    System.out.println("The token " + name + " is revoked.");
  }
}
