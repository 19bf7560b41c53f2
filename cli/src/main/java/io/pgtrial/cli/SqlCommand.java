package io.pgtrial.cli;

import io.pgtrial.api.launch.DatabaseUrl;
import io.pgtrial.cli.local.Home;
import io.pgtrial.cli.local.Lifetime;
import io.pgtrial.cli.local.LocalSession;
import io.pgtrial.cli.local.Session;
import io.pgtrial.cli.text.ResultText;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description = "Query the warehouse's reporting views, as the role pgtrial_reader.",
    footer =
        "%nFor a warehouse elsewhere, set PGTRIAL_READER_URL to a URL that logs in as that role.")
final class SqlCommand implements Callable<Integer> {
  private static final int FETCH_SIZE = 1000;

  @Parameters(
      paramLabel = "QUERY",
      description = "For example: select * from reporting.version_comparison")
  private String query = "";

  @Option(names = "--csv", description = "Print CSV.")
  private boolean csv;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Optional<String> given =
        Home.variable("PGTRIAL_READER_URL").or(() -> Home.variable("PGTRIAL_DB_URL"));
    if (given.isPresent()) {
      return query(given.get());
    }
    if (Home.variable("PGTRIAL_SERVER").isPresent()
        && LocalSession.lasting(Home.locate()).isEmpty()) {
      throw Failure.usage(
          "sql does not go through PGTRIAL_SERVER. Set PGTRIAL_READER_URL for its warehouse, or unset it for the local one.");
    }
    try (Session session = new ServerOption().open(Lifetime.ONE_COMMAND)) {
      String readerUrl = session.address().readerUrl();
      if (readerUrl == null) {
        throw Failure.usage("the local service has an external warehouse; set PGTRIAL_READER_URL");
      }
      return query(readerUrl);
    }
  }

  private int query(String url) throws IOException {
    try (Connection connection = connect(url);
        Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.setFetchSize(FETCH_SIZE);
      for (boolean rows = statement.execute(query);
          rows || statement.getUpdateCount() >= 0;
          rows = statement.getMoreResults()) {
        if (rows && csv) {
          ResultText.printCsv(statement.getResultSet(), System.out);
        } else if (rows) {
          System.out.print(ResultText.table(statement.getResultSet()));
        }
      }
      return 0;
    } catch (SQLException e) {
      throw Failure.usage(String.valueOf(e.getMessage()));
    }
  }

  private static Connection connect(String url) {
    try {
      DatabaseUrl database = DatabaseUrl.parse(url);
      Properties properties = new Properties();
      properties.putAll(database.credentials());
      properties.setProperty("options", "-c role=pgtrial_reader -c search_path=reporting");
      properties.setProperty("readOnly", "true");
      Connection connection = DriverManager.getConnection(database.jdbcUrl(), properties);
      connection.setAutoCommit(false);
      return connection;
    } catch (SQLException | IllegalArgumentException e) {
      throw Failure.notDone("cannot connect to the warehouse: " + e.getMessage());
    }
  }
}
