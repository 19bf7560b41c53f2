package io.pgtrial.traffic.trace;

import io.pgtrial.traffic.log.LogReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Sorts a log's files by their first times, since rotated files' names may run backwards. */
final class LogOrder {
  private static final int FIRST_BYTES = 1 << 20;

  private LogOrder() {}

  /** A file that shows no time near its start stays after the one that was given before it. */
  static List<Path> of(List<Path> files) {
    List<Map.Entry<Path, Long>> timed = new ArrayList<>();
    for (Path file : files) {
      long before = timed.isEmpty() ? 0 : timed.getLast().getValue();
      timed.add(Map.entry(file, files.size() == 1 ? 0 : firstMicros(file, before)));
    }
    return timed.stream().sorted(Map.Entry.comparingByValue()).map(Map.Entry::getKey).toList();
  }

  private static long firstMicros(Path file, long otherwise) {
    List<Long> times = new ArrayList<>();
    LogReader reader = new LogReader(event -> times.add(event.origin().micros()));
    try (InputStream content = Files.newInputStream(file)) {
      reader.read("", new ByteArrayInputStream(content.readNBytes(FIRST_BYTES)));
      reader.finish();
    } catch (IOException _) {
      // Reading the whole file will give the same error, with the file's name.
    }
    return times.stream().filter(micros -> micros > 0).findFirst().orElse(otherwise);
  }
}
