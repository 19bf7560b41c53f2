package io.pgtrial.agent.trial;

import io.pgtrial.agent.driver.Driver;
import io.pgtrial.agent.testbed.Testbed;
import java.io.IOException;
import java.sql.SQLException;

/** Supplies the driver for each of an assignment's trials. */
interface DriverSource extends AutoCloseable {
  /** A driver that is alive and idle. A new one may warm itself on the empty testbed. */
  Driver get(Testbed empty) throws IOException, SQLException, InterruptedException;

  @Override
  void close();
}
