package io.pgtrial.cli;

import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.nightly.Channel;
import io.pgtrial.report.TextTable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "channel",
    description = "Name the places that notifications go to. Needs an admin's token.")
final class ChannelCommand {
  @Mixin private ServerOption server = new ServerOption();

  @Command(
      name = "set",
      description = "Create or replace a channel.",
      footer = "%nOther users of this host can read a command line, so prefer the variables.")
  void set(
      @Parameters(paramLabel = "NAME") String name,
      @Option(
              names = "--url",
              required = true,
              defaultValue = "${env:PGTRIAL_CHANNEL_URL}",
              paramLabel = "URL",
              description = "Where to post. Default: PGTRIAL_CHANNEL_URL.")
          String url,
      @Option(
              names = "--format",
              defaultValue = "json",
              paramLabel = "FORMAT",
              description = "One of ${COMPLETION-CANDIDATES}. Default: json.")
          Channel.Format format,
      @Option(
              names = "--secret",
              defaultValue = "${env:PGTRIAL_CHANNEL_SECRET}",
              paramLabel = "SECRET",
              description =
                  "A base64 key that signs each message. Default: PGTRIAL_CHANNEL_SECRET.")
          @Nullable String secret) {
    server.call(service -> service.putChannel(name, new Channel.Request(url, format, secret)));
    System.out.println("A plan can now say notify: [{channel: " + name + "}].");
  }

  @Command(name = "list", description = "List the channels, each with its latest message.")
  void list(@Mixin JsonOption json) {
    List<Channel> channels = server.call(ServiceClient::channels);
    TextTable table = new TextTable("name", "format", "signed", "last message");
    for (Channel each : channels) {
      table.add(
          each.name(),
          each.format().toString(),
          each.signed() ? "yes" : "no",
          each.deliveries().isEmpty() ? "" : describe(each.deliveries().getFirst()));
    }
    json.print(channels, _ -> table.toString());
  }

  @Command(
      name = "delete",
      description =
          "Delete a channel that nothing notifies, with any messages that it has not yet taken.")
  void delete(@Parameters(paramLabel = "NAME") String name) {
    server.send(service -> service.deleteChannel(name));
    System.out.println("The channel " + name + " is deleted.");
  }

  private static String describe(Channel.Delivery delivery) {
    return TextTable.time(delivery.createdAt())
        + ", "
        + delivery.state()
        + (delivery.lastError() == null ? "" : ": " + delivery.lastError());
  }
}
