package io.pgtrial.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "=1+1",
        "+A1",
        "-1+A1",
        "@SUM(A1)",
        " =1",
        "\t=1",
        "\r=1",
        "＝1",
        "a;=1+1",
        "a; \"=1",
        "-1;-A1"
      })
  void noCellStartsAFormulaWhicheverSeparatorTheSpreadsheetExpects(String text) {
    assertThat(Csv.line("first", text).split("[,;]", -1))
        .hasSizeGreaterThan(1)
        .noneMatch(cell -> cell.matches("(?s)[\\s\"]*[-=+@＝].*"));
  }

  @Test
  void numbersAndPlainTextStayAsTheyAre() {
    assertThat(Csv.line(-1.5, "-3", 1e-7, "a=b; c", null)).isEqualTo("-1.5,-3,0.0000001,a=b; c,\n");
  }
}
