package io.pgtrial.agent.emulation;

import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.agent.testbed.TestedServer.OnHost;
import io.pgtrial.api.run.TrialDisk;
import io.pgtrial.disk.Calibration;
import io.pgtrial.disk.Emulator;
import io.pgtrial.disk.Lateness;
import io.pgtrial.disk.Speed;
import io.pgtrial.disk.Timing;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A testbed on the emulated disk. The disk runs at full speed while data are restored and servers
 * start or stop. All of a run's testbeds share one emulator, so each sets its own timing once its
 * server is up.
 */
final class DiskTestbed extends ForwardingTestbed {
  /** With fewer requests than this, the emulator's lateness is not reported. */
  private static final long LEAST_REQUESTS = 100;

  private interface Requests {
    void send() throws IOException;
  }

  private final Emulator emulator;
  private final String name;
  private final Calibration calibration;
  private final long readAheadBytes;

  private Lateness atStart = Lateness.NONE;
  private Lateness duringTrial = Lateness.NONE;

  DiskTestbed(
      Testbed inner, Emulator emulator, String name, Calibration calibration, long readAheadBytes) {
    super(inner);
    this.emulator = emulator;
    this.name = name;
    this.calibration = calibration;
    this.readAheadBytes = readAheadBytes;
  }

  @Override
  public void restore() throws IOException, SQLException {
    ask(() -> emulator.setTiming(Timing.FULL_SPEED));
    inner.restore();
    ask(
        () -> {
          emulator.settle();
          emulator.setReadAhead(readAheadBytes);
        });
  }

  @Override
  public TestedServer start(Map<String, String> settings) throws IOException, SQLException {
    TestedServer server = inner.start(settings);
    askOrAbort(server, this::beginTrial);
    OptionalLong pid = OptionalLong.of(emulator.pid());
    return new TestedServer(
        server.admin(),
        server.workload(),
        server.database(),
        server.onHost().map(host -> new OnHost(host.postmaster(), host.dataDirectory(), pid)),
        Optional.empty(),
        () -> {
          try (server) {
            ask(this::endTrial);
          }
        },
        () -> {
          askOrAbort(server, this::endTrial);
          return server.abort().get();
        });
  }

  @Override
  public Optional<TrialDisk> disk() {
    double late = Math.max(0, duringTrial.meanMillis() - calibration.allowanceMillis());
    Double reported = duringTrial.requests() < LEAST_REQUESTS ? null : rounded(late);
    TrialDisk.Speed asked = figures(calibration.asked());
    TrialDisk.Speed delivered = figures(calibration.delivered());
    return Optional.of(new TrialDisk(name, asked, delivered, readAheadBytes, reported));
  }

  /**
   * Aborts the server if the emulator has died. That caused whatever the server did, and so is
   * thrown instead.
   */
  private static void askOrAbort(TestedServer server, Requests requests) {
    try {
      ask(requests);
    } catch (RunFailure e) {
      var _ = server.abort().get();
      throw e;
    }
  }

  private void beginTrial() throws IOException {
    emulator.setTiming(calibration.timing());
    atStart = emulator.lateness();
  }

  private void endTrial() throws IOException {
    duringTrial = emulator.lateness().since(atStart);
    emulator.setTiming(Timing.FULL_SPEED);
  }

  private static void ask(Requests requests) {
    try {
      requests.send();
    } catch (IOException e) {
      throw new RunFailure(String.valueOf(e.getMessage()));
    }
  }

  private static TrialDisk.Speed figures(Speed speed) {
    return new TrialDisk.Speed(
        rounded(speed.readMillis()),
        rounded(speed.writeMillis()),
        speed.iops(),
        speed.bytesPerSecond());
  }

  private static double rounded(double millis) {
    return (double) Math.round(millis * 1000) / 1000;
  }
}
