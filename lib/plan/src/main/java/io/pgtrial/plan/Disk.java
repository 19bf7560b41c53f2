package io.pgtrial.plan;

import static io.pgtrial.document.ValueType.DURATION;
import static io.pgtrial.document.ValueType.SIZE;
import static io.pgtrial.document.ValueType.wholeNumber;
import static java.util.stream.Collectors.joining;

import io.pgtrial.document.Durations;
import io.pgtrial.document.Field;
import io.pgtrial.document.Given;
import io.pgtrial.document.Key;
import io.pgtrial.document.Keys;
import io.pgtrial.document.Node;
import io.pgtrial.document.Sizes;
import io.pgtrial.document.ValueType;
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

  private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9.-]{0,39}");

  private static final ValueType<Duration> DELAY =
      DURATION.only(
          delay ->
              delay.compareTo(Duration.ofNanos(10_000)) >= 0
                  && delay.compareTo(Duration.ofMillis(100)) <= 0,
          "a latency from 10us to 100ms");

  private static final Keys KEYS = new Keys();
  private static final Key<String> LIKE =
      KEYS.add(
          "like",
          ValueType.NAME.readBy(Disk::name),
          "The named disk that supplies the figures which are not given.");
  private static final Key<Duration> LATENCY = KEYS.add("latency", DELAY, "Of one read.");
  private static final Key<Duration> WRITE_LATENCY =
      KEYS.add("write_latency", DELAY, "Of one durable write. Default: latency.");
  private static final Key<Long> IOPS =
      KEYS.add(
          "iops",
          wholeNumber(100, 100_000_000),
          "The most reads and writes a second. Default: no limit.");
  private static final Key<Long> THROUGHPUT =
      KEYS.add(
          "throughput",
          size("[/ ]s(ec(ond)?)?$", 1 << 20, 1L << 40, "the bytes a second, from 1MB to 1TB"),
          "The most bytes a second. Default: no limit.");
  private static final Key<Long> READ_AHEAD =
      KEYS.add(
          "read_ahead",
          size("$", 0, 64 << 20, "a size from 0kB to 64MB"),
          "The kernel's read-ahead on the device. Default: 128kB.");

  /** A disk is written as a name, as a latency alone, or as keys with figures. */
  public static final ValueType<Disk> TYPE =
      new ValueType<>(Disk::read, KEYS.schema()).where("type", List.of("string", "object"));

  public static Disk named(String name) {
    return new Disk(name, null, null, null, null, null);
  }

  public static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }

  private static Optional<Disk> read(Field field) {
    if (field.node() instanceof Node.Scalar scalar) {
      return Durations.parse(scalar.text()).isPresent()
          ? DELAY.read(field).map(latency -> new Disk(null, latency, null, null, null, null))
          : name(field).map(Disk::named);
    }
    if (field.node() instanceof Node.Sequence) {
      field.expected("one disk");
      return Optional.empty();
    }
    return KEYS.read(field).map(Disk::read);
  }

  private static Disk read(Given given) {
    if (given.find(LIKE).map(Disk::named).equals(Optional.of(HOST))) {
      given.reject(LIKE, "the host's disk has no known figures; pgtrial disk measure prints them");
    }
    if (!given.has(LIKE) && !given.has(LATENCY)) {
      given.reject(LATENCY, "a disk needs a latency, or the name of a disk that it is like");
    }
    return new Disk(
        given.find(LIKE).orElse(null),
        given.find(LATENCY).orElse(null),
        given.find(WRITE_LATENCY).orElse(null),
        given.find(IOPS).orElse(null),
        given.find(THROUGHPUT).orElse(null),
        given.find(READ_AHEAD).orElse(null));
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

  private static ValueType<Long> size(String suffix, long least, long most, String expectation) {
    return SIZE.readBy(Field::text)
        .map(text -> Sizes.parse(text.strip().replaceFirst(suffix, "")).orElse(-1L))
        .only(bytes -> bytes >= least && bytes <= most, expectation + ", with its unit");
  }
}
