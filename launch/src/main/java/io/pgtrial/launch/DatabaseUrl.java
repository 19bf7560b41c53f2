package io.pgtrial.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URL;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A JDBC URL with the credentials taken out, so that it can be logged.
 *
 * @param credentials the connection properties {@code user}, {@code password} and {@code
 *     sslpassword}, where given
 */
public record DatabaseUrl(String jdbcUrl, Map<String, String> credentials) {
  private static final Pattern URL =
      Pattern.compile(
          "(?:jdbc:)?postgres(?:ql)?://(?:([^:@/?]*)(?::([^/?]*))?@)?([^?]*)(?:\\?(.*))?");

  /**
   * Reads {@code jdbc:postgresql://host/db?user=u&password=p} or {@code postgresql://u:p@host/db}.
   */
  public static DatabaseUrl parse(String url) {
    Matcher parts = URL.matcher(url.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "a database URL starts with postgresql:// or jdbc:postgresql://");
    }
    Map<String, String> credentials = new HashMap<>();
    if (parts.group(1) != null) {
      credentials.put("user", URLDecoder.decode(parts.group(1).replace("+", "%2B"), UTF_8));
    }
    if (parts.group(2) != null) {
      credentials.put("password", URLDecoder.decode(parts.group(2).replace("+", "%2B"), UTF_8));
    }
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    for (String parameter : requireNonNullElse(parts.group(4), "").split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      if (pair.length == 2 && Set.of("user", "password", "sslpassword").contains(pair[0])) {
        credentials.put(pair[0], URLDecoder.decode(pair[1], UTF_8));
      } else if (!parameter.isEmpty()) {
        query.add(parameter);
      }
    }
    if (parts.group(3).contains("@") || query.toString().matches("[^=]*@.*")) {
      throw new IllegalArgumentException(
          "in a database URL's password, write / as %2F and ? as %3F");
    }
    return new DatabaseUrl(
        "jdbc:postgresql://" + parts.group(3) + (parts.group(3).contains("/") ? "" : "/") + query,
        credentials);
  }

  @Override
  public String toString() {
    return jdbcUrl;
  }
}
