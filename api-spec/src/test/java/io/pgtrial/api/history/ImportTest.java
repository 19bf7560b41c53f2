package io.pgtrial.api.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImportTest {
  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
  void byteOrderMarkNamesTheEncoding(String encoding) {
    assertThat(
            Import.textOf(
                "\uFEFFtransaction type: größe.sql\r\n".getBytes(Charset.forName(encoding))))
        .isEqualTo("transaction type: größe.sql\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ISO-8859-1", "Shift_JIS", "UTF-16LE"})
  void pgbenchsLinesSurviveAnyEncodingWithoutAMark(String encoding) {
    String output = "5° C\nprogress: 1.0 s, 9.0 tps\ntps = 9.5\n";

    assertThat(Import.textOf(output.getBytes(Charset.forName(encoding))))
        .endsWith(" C\n\ntps = 9.5\n");
  }
}
