package io.pgtrial.agent.generated;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.pgtrial.driver.evaluation.Prng;
import io.pgtrial.driver.jdbc.Wire;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** The rows that clause 4.3.3 of the TPC-C specification asks for. */
final class OrderEntryRows {
  private static final int ITEMS = 100_000;
  private static final int DISTRICTS = 10;

  /** Each district has this many customers, and each customer starts with one order. */
  private static final int CUSTOMERS = 3000;

  private static final int FIRST_UNDELIVERED_ORDER = 2101;

  /**
   * The constant C for loading last names. The scripts use 223, which differs from it by as much as
   * clause 2.1.6.1 demands.
   */
  private static final int LAST_NAME_CONSTANT = 157;

  private static final String LOADED_AT = "2025-01-01";
  private static final String ALPHABET =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-";
  private static final List<String> SYLLABLES =
      List.of("BAR", "OUGHT", "ABLE", "PRI", "PRES", "ESE", "ANTI", "CALLY", "ATION", "EING");

  private interface DistrictRows {
    void add(CopyRows rows, int warehouse, int district) throws SQLException;
  }

  private final Wire wire;
  private final int warehouses;
  private final Prng random = new Prng(0);

  OrderEntryRows(Wire wire, int warehouses) {
    this.wire = wire;
    this.warehouses = warehouses;
  }

  void load() throws SQLException {
    items();
    warehouses();
    stock();
    forEachDistrict("district", this::district);
    forEachDistrict("customer", this::customers);
    forEachDistrict("history", this::history);
    forEachDistrict("orders", this::orders);
    forEachDistrict("order_line", this::orderLines);
    forEachDistrict("new_order", OrderEntryRows::newOrders);
  }

  private void items() throws SQLException {
    try (CopyRows rows = new CopyRows(wire, "item")) {
      for (int item = 1; item <= ITEMS; item++) {
        rows.numbers(item, between(1, 10_000))
            .text(letters(14, 24))
            .decimal(between(100, 10_000), 2)
            .text(brand())
            .endRow();
      }
    }
  }

  private void warehouses() throws SQLException {
    try (CopyRows rows = new CopyRows(wire, "warehouse")) {
      for (int warehouse = 1; warehouse <= warehouses; warehouse++) {
        address(rows.numbers(warehouse).text(letters(6, 10)))
            .decimal(between(0, 2000), 4)
            .numbers(300_000)
            .endRow();
      }
    }
  }

  private void stock() throws SQLException {
    try (CopyRows rows = new CopyRows(wire, "stock")) {
      for (int warehouse = 1; warehouse <= warehouses; warehouse++) {
        for (int item = 1; item <= ITEMS; item++) {
          rows.numbers(warehouse, item, between(10, 100));
          for (int district = 1; district <= DISTRICTS; district++) {
            rows.text(letters(24, 24));
          }
          rows.numbers(0, 0, 0).text(brand()).endRow();
        }
      }
    }
  }

  private void district(CopyRows rows, int warehouse, int district) throws SQLException {
    address(rows.numbers(warehouse, district).text(letters(6, 10)))
        .decimal(between(0, 2000), 4)
        .numbers(30_000, CUSTOMERS + 1)
        .endRow();
  }

  /**
   * The first thousand customers have one of each last name, so that a search by name always finds
   * one.
   */
  private void customers(CopyRows rows, int warehouse, int district) throws SQLException {
    for (int customer = 1; customer <= CUSTOMERS; customer++) {
      int name =
          customer <= 1000
              ? customer - 1
              : ((between(0, 255) | between(0, 999)) + LAST_NAME_CONSTANT) % 1000;
      rows.numbers(warehouse, district, customer)
          .text(letters(8, 16))
          .text("OE")
          .text(
              SYLLABLES.get(name / 100) + SYLLABLES.get(name / 10 % 10) + SYLLABLES.get(name % 10));
      address(rows)
          .text(digits(16))
          .text(LOADED_AT)
          .text(between(1, 10) == 1 ? "BC" : "GC")
          .numbers(50_000)
          .decimal(between(0, 5000), 4)
          .numbers(-10, 10, 1, 0)
          .text(letters(300, 500))
          .endRow();
    }
  }

