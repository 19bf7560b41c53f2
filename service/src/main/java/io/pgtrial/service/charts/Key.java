package io.pgtrial.service.charts;

/** An entry of a chart's legend: a name, and the CSS classes of its colour. */
public record Key(String name, String colour) {
  /** The stylesheet has this many colours, chosen to differ under each kind of colour blindness. */
  private static final int COLOURS = 8;

  private static final int DASHES = 4;

  /**
   * Gives the entry at this index its colour. Once the colours run out, lines differ by their
   * dashes.
   */
  public static Key numbered(String name, int index) {
    return new Key(name, "c" + index % COLOURS + " d" + index / COLOURS % DASHES);
  }

  public static Key plain(String name) {
    return new Key(name, "neutral");
  }
}
