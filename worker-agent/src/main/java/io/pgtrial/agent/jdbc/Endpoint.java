package io.pgtrial.agent.jdbc;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;

/** A database and the role to use it as. */
public record Endpoint(String url, String user, String password) {
  public Connection connect() throws SQLException {
    return connect(new Properties());
  }

  Connection connect(Properties more) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("user", user);
    properties.setProperty("password", password);
    properties.setProperty("sslmode", "disable");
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
