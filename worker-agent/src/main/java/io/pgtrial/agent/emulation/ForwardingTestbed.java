package io.pgtrial.agent.emulation;

import io.pgtrial.agent.testbed.DataFiles;
import io.pgtrial.agent.testbed.DatabaseProfile;
import io.pgtrial.agent.testbed.PageCache;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.api.run.TrialDisk;
import io.pgtrial.api.run.TrialLimits;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/**
 * A testbed that passes every call to another. Its subclasses change what lies beneath a server.
 */
abstract class ForwardingTestbed implements Testbed {
  final Testbed inner;

  ForwardingTestbed(Testbed inner) {
    this.inner = inner;
  }

  @Override
  public String source() {
    return inner.source();
  }

  @Override
  public DatabaseProfile profile() {
    return inner.profile();
  }

  @Override
  public boolean restarts() {
    return inner.restarts();
  }

  @Override
  public void restore() throws IOException, SQLException {
    inner.restore();
  }

  @Override
  public Optional<DataFiles> files() {
    return inner.files();
  }

  @Override
  public void readIn(PageCache cache) throws IOException {
    inner.readIn(cache);
  }

  @Override
  public TestedServer start(Map<String, String> settings) throws IOException, SQLException {
    return inner.start(settings);
  }

  @Override
  public Optional<TrialDisk> disk() {
    return inner.disk();
  }

  @Override
  public Optional<TrialLimits> limits() {
    return inner.limits();
  }
}
