package io.pgtrial.agent.target;

import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Installation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The data directory that trials run on. The dataset that it is a copy of is never started. */
public final class WorkingCopy {
  private final Snapshot dataset;
  private final Set<String> relations;
  private final Cluster cluster;
  private final Logins logins;

  WorkingCopy(Snapshot dataset, Set<String> relations, Cluster cluster, Logins logins) {
    this.dataset = dataset;
    this.relations = relations;
    this.cluster = cluster;
    this.logins = logins;
  }

  public Installation installation() {
    return cluster.installation();
  }

  /** Undoes whatever the last trial wrote, statistics and WAL included. */
  public void restore() throws IOException {
    dataset.restore(cluster.dataDirectory());
  }

  public Target start(Map<String, String> settings) throws IOException {
    return logins.start(cluster, settings);
  }

  List<Path> allFiles() {
    return dataset.filesOf(cluster.dataDirectory());
  }

  /** The files of the tables and indexes that the setup made, with all their segments and forks. */
  List<Path> datasetFiles() {
    return allFiles().stream().filter(file -> relations.contains(relationOf(file))).toList();
  }

  private String relationOf(Path file) {
    String path = file.toString();
    int start = cluster.dataDirectory().toString().length() + 1;
    int end = start;
    while (end < path.length() && path.charAt(end) != '.' && path.charAt(end) != '_') {
      end++;
    }
    return path.substring(start, end);
  }
}
