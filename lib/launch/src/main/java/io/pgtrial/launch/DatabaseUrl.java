package io.pgtrial.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URL;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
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

  /** The parameters that libpq and pgjdbc spell differently, by libpq's name. */
  private static final Map<String, String> JDBC_NAMES =
      Map.of(
          "application_name",
          "ApplicationName",
          "channel_binding",
          "channelBinding",
          "connect_timeout",
          "connectTimeout",
          "gssencmode",
          "gssEncMode",
          "sslnegotiation",
          "sslNegotiation");

  /**
   * How pgjdbc is told to trust the system's certificate authorities, as {@code sslrootcert=system}
   * tells libpq.
   */
  static final String SYSTEM_TRUST = "org.postgresql.ssl.DefaultJavaSSLFactory";

  /**
   * Matches the parameters that libpq and pgjdbc spell alike, and those of libpq alone that are
   * safe to pass on.
   */
  private static final Pattern FOR_LIBPQ =
      Pattern.compile(
          "ssl(mode|rootcert|cert|key|crl|crldir|sni|certmode)|ssl_m(in|ax)_protocol_version|options|target_session_attrs|require_auth|keepalives\\w*");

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
    Map<String, String> parameters = new LinkedHashMap<>();
    for (String parameter : requireNonNullElse(parts.group(4), "").split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      if (pair.length == 2 && Set.of("user", "password", "sslpassword").contains(pair[0])) {
        credentials.put(pair[0], URLDecoder.decode(pair[1], UTF_8));
      } else if (!parameter.isEmpty()) {
        parameters.put(JDBC_NAMES.getOrDefault(pair[0], pair[0]), pair.length == 2 ? pair[1] : "");
      }
    }
    if (parts.group(3).contains("@")
        || parameters.keySet().stream().anyMatch(name -> name.contains("@"))) {
      throw new IllegalArgumentException(
          "in a database URL's password, write / as %2F and ? as %3F");
    }
    if (parameters.remove("sslrootcert", "system")) {
      // Anyone can get a certificate from a public authority, so only the host's name proves
      // anything.
      if (!parameters.computeIfAbsent("sslmode", _ -> "verify-full").equals("verify-full")) {
        throw new IllegalArgumentException("sslrootcert=system needs sslmode=verify-full");
      }
      parameters.put("sslfactory", SYSTEM_TRUST);
    }
    String server = parts.group(3) + (parts.group(3).contains("/") ? "" : "/");
    return new DatabaseUrl("jdbc:postgresql://" + server + query(parameters), credentials);
  }

  /**
   * Returns a URL for libpq's programs that reaches and verifies the same server. It has no
   * credentials, and none of pgjdbc's own parameters.
   */
  public String forLibpq() {
    String[] parts = jdbcUrl.substring("jdbc:".length()).split("\\?", 2);
    Map<String, String> given = new LinkedHashMap<>();
    for (String parameter : (parts.length == 2 ? parts[1] : "").split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      given.put(pair[0], pair.length == 2 ? pair[1].replace("+", "%20") : "");
    }
    Map<String, String> parameters = new TreeMap<>(given);
    parameters.keySet().removeIf(FOR_LIBPQ.asMatchPredicate().negate());
    JDBC_NAMES.forEach(
        (libpq, jdbc) ->
            Optional.ofNullable(given.get(jdbc)).ifPresent(value -> parameters.put(libpq, value)));
    if (given.getOrDefault("ssl", "false").matches("(?i)true|")) {
      // pgjdbc then verifies the server, where libpq would only encrypt.
      parameters.putIfAbsent("sslmode", "verify-full");
    }
    if (SYSTEM_TRUST.equals(given.get("sslfactory"))) {
      parameters.put("sslrootcert", "system");
    }
    return parts[0] + query(parameters);
  }

  private static String query(Map<String, String> parameters) {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    parameters.forEach((name, value) -> query.add(name + "=" + value));
    return query.toString();
  }

  @Override
  public String toString() {
    return jdbcUrl;
  }
}
