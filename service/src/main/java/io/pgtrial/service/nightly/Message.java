package io.pgtrial.service.nightly;

import io.pgtrial.api.Json;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.api.nightly.Channel;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.plan.Notify;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a channel is told. This is the body of a JSON notification.
 *
 * @param id the run's; absent if a schedule could not start one, or its run cannot go on
 * @param answer in a sentence or two
 * @param link to the run's page
 */
record Message(
    @Nullable UUID id,
    String name,
    Outcome outcome,
    List<Notify.Event> events,
    String answer,
    String link,
    Map<String, String> labels) {
  /** A Slack block holds 3,000 characters, and escaping can turn one character into five. */
  private static final int SLACK_CHARACTERS = 590;

  String body(Channel.Format format) {
    return switch (format) {
      case JSON -> Json.write(this);
      case SLACK -> slack();
    };
  }

  /**
   * Slack finds no mention, link or markup in a block of plain text. Only the block with the link
   * is markup, and it holds nothing of a user's.
   */
  private String slack() {
    String words = escape(Texts.cut(name + ": " + outcome + ". " + answer, SLACK_CHARACTERS));
    String page = "<" + escape(link) + "|Open in pgtrial>";
    String text = id == null ? "A pgtrial schedule has stopped" : "A pgtrial run ended: " + outcome;
    List<Object> blocks =
        List.of(
            section(Map.of("type", "plain_text", "emoji", false, "text", words)),
            section(Map.of("type", "mrkdwn", "verbatim", true, "text", page)));
    return Json.write(Map.of("text", text, "unfurl_links", false, "blocks", blocks));
  }

  private static Map<String, Object> section(Map<String, Object> text) {
    return Map.of("type", "section", "text", text);
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
