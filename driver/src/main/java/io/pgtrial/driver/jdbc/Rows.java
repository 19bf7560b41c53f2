package io.pgtrial.driver.jdbc;

import java.util.List;

/**
 * One result that was kept.
 *
 * @param values each row as the server's text, with an empty string for NULL
 */
public record Rows(List<String> columns, List<List<String>> values) {}
