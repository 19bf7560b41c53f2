package io.pgtrial.agent.emulation;

import static java.util.stream.Collectors.joining;

import io.pgtrial.agent.linux.Libc;
import io.pgtrial.agent.testbed.PageCache;
import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.postgres.PostgresException;
import io.pgtrial.postgres.Processes;
import io.pgtrial.report.Figures;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A testbed whose server has a memory limit. A cached page is charged to whoever read it first, so
 * any that the agent had touched would be free memory for the server. Each trial therefore starts
 * with none, and they are read in from inside the server's group.
 */
final class MemoryTestbed extends ForwardingTestbed {
  private final MemoryGroups.Group group;

  /** The inner testbed must start its servers in the group. */
  MemoryTestbed(Testbed inner, MemoryGroups.Group group) {
    super(inner);
    this.group = group;
  }

  @Override
  public void restore() throws IOException, SQLException {
    inner.restore();
    for (Path file : files().orElseThrow().all()) {
      Libc.evict(file);
    }
    group.create();
  }

  /** Reads the dataset in from inside the group. As much stays cached as the limit has room for. */
  @Override
  public void readIn(PageCache cache) throws IOException {
    List<String> command = new ArrayList<>(group.wrapper());
    command.addAll(List.of("/bin/sh", "-c", "xargs --null --no-run-if-empty cat >/dev/null"));
    Processes.run(
        Processes.tied(command),
        files().orElseThrow().ofDataset().stream().map(Path::toString).collect(joining("\0")));
  }

  @Override
  public TestedServer start(Map<String, String> settings) throws IOException, SQLException {
    TestedServer server;
    try {
      server = inner.start(settings);
    } catch (PostgresException e) {
      leaveGroup();
      throw e;
    }
    return new TestedServer(
        server.admin(),
        server.workload(),
        server.database(),
        server.onHost(),
        server.suspension(),
        () -> {
          server.close();
          leaveGroup();
        },
        () -> {
          Optional<String> crash = server.abort().get();
          leaveGroup();
          return crash;
        });
  }

  private void leaveGroup() {
    boolean killed = group.ranOutOfMemory();
    group.remove();
    if (killed) {
      throw new RunFailure(
          "the server ran out of its %s of memory, and the kernel killed one of its processes. Lower shared_buffers, work_mem or the clients, or raise memory."
              .formatted(Figures.bytes((double) group.limitBytes())));
    }
  }
}
