package io.pgtrial.document;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * Reads CSV as spreadsheets save it: with commas, semicolons or tabs, and with titles or empty
 * rows.
 */
public final class Spreadsheet {
  private static final List<Character> DELIMITERS = List.of(',', ';', '\t');
  private static final int MAX_TITLE_ROWS = 20;
  private static final int MAX_LINE_LENGTH = 10_000;

  /** Where semicolons separate the cells, a point may group thousands. */
  private static final Pattern POINT_OR_THOUSANDS = Pattern.compile("[1-9]\\d{0,2}\\.\\d{3}");

  private record Headings(char delimiter, int line) {}

  private Spreadsheet() {}

  /** Whether one of the first rows has all of these headings. */
  public static boolean hasHeadings(String text, List<String> required) {
    return headings(text, required).isPresent();
  }

  /**
   * Returns a mapping for each row. An unknown column is ignored, unless its name looks like a
   * misspelling of a known one.
   */
  public static Node read(String text, List<String> required, List<String> known) {
    Headings found = headings(text, required).orElse(null);
    if (found == null) {
      throw new InvalidDocument(
          Node.NO_LINE, "no row has the headings " + String.join(" and ", required));
    }
    if (text.lines().anyMatch(line -> line.length() > MAX_LINE_LENGTH)) {
      throw new InvalidDocument(
          Node.NO_LINE, "a row has more than " + MAX_LINE_LENGTH + " characters");
    }
    String table = text.split("\\r\\n?|\\n", found.line() + 1)[found.line()];
    Bounds bounds = new Bounds();
    List<Node> rows = new ArrayList<>();
    try (CSVParser parser = format(found.delimiter()).parse(new StringReader(table))) {
      Iterator<CSVRecord> records = parser.iterator();
      List<String> columns = columns(records.next(), known, found.line() + 1);
      while (records.hasNext()) {
        CSVRecord record = records.next();
        int line = found.line() + (int) parser.getCurrentLineNumber();
        Node.Mapping row = row(record, columns, found.delimiter(), line);
        if (!row.entries().isEmpty() && !isTotal(row, required)) {
          bounds.countAll(row, 1, row.line());
          rows.add(row);
        }
      }
    } catch (IOException | UncheckedIOException e) {
      throw new InvalidDocument(
          Node.NO_LINE, "not valid CSV: " + requireNonNullElse(e.getCause(), e).getMessage());
    }
    return new Node.Sequence(rows, found.line() + 1);
  }

  /**
   * Whether a row is a total: it fills only one of the required columns, with a word such as Total.
   */
  private static boolean isTotal(Node.Mapping row, List<String> required) {
    List<Node> cells = required.stream().map(row.entries()::get).filter(Objects::nonNull).toList();
    return cells.size() == 1
        && cells.getFirst() instanceof Node.Scalar cell
        && cell.text().matches("(?i)(grand )?totals?:?|sum");
  }

  private static Optional<Headings> headings(String text, List<String> required) {
    List<String> lines = text.lines().limit(MAX_TITLE_ROWS + 1).toList();
    for (int line = 0; line < lines.size(); line++) {
      for (char delimiter : DELIMITERS) {
        if (lines.get(line).length() <= MAX_LINE_LENGTH
            && !lines.get(line).stripLeading().startsWith("#")
            && Stream.of(lines.get(line).split(String.valueOf(delimiter), -1))
                .map(Spreadsheet::key)
                .toList()
                .containsAll(required)) {
          return Optional.of(new Headings(delimiter, line));
        }
      }
    }
    return Optional.empty();
  }

  /** Returns each column's key, or an empty string for a column that is ignored. */
  private static List<String> columns(CSVRecord headings, List<String> known, int line) {
    List<String> keys = headings.stream().map(Spreadsheet::key).toList();
    List<String> columns = new ArrayList<>();
    for (String heading : headings) {
      String key = key(heading);
      Optional<String> meant = Spelling.nearest(key, known).filter(near -> !keys.contains(near));
      if (known.contains(key) && columns.contains(key)) {
        throw new InvalidDocument(line, "the column \"" + key + "\" is there twice");
      }
      if (meant.isPresent()) {
        throw new InvalidDocument(
            line, "unknown column \"" + heading + "\". Did you mean \"" + meant.get() + "\"?");
      }
      columns.add(known.contains(key) ? key : "");
    }
    return columns;
  }

  private static Node.Mapping row(
      CSVRecord record, List<String> columns, char delimiter, int line) {
    Map<String, Node> cells = new LinkedHashMap<>();
    for (int column = 0; column < record.size(); column++) {
      String cell = record.get(column).strip();
      if (column >= columns.size() && !cell.isEmpty()) {
        String message =
            "this row has more cells than there are headings; put a value with a \"%s\" in quotes";
        throw new InvalidDocument(line, message.formatted(delimiter));
      }
      if (!cell.isEmpty() && !columns.get(column).isEmpty()) {
        if (delimiter == ';' && POINT_OR_THOUSANDS.matcher(cell).matches()) {
          throw new InvalidDocument(line, Decimals.ambiguity(cell));
        }
        cells.put(columns.get(column), new Node.Scalar(cell, true, line));
      }
    }
    return new Node.Mapping(cells, line);
  }

  private static String key(String heading) {
    return heading.replace("\"", "").strip().toLowerCase(Locale.ROOT).replaceAll("[\\s-]+", "_");
  }

  private static CSVFormat format(char delimiter) {
    return CSVFormat.RFC4180
        .builder()
        .setDelimiter(delimiter)
        .setIgnoreSurroundingSpaces(true)
        .get();
  }
}
