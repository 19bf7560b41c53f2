package io.pgtrial.service.web;

import io.pgtrial.api.document.Documents;
import io.pgtrial.api.run.ReportFormat;
import java.io.IOException;
import java.io.InputStream;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;

/** Reads request bodies, up to the limit, and writes those that are not records. */
public final class Bodies {
  public static final int MAX_BYTES = 8 << 20;

  private Bodies() {}

  /** The raw stream, since curl labels what it sends as a form unless it is told otherwise. */
  public static String text(InputStream body) throws IOException {
    return Documents.decode(bytes(body));
  }

  public static ResponseEntity<String> answer(ReportFormat format, String body) {
    return ResponseEntity.ok()
        .contentType(MediaType.parseMediaType(format.contentType()))
        .body(body);
  }

  static byte[] bytes(InputStream body) throws IOException {
    byte[] bytes = body.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new Refusal(
          HttpStatus.CONTENT_TOO_LARGE,
          "a request's body has at most " + (MAX_BYTES >> 20) + " MiB");
    }
    return bytes;
  }
}
