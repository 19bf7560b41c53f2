package io.pgtrial.agent.database;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DumpScriptTest {
  private static final List<String> ITEMS =
      List.of(
          "\\restrict k",
          "SELECT 'a;\n\\.\n', $x$;$x$;",
          "COPY t (a) FROM stdin;",
          "CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT 1; END;",
          "SELECT '\u00e9\u00ff';");
  private static final String ROWS = "\r\nit's; \\\\.\r\n\\.5\r\n\\.";

  @Test
  void everyByteIsPassedOnOnceWhereverTheChunksEnd() throws IOException {
    String script =
        "%s\n%s /* a; /* b */ */ %s%s\r\n%s -- it's\n%s"
            .formatted(ITEMS.get(0), ITEMS.get(1), ITEMS.get(2), ROWS, ITEMS.get(3), ITEMS.get(4));
    for (int inFirstChunk = 0; inFirstChunk <= script.length(); inFirstChunk++) {
      String padded = " ".repeat((1 << 16) - inFirstChunk) + script;

      Recorder seen = read(padded);

      assertThat(seen.items).isEqualTo(ITEMS);
      assertThat(seen.rows).hasToString(ROWS);
      assertThat(seen.all).hasToString(padded);
    }
  }

  @Test
  void scriptThatEndsAmongItsRowsIsRefused() {
    assertThatThrownBy(() -> read("COPY t FROM stdin;\n1\n2")).hasMessageContaining("cut short");
  }

  private static Recorder read(String script) throws IOException {
    Recorder recorder = new Recorder();
    try (DumpScript dump = new DumpScript(new ByteArrayInputStream(script.getBytes(ISO_8859_1)))) {
      dump.accept(recorder);
    }
    return recorder;
  }

  private static final class Recorder implements DumpScript.Visitor {
    final List<String> items = new ArrayList<>();
    final StringBuilder rows = new StringBuilder();
    final StringBuilder all = new StringBuilder();

    @Override
    public void item(String text) {
      items.add(text);
      all.append(text);
    }

    @Override
    public void rows(String text) {
      rows.append(text);
      all.append(text);
    }

    @Override
    public void gap(String text) {
      all.append(text);
    }
  }
}
