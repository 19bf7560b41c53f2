package io.pgtrial.plan;

import static java.util.stream.Collectors.joining;

import io.pgtrial.document.Durations;
import io.pgtrial.document.Field;
import io.pgtrial.document.Node;
import io.pgtrial.document.Sizes;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A disk as a plan or an agent's config describes it. Figures that are absent come from the disk
 * that it is like; a limit that neither has is no limit.
 *
 * @param like the name of a disk that the agent knows
 * @param latency of one read
 * @param writeLatency of one durable write; the same as a read's unless it is stated
 * @param throughput in bytes a second, which reads and writes share, as they do {@code iops}
 */
public record Disk(
    @Nullable String like,
    @Nullable Duration latency,
    @Nullable Duration writeLatency,
    @Nullable Long iops,
    @Nullable Long throughput,
    @Nullable Long readAhead) {
  /** The real disk under the agent's data folder. */
  public static final Disk HOST = named("host");

  static final List<String> KEYS =
      List.of("like", "latency", "write_latency", "iops", "throughput", "read_ahead");

  private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9.-]{0,39}");
  private static final Duration SHORTEST = Duration.ofNanos(10_000);
  private static final Duration LONGEST = Duration.ofMillis(100);

  public static Disk named(String name) {
    return new Disk(name, null, null, null, null, null);
  }

  public static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }

  /** Reads a name, a latency alone, or keys with figures. */
  public static Optional<Disk> read(Field field) {
    if (field.node() instanceof Node.Scalar scalar) {
      return Durations.parse(scalar.text()).isPresent()
          ? latency(field).map(latency -> new Disk(null, latency, null, null, null, null))
          : name(field).map(Disk::named);
    }
    if (field.node() instanceof Node.Sequence) {
      field.expected("one disk");
      return Optional.empty();
    }
    if (!field.isPresent() || !field.expectKeys(KEYS)) {
      return Optional.empty();
    }
    Optional<String> like = name(field.get("like"));
    if (like.map(Disk::named).equals(Optional.of(HOST))) {
      field
          .get("like")
          .reject("the host's disk has no known figures; pgtrial disk measure prints them");
    }
    if (!field.get("like").isPresent() && !field.get("latency").isPresent()) {
      field.get("latency").reject("a disk needs a latency, or the name of a disk that it is like");
    }
    return Optional.of(
        new Disk(
            like.orElse(null),
            latency(field.get("latency")).orElse(null),
            latency(field.get("write_latency")).orElse(null),
            field.get("iops").integer(100, 100_000_000).orElse(null),
            size(
                    field.get("throughput"),
                    "[/ ]s(ec(ond)?)?$",
                    1 << 20,
                    1L << 40,
                    "the bytes a second, from 1MB to 1TB")
                .orElse(null),
            size(field.get("read_ahead"), "$", 0, 64 << 20, "a size from 0kB to 64MB")
                .orElse(null)));
  }

  /** Fills the figures that this disk lacks from the other. */
  public Disk over(Disk other) {
    return new Disk(
        like,
        latency == null ? other.latency : latency,
        writeLatency == null ? other.writeLatency : writeLatency,
        iops == null ? other.iops : iops,
        throughput == null ? other.throughput : throughput,
        readAhead == null ? other.readAhead : readAhead);
  }

  /** Returns a short, unique name, such as {@code gp3} or {@code 1ms-3000iops}. */
  public String label() {
    return Stream.of(
            like,
            latency == null ? null : millis(latency),
            writeLatency == null ? null : "write" + millis(writeLatency),
            iops == null ? null : iops + "iops",
            throughput == null ? null : Machine.size(throughput) + "/s",
            readAhead == null ? null : "ahead" + Machine.size(readAhead))
        .filter(Objects::nonNull)
        .collect(joining("-"));
  }

  private static String millis(Duration duration) {
    return BigDecimal.valueOf(duration.toNanos(), 6).stripTrailingZeros().toPlainString() + "ms";
  }

  private static Optional<String> name(Field field) {
    Optional<String> name = field.text().map(text -> text.strip().toLowerCase(Locale.ROOT));
    if (name.isPresent() && !isName(name.get())) {
      field.expected(
          "the name of a disk, such as gp3 or host, or a latency with its unit, such as 1ms; a plan names no path or device");
    }
    return name.filter(Disk::isName);
  }

  private static Optional<Duration> latency(Field field) {
    Optional<Duration> latency = field.duration();
    if (latency
        .filter(each -> each.compareTo(SHORTEST) < 0 || each.compareTo(LONGEST) > 0)
        .isPresent()) {
      field.expected("a latency from 10us to 100ms");
    }
    return latency;
  }

  private static Optional<Long> size(
      Field field, String suffix, long least, long most, String expectation) {
    Optional<Long> bytes =
        field
            .text()
            .flatMap(text -> Sizes.parse(text.strip().replaceFirst(suffix, "")))
            .filter(each -> each >= least && each <= most);
    if (bytes.isEmpty() && field.node() instanceof Node.Scalar) {
      field.expected(expectation + ", with its unit");
    }
    return bytes;
  }
}
