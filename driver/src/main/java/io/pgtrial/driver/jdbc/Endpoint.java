package io.pgtrial.driver.jdbc;

import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;

/** A database and the role to use it as. */
public record Endpoint(String url, String user, String password) {

  /** Another database on the same server. Its name must need no escaping. */
  public Endpoint in(String database) {
    return new Endpoint(
        url.replaceFirst("^(jdbc:postgresql://[^/?]*)[^?]*", "$1/" + database), user, password);
  }

  public int port() {
    return URI.create(url.substring("jdbc:".length())).getPort();
  }

  public Connection connect() throws SQLException {
    return connect(new Properties());
  }

  /** Runs statements in autocommit, on a connection of their own. */
  public void execute(String... statements) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** A query's first column, without its NULLs. */
  public List<String> column(String query, String... parameters) throws SQLException {
    try (Connection connection = connect();
        PreparedStatement statement = connection.prepareStatement(query)) {
      for (int index = 0; index < parameters.length; index++) {
        statement.setString(index + 1, parameters[index]);
      }
      List<String> values = new ArrayList<>();
      for (ResultSet rows = statement.executeQuery(); rows.next(); ) {
        Optional.ofNullable(rows.getString(1)).ifPresent(values::add);
      }
      return values;
    }
  }

  public Optional<String> value(String query, String... parameters) throws SQLException {
    return column(query, parameters).stream().findFirst();
  }

  Connection connect(Properties more) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("user", user);
    properties.setProperty("password", password);
    properties.setProperty("gssEncMode", "disable");
    properties.setProperty("ApplicationName", "pgtrial");
    // Puts pgjdbc's session settings in the start-up packet, instead of in statements.
    properties.setProperty("assumeMinServerVersion", "14");
    properties.putAll(more);
    return DriverManager.getConnection(url, properties);
  }

  @Override
  public String toString() {
    return user + " at " + url;
  }
}
