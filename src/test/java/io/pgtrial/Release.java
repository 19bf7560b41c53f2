package io.pgtrial;

import io.pgtrial.api.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import tools.jackson.databind.JsonNode;

/**
 * What {@link Freeze} kept of one release, in {@code src/test/releases}. None of it is ever edited.
 */
record Release(Path folder) {
  static final Path ALL = Path.of("releases").toAbsolutePath();

  /** The name in the config of the agent whose state is kept. */
  static final String HOST = "lab-1";

  /**
   * What the release gave for its warehouse.
   *
   * @param token a viewer's, which is in the warehouse and never expires
   * @param routes the JSON for each path
   * @param rows for each reporting view
   * @param spooledRun the run whose last results are only in the spool
   */
  record Answers(
      String token,
      Map<String, JsonNode> routes,
      Map<String, List<JsonNode>> rows,
      String spooledRun) {}

  static List<Release> all() throws IOException {
    try (Stream<Path> folders = Files.list(ALL)) {
      return folders.sorted().map(Release::new).toList();
    }
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  List<String> lines(String name) throws IOException {
    return Files.readAllLines(file(name));
  }

  Answers answers() throws IOException {
    try (InputStream json = new GZIPInputStream(Files.newInputStream(file("answers.json.gz")))) {
      return Json.MAPPER.readValue(json, Answers.class);
    }
  }

  void write(Answers answers) throws IOException {
    try (OutputStream json = new GZIPOutputStream(Files.newOutputStream(file("answers.json.gz")))) {
      Json.MAPPER.writeValue(json, answers);
    }
  }

  /**
   * The places at which a later value lacks or changes what an earlier one had. It may have more
   * fields.
   */
  static List<String> losses(String place, JsonNode earlier, JsonNode later) {
    if (earlier.isObject() && later.isObject()) {
      return earlier
          .propertyStream()
          .flatMap(
              field ->
                  losses(place + "/" + field.getKey(), field.getValue(), later.path(field.getKey()))
                      .stream())
          .toList();
    }
    if (earlier.isArray() && later.isArray() && earlier.size() == later.size()) {
      return IntStream.range(0, earlier.size())
          .boxed()
          .flatMap(
              index -> losses(place + "/" + index, earlier.get(index), later.get(index)).stream())
          .toList();
    }
    return earlier.equals(later)
        ? List.of()
        : List.of(
            place + " was " + earlier + ", and is " + (later.isMissingNode() ? "gone" : later));
  }

  @Override
  public String toString() {
    return folder.getFileName().toString();
  }
}
