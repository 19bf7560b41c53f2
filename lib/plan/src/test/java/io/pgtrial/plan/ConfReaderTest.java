package io.pgtrial.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgtrial.document.Field;
import io.pgtrial.document.Node;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConfReaderTest {
  @Test
  void noBreakSpacesFromAWebPageAreNoPartOfAValue() {
    assertThat(read("work_mem\u00A0=\u00A08MB\u00A0# tuned")).isEqualTo(Map.of("work_mem", "8MB"));
  }

  @Test
  void valueInDoubleQuotesIsRefusedAsTheServerRefusesIt() {
    assertThatThrownBy(() -> read("work_mem = \"8MB\"")).hasMessageContaining("single quotes");
  }

  private static Map<String, String> read(String text) {
    Field conf = Field.root(new Node.Scalar(text, true, 1));
    Map<String, String> settings = ConfReader.read(conf);
    conf.throwErrors();
    return settings;
  }
}
