package io.pgtrial.traffic.log;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgtrial.api.Json;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CodingErrorAction;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;

/**
 * Turns a file, gzipped or not, into lines. A carriage return is kept, since a value may have one.
 */
final class Lines {
  /** Stands for bytes that are not UTF-8. PostgreSQL allows this character in no text. */
  static final char NOT_UTF_8 = '\0';

  private static final int BUFFER = 1 << 16;
  private static final int GZIP_FIRST_BYTE = 0x1f;
  private static final int UTF_16_FIRST_BYTES = 0xfe;
  private static final int START = 256;
  private static final Pattern JSON_DOCUMENT = Pattern.compile("\\s*(\\[\\s*\\{|\\{\\s*\\n)");

  private Lines() {}

  /** How a file ends. */
  enum End {
    AFTER_A_LINE,
    INSIDE_A_LINE,
    /** A gzipped file or a JSON document breaks off. */
    BROKEN
  }

  /** Gives all that can be unpacked of a file that breaks off. */
  private static final class Gzip extends GZIPInputStream {
    boolean isBroken;

    Gzip(InputStream bytes) throws IOException {
      super(bytes, BUFFER);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      try {
        return isBroken ? -1 : super.read(buffer, offset, length);
      } catch (EOFException _) {
        isBroken = true;
        return -1;
      }
    }
  }

  static End read(InputStream file, Consumer<Line> lines) throws IOException {
    InputStream bytes = new BufferedInputStream(file, BUFFER);
    if (peek(bytes) != GZIP_FIRST_BYTE) {
      return decode(bytes, lines);
    }
    try {
      Gzip gzip = new Gzip(bytes);
      End end = decode(new BufferedInputStream(gzip, BUFFER), lines);
      return gzip.isBroken ? End.BROKEN : end;
    } catch (EOFException _) {
      return End.BROKEN;
    }
  }

  private static End decode(InputStream bytes, Consumer<Line> lines) throws IOException {
    Reader text =
        new BufferedReader(
            new InputStreamReader(
                bytes,
                (peek(bytes) >= UTF_16_FIRST_BYTES ? UTF_16 : UTF_8)
                    .newDecoder()
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .replaceWith(String.valueOf(NOT_UTF_8))));
    text.mark(1);
    if (text.read() != '\uFEFF') {
      text.reset();
    }
    text.mark(START);
    char[] start = new char[START];
    String first = new String(start, 0, Math.max(0, text.read(start)));
    text.reset();
    return JSON_DOCUMENT.matcher(first).lookingAt() ? readObjects(text, lines) : split(text, lines);
  }

  private static int peek(InputStream bytes) throws IOException {
    bytes.mark(1);
    int next = bytes.read();
    bytes.reset();
    return next;
  }

  private static End split(Reader text, Consumer<Line> lines) throws IOException {
    char[] buffer = new char[BUFFER];
    StringBuilder begun = new StringBuilder();
    long number = 0;
    long sinceLineEnd = 0;
    for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
      String block = new String(buffer, 0, count);
      int start = 0;
      for (int end = block.indexOf('\n'); end >= 0; end = block.indexOf('\n', start)) {
        String line;
        if (begun.isEmpty()) {
          line = block.substring(start, end);
        } else {
          Line.append(begun, block, start, end);
          line = begun.toString();
          begun = new StringBuilder();
        }
        lines.accept(new Line(line, ++number));
        start = end + 1;
        sinceLineEnd = 0;
      }
      Line.append(begun, block, start, count);
      sinceLineEnd += count - start;
      if (sinceLineEnd > Integer.MAX_VALUE) {
        throw new IOException("it has a line of over 2 GiB, so it is no server's log");
      }
    }
    if (!begun.isEmpty()) {
      lines.accept(new Line(begun.toString(), number + 1));
    }
    return begun.isEmpty() ? End.AFTER_A_LINE : End.INSIDE_A_LINE;
  }

  /** Gives each object of an array, or of indented JSON, as one line. */
  private static End readObjects(Reader text, Consumer<Line> lines) {
    try (JsonParser json =
        JsonLine.READER.without(StreamReadFeature.AUTO_CLOSE_SOURCE).createParser(text)) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token == JsonToken.START_OBJECT) {
          long number = json.currentTokenLocation().getLineNr();
          lines.accept(new Line(Json.write(JsonLine.fields(json)), number));
        }
      }
      return End.AFTER_A_LINE;
    } catch (JacksonException _) {
      return End.BROKEN;
    }
  }
}
