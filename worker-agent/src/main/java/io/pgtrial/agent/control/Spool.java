package io.pgtrial.agent.control;

import static java.lang.Integer.parseInt;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Json;
import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.Batch;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.client.ServiceException;
import io.pgtrial.launch.Secrets;
import io.pgtrial.privacy.ResultMask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Batches on disk, from before they are first sent until the service has stored them. Each is a
 * file {@code ASSIGNMENT.ATTEMPT.NUMBER.json} that holds the body of its request. Results leave the
 * agent only through here, and are masked as they come in.
 */
public final class Spool {
  private static final Logger log = LoggerFactory.getLogger(Spool.class);
  private static final Pattern NAME =
      Pattern.compile("([0-9a-f-]{36})\\.(\\d{1,9})\\.(\\d{1,9})\\.json");

  private static final Set<Integer> FAULTS_OF_CONTENT = Set.of(400, 413);
  private static final Comparator<Entry> IN_ORDER =
      comparing(Entry::assignment).thenComparing(Entry::attempt).thenComparing(Entry::number);

  private record Entry(UUID assignment, int attempt, int number) {
    String fileName() {
      return assignment + "." + attempt + "." + number + ".json";
    }
  }

  private final Path folder;
  private final ResultMask mask;

  /**
   * The batches that could not be written to disk. They are few, since without the service the
   * lease soon runs out.
   */
  private final Map<Entry, String> inMemory = new ConcurrentHashMap<>();

  /**
   * This lock is held to add or to list batches. Otherwise a listing could miss one batch and yet
   * show the next.
   */
  private final Object listing = new Object();

  private boolean failing;

  /** Masks the batches that are there already, which an earlier release may have left. */
  public Spool(Path folder, boolean maySendValues) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.mask = maySendValues ? ResultMask.EXCEPT_DIFFERENCES : ResultMask.ALL;
    for (Entry entry : entries()) {
      maskInPlace(entry);
    }
  }

  void add(Assignment assignment, int number, Batch batch) {
    Entry entry = new Entry(assignment.id(), assignment.attempt(), number);
    keep(entry, Json.write(mask.apply(batch, Batch.class)));
  }

  private void maskInPlace(Entry entry) throws IOException {
    try {
      JsonNode batch = Json.MAPPER.readTree(Files.readAllBytes(folder.resolve(entry.fileName())));
      JsonNode masked = mask.apply(batch);
      if (!masked.equals(batch)) {
        keep(entry, Json.write(masked));
      }
    } catch (JacksonException _) {
      // The service refuses a batch that is not JSON, and gets a substitute for it.
    }
  }

  private void keep(Entry entry, String json) {
    synchronized (listing) {
      try {
        Secrets.write(folder.resolve(entry.fileName()), json);
        failing = false;
      } catch (IOException e) {
        inMemory.put(entry, json);
        if (!failing) {
          log.warn(
              "the spool cannot be written, so results wait in memory until they are sent: {}",
              e.toString());
        }
        failing = true;
      }
    }
  }

  /**
   * Sends every batch in order, and returns whether the service took each or a substitute for it.
   * One that it refuses for good is moved to the folder {@code refused}, so that it is neither lost
   * nor in the way.
   */
  synchronized boolean send(ServiceClient service) throws IOException {
    boolean allTaken = true;
    for (Entry entry : entries()) {
      Path file = folder.resolve(entry.fileName());
      String json = inMemory.containsKey(entry) ? inMemory.get(entry) : Files.readString(file);
      Optional<ServiceException> refusal = store(service, entry, json);
      if (refusal.isPresent()) {
        String cause = String.valueOf(refusal.get().getMessage());
        Path kept = Files.createDirectories(folder.resolve("refused")).resolve(entry.fileName());
        Secrets.write(kept, json);
        log.error("the service refused a batch, which is kept as {}: {}", kept, cause);
        allTaken &=
            FAULTS_OF_CONTENT.contains(refusal.get().status())
                && Substitutes.forBatch(json, cause).stream()
                    .anyMatch(
                        substitute -> store(service, entry, Json.write(substitute)).isEmpty());
      }
      if (inMemory.remove(entry) == null || Files.exists(file)) {
        Files.delete(file);
      }
    }
    return allTaken;
  }

  /**
   * Returns the refusal if it is final. Any other failure is thrown, and the batch stays for later.
   */
  private static Optional<ServiceException> store(ServiceClient service, Entry entry, String json) {
    try {
      service.storeBatch(entry.assignment(), entry.attempt(), entry.number(), json);
      return Optional.empty();
    } catch (ServiceException e) {
      if (e.isTransient() || e.status() == ServiceException.UNAUTHORIZED) {
        throw e;
      }
      return Optional.of(e);
    }
  }

  private Set<Entry> entries() {
    Set<Entry> entries = new TreeSet<>(IN_ORDER);
    synchronized (listing) {
      entries.addAll(inMemory.keySet());
      for (String file : requireNonNullElse(folder.toFile().list(), new String[0])) {
        Matcher name = NAME.matcher(file);
        if (name.matches()) {
          UUID assignment = UUID.fromString(name.group(1));
          entries.add(new Entry(assignment, parseInt(name.group(2)), parseInt(name.group(3))));
        }
      }
    }
    return entries;
  }
}