  private void history(CopyRows rows, int warehouse, int district) throws SQLException {
    for (int customer = 1; customer <= CUSTOMERS; customer++) {
      rows.numbers(customer, district, warehouse, district, warehouse)
          .text(LOADED_AT)
          .numbers(10)
          .text(letters(12, 24))
          .endRow();
    }
  }

  private void orders(CopyRows rows, int warehouse, int district) throws SQLException {
    List<Integer> customers =
        IntStream.rangeClosed(1, CUSTOMERS).boxed().collect(toCollection(ArrayList::new));
    int[] lines = linesOfOrders(warehouse, district);
    for (int order = 1; order <= CUSTOMERS; order++) {
      Collections.swap(customers, order - 1, between(order, CUSTOMERS) - 1);
      rows.numbers(warehouse, district, order, customers.get(order - 1))
          .text(LOADED_AT)
          .text(order < FIRST_UNDELIVERED_ORDER ? String.valueOf(between(1, 10)) : null)
          .numbers(lines[order - 1], 1)
          .endRow();
    }
  }

  private void orderLines(CopyRows rows, int warehouse, int district) throws SQLException {
    int[] lines = linesOfOrders(warehouse, district);
    for (int order = 1; order <= CUSTOMERS; order++) {
      boolean delivered = order < FIRST_UNDELIVERED_ORDER;
      for (int line = 1; line <= lines[order - 1]; line++) {
        rows.numbers(warehouse, district, order, line, between(1, ITEMS), warehouse)
            .text(delivered ? LOADED_AT : null)
            .numbers(5)
            .decimal(delivered ? 0 : between(1, 999_999), 2)
            .text(letters(24, 24))
            .endRow();
      }
    }
  }

  private static void newOrders(CopyRows rows, int warehouse, int district) throws SQLException {
    for (int order = FIRST_UNDELIVERED_ORDER; order <= CUSTOMERS; order++) {
      rows.numbers(warehouse, district, order).endRow();
    }
  }

  /**
   * Draws the line count of each order. Two tables need the same counts, so each district has a
   * seed of its own.
   */
  private static int[] linesOfOrders(int warehouse, int district) {
    Prng lines = new Prng((long) warehouse * DISTRICTS + district);
    return IntStream.generate(() -> 5 + (int) lines.upTo(10)).limit(CUSTOMERS).toArray();
  }

  private void forEachDistrict(String table, DistrictRows ofDistrict) throws SQLException {
    try (CopyRows rows = new CopyRows(wire, table)) {
      for (int warehouse = 1; warehouse <= warehouses; warehouse++) {
        for (int district = 1; district <= DISTRICTS; district++) {
          ofDistrict.add(rows, warehouse, district);
        }
      }
    }
  }

  private CopyRows address(CopyRows rows) {
    return rows.text(letters(10, 20))
        .text(letters(10, 20))
        .text(letters(10, 20))
        .text(letters(2, 2))
        .text(digits(4) + "11111");
  }

  /** Generates an item's data, one in ten of which is marked ORIGINAL. */
  private CharSequence brand() {
    StringBuilder data = letters(26, 50);
    int start = between(0, data.length() - 8);
    return between(1, 10) == 1 ? data.replace(start, start + 8, "ORIGINAL") : data;
  }

  /** Each random number gives ten letters, of six bits each. */
  private StringBuilder letters(int fewest, int most) {
    int length = between(fewest, most);
    StringBuilder text = new StringBuilder(length);
    for (long bits = 0; text.length() < length; bits >>>= 6) {
      if (text.length() % 10 == 0) {
        bits = random.nextLong();
      }
      text.append(ALPHABET.charAt((int) (bits & 63)));
    }
    return text;
  }

  private String digits(int count) {
    return IntStream.range(0, count)
        .mapToObj(_ -> String.valueOf(between(0, 9)))
        .collect(joining());
  }

  private int between(int least, int most) {
    return least + (int) random.upTo(most - least);
  }
}
