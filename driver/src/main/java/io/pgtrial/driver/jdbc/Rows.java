package io.pgtrial.driver.jdbc;

import java.util.List;

/**
 * The rows of one result, kept for a caller that needs them.
 *
 * @param values each row as the server's text, with an empty string for NULL
 */
public record Rows(List<String> columns, List<List<String>> values) {}
