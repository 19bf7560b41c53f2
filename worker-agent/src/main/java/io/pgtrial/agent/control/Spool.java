package io.pgtrial.agent.control;

import static java.util.Comparator.comparing;

import io.pgtrial.api.Json;
import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.Batch;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.client.ServiceException;
import io.pgtrial.api.launch.Secrets;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Batches on disk, from before they are first sent until the service has stored them. Each is a
 * file {@code ASSIGNMENT.ATTEMPT.NUMBER.json} that holds the body of its request.
 */
public final class Spool {
  private static final Logger log = LoggerFactory.getLogger(Spool.class);

  private static final Pattern NAME =
      Pattern.compile("([0-9a-f-]{36})\\.(\\d{1,9})\\.(\\d{1,9})\\.json");

  private record Entry(Path file, UUID assignment, int attempt, int number) {}

  private final Path folder;

  public Spool(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
  }

  void add(Assignment assignment, int number, Batch batch) throws IOException {
    Secrets.write(
        folder.resolve(assignment.id() + "." + assignment.attempt() + "." + number + ".json"),
        Json.write(batch));
  }

  /**
   * Sends every batch in order, and returns whether the service took them all. One that it refuses
   * for good is moved to the folder {@code refused}, so that it is neither lost nor in the way.
   */
  synchronized boolean send(ServiceClient service) throws IOException {
    boolean allTaken = true;
    for (Entry entry : entries()) {
      try {
        service.storeBatch(
            entry.assignment(), entry.attempt(), entry.number(), Files.readString(entry.file()));
        Files.delete(entry.file());
      } catch (ServiceException e) {
        if (e.isTransient() || e.status() == ServiceException.UNAUTHORIZED) {
          throw e;
        }
        Path kept =
            Files.createDirectories(folder.resolve("refused")).resolve(entry.file().getFileName());
        Files.move(entry.file(), kept, StandardCopyOption.REPLACE_EXISTING);
        log.error("the service refused a batch, which is kept as {}: {}", kept, e.getMessage());
        allTaken = false;
      }
    }
    return allTaken;
  }

  private List<Entry> entries() throws IOException {
    List<Entry> entries = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        Matcher name = NAME.matcher(file.getFileName().toString());
        if (name.matches()) {
          entries.add(
              new Entry(
                  file,
                  UUID.fromString(name.group(1)),
                  Integer.parseInt(name.group(2)),
                  Integer.parseInt(name.group(3))));
        }
      }
    }
    entries.sort(
        comparing(Entry::assignment).thenComparing(Entry::attempt).thenComparing(Entry::number));
    return entries;
  }
}
