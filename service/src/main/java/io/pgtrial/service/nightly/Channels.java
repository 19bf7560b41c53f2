package io.pgtrial.service.nightly;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Page;
import io.pgtrial.api.nightly.Channel;
import io.pgtrial.service.problems.Refusal;
import io.pgtrial.service.requests.Paging;
import io.pgtrial.service.warehouse.JsonRows;
import java.net.URI;
import java.net.http.HttpRequest;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores channels. No message or reply from here holds a URL or a secret. */
@Repository
class Channels {
  private static final int MAX_CHARACTERS = 2000;
  private static final String SELECT =
      """
      SELECT position, jsonb_build_object(
          'name', name, 'format', format, 'signed', secret IS NOT NULL,
          'deliveries', (SELECT coalesce(jsonb_agg(n ORDER BY created_at DESC), '[]')
                         FROM (SELECT id, run_id, created_at, state, attempts, last_error FROM control.notifications
                               WHERE channel = name ORDER BY created_at DESC LIMIT 20) n))
      FROM control.channels
      """;

  private final JdbcClient jdbc;

  Channels(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  Channel put(String name, Channel.Request request) {
    Names.check("channel", name);
    if (!isUsableUrl(request.url())) {
      throw Refusal.badRequest(
          "url must be an http or https URL without a user or a password, of at most "
              + MAX_CHARACTERS
              + " characters");
    }
    if (request.secret() != null && !isUsableSecret(request.secret())) {
      throw Refusal.badRequest(
          "secret must be base64, with or without whsec_ before it, of at most "
              + MAX_CHARACTERS
              + " characters; openssl rand -base64 32 makes one");
    }
    jdbc.sql(
            """
        INSERT INTO control.channels (name, url, format, secret) VALUES (?, ?, ?, ?)
        ON CONFLICT (name) DO UPDATE SET (url, format, secret) = (excluded.url, excluded.format, excluded.secret)
        """)
        .param(name)
        .param(request.url())
        .param(requireNonNullElse(request.format(), Channel.Format.JSON).toString())
        .param(request.secret())
        .update();
    return get(name);
  }

  Channel get(String name) {
    return jdbc.sql(SELECT + "WHERE name = ?")
        .param(name)
        .query(JsonRows.as(Channel.class))
        .optional()
        .orElseThrow(() -> Refusal.notFound("channel named", name));
  }

  Page<Channel> list(Paging paging) {
    return paging.page(
        jdbc.sql(SELECT + "WHERE position > ? ORDER BY position LIMIT ?")
            .params(requireNonNullElse(paging.after(), 0L), paging.rowsToFetch())
            .query(JsonRows.positioned(Channel.class))
            .list());
  }

  /** Deletes a channel and its messages, whether or not they were delivered. */
  void delete(String name) {
    jdbc.sql("DELETE FROM control.channels WHERE name = ?").param(get(name).name()).update();
  }

  private static boolean isUsableUrl(String url) {
    try {
      URI parsed = HttpRequest.newBuilder(URI.create(url)).build().uri();
      return url.length() <= MAX_CHARACTERS
          && parsed.getUserInfo() == null
          && parsed.getPort() <= 0xffff;
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  private static boolean isUsableSecret(String secret) {
    try {
      return secret.length() <= MAX_CHARACTERS && !Webhooks.signature(secret, "").isEmpty();
    } catch (IllegalArgumentException _) {
      return false;
    }
  }
}
