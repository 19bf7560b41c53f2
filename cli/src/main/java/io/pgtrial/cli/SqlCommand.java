package io.pgtrial.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgtrial.cli.local.Home;
import io.pgtrial.cli.local.Lifetime;
import io.pgtrial.cli.local.LocalSession;
import io.pgtrial.cli.local.Session;
import io.pgtrial.cli.text.ResultText;
import io.pgtrial.launch.DatabaseUrl;
import java.io.IOException;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description = "Query the warehouse's reporting views, as the role pgtrial_reader.",
    footer =
        "%nFor a warehouse elsewhere, set PGTRIAL_READER_URL to a URL that logs in as that role.")
final class SqlCommand implements Callable<Integer> {
  private static final String READER = "pgtrial_reader";
  private static final int FETCH_SIZE = 1000;

  static final class Request {
    @Parameters(
        paramLabel = "QUERY",
        description = "For example: select * from reporting.version_comparison")
    String query = "";

    @Option(
        names = "--url",
        description = "Print how to connect psql or a BI tool, instead of running a query.")
    boolean url;
  }

  @ArgGroup(multiplicity = "1")
  private Request request = new Request();

  @Option(names = "--csv", description = "Print CSV.")
  private boolean csv;

  @Override
  public Integer call() throws IOException, InterruptedException {

    Optional<String> given =
        Home.variable("PGTRIAL_READER_URL").or(() -> Home.variable("PGTRIAL_DB_URL"));
    if (given.isPresent()) {
      return request.url ? printUrl(given.get(), false) : query(given.get());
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
      return request.url
          ? printUrl(readerUrl, session.address().lifetime() != Lifetime.LASTING)
          : query(readerUrl);
    }
  }

  /**
   * The URL alone goes to standard output, for psql "$(pgtrial sql --url)". No other role's
   * password is shown.
   */
  private static int printUrl(String url, boolean stopsWithThisCommand) {
    DatabaseUrl database = parse(url);
    String password =
        READER.equals(database.credentials().get("user"))
            ? database.credentials().get("password")
            : null;
    String login =
        READER
            + (password == null
                ? ""
                : ":" + URLEncoder.encode(password, UTF_8).replace("+", "%20"));
    System.out.println(database.forLibpq().replace("postgresql://", "postgresql://" + login + "@"));
    System.err.printf(
        "Give that to psql. For a BI tool: %s, user %s, schema reporting.%n",
        database.jdbcUrl(), READER);
    if (password == null) {
      System.err.printf(
          "The role has no password until you give it one, with psql's \\password %s.%n", READER);
    }
    if (stopsWithThisCommand) {
      System.err.println("This warehouse answers only while pgtrial up is running.");
    }
    return 0;
  }

  private static DatabaseUrl parse(String url) {
    try {
      return DatabaseUrl.parse(url);
    } catch (IllegalArgumentException e) {
      throw Failure.usage(String.valueOf(e.getMessage()));
    }
  }

  private int query(String url) throws IOException {
    try (Connection connection = connect(url);
        Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.setFetchSize(FETCH_SIZE);
      for (boolean rows = statement.execute(request.query);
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
      DatabaseUrl database = parse(url);
      Properties properties = new Properties();
      properties.putAll(database.credentials());
      // Switching to a role does not bring its settings along.
      boolean isReader = READER.equals(database.credentials().get("user"));
      String settings = " -c search_path=reporting" + (isReader ? "" : " -c statement_timeout=60s");
      properties.setProperty("options", "-c role=" + READER + settings);
      properties.setProperty("readOnly", "true");
      Connection connection = DriverManager.getConnection(database.jdbcUrl(), properties);
      connection.setAutoCommit(false);
      return connection;
    } catch (SQLException e) {
      throw Failure.notDone("cannot connect to the warehouse: " + e.getMessage());
    }
  }
}
