package io.pgtrial.service.requests;

import io.pgtrial.api.Json;
import io.pgtrial.document.Bounds;
import io.pgtrial.document.Documents;
import io.pgtrial.service.problems.Refusal;
import java.io.IOException;
import java.io.InputStream;
import org.springframework.http.HttpStatus;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/**
 * Reads request bodies up to the limit, whatever their content type: curl labels them all as forms
 * unless it is told otherwise.
 */
public final class Bodies {
  private static final int MAX_TOKENS = 500_000;
  private static final JsonFactory BOUNDED =
      JsonFactory.builder()
          .streamReadConstraints(StreamReadConstraints.builder().maxTokenCount(MAX_TOKENS).build())
          .build();

  private Bodies() {}

  public static String text(InputStream body) throws IOException {
    return Documents.decode(bytes(body));
  }

  public static <T extends Record> T json(InputStream body, Class<T> type) throws IOException {
    return json(bytes(body), type);
  }

  public static <T extends Record> T json(byte[] body, Class<T> type) {
    try (JsonParser parser = BOUNDED.createParser(ObjectReadContext.empty(), body)) {
      return RequiredFields.check(Json.MAPPER.readValue(parser, type));
    } catch (JacksonException e) {
      throw Refusal.badRequest("cannot read the body as JSON: " + e.getOriginalMessage());
    }
  }

  public static byte[] bytes(InputStream body) throws IOException {
    byte[] bytes = body.readNBytes(Bounds.MAX_BYTES + 1);
    if (bytes.length > Bounds.MAX_BYTES) {
      throw new Refusal(
          HttpStatus.CONTENT_TOO_LARGE,
          "a request's body has at most " + (Bounds.MAX_BYTES >> 20) + " MiB");
    }
    return bytes;
  }
}
