package io.pgtrial.disk;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Measures the device under a folder, by direct I/O at random places of a scratch file. The file
 * has no name once it is open, so not even a kill leaves it behind.
 */
public final class Meter implements AutoCloseable {
  /** The size of PostgreSQL's page. */
  public static final int SMALL_BYTES = 8 << 10;

  /** The largest request that cloud volumes count as one operation. */
  public static final int LARGE_BYTES = 256 << 10;

  private static final int FILL_BYTES = 4 << 20;
  private static final int LEAST_SAMPLES = 9;

  /** How long single requests took, in milliseconds. */
  public record Latency(double mean, double lowerQuartile) {}

  private interface Request {
    int at(ByteBuffer buffer, long offset) throws IOException;
  }

  private final FileChannel file;
  private final long fileBytes;

  /**
   * The file is filled with random bytes, since a volume may answer a hole or zeros without
   * reading.
   */
  public Meter(Path folder, long leastBytes) throws IOException {
    this.fileBytes = Math.ceilDiv(leastBytes, FILL_BYTES) * FILL_BYTES;
    this.file =
        FileChannel.open(
            folder.resolve(".pgtrial-meter-" + UUID.randomUUID()),
            CREATE_NEW,
            DELETE_ON_CLOSE,
            READ,
            WRITE,
            DSYNC,
            direct());
    try {
      for (long offset = 0; offset < fileBytes; ) {
        offset += file.write(randomBuffer(FILL_BYTES), offset);
      }
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /** Reads one page at a time. */
  public Latency readLatency(Duration length) throws IOException {
    return latency(file::read, length);
  }

  /** Writes one page at a time and waits until it is durable, as a commit does. */
  public Latency writeLatency(Duration length) throws IOException {
    return latency(file::write, length);
  }

  /**
   * Returns the reads a second at this queue depth. An uncounted lead-in of a quarter of the length
   * uses up any burst.
   */
  public double readRate(int bytes, int inFlight, Duration length)
      throws IOException, InterruptedException {
    LongAdder reads = new LongAdder();
    AtomicBoolean over = new AtomicBoolean();
    CountDownLatch reading = new CountDownLatch(inFlight);
    Callable<Boolean> reader =
        () -> {
          ByteBuffer buffer = buffer(bytes);
          reading.countDown();
          while (!over.get()) {
            file.read(buffer.clear(), randomOffset(bytes));
            reads.increment();
          }
          return true;
        };
    try (ExecutorService threads = Executors.newFixedThreadPool(inFlight)) {
      List<Future<Boolean>> readers =
          Stream.generate(() -> threads.submit(reader)).limit(inFlight).toList();
      double rate;
      try {
        reading.await();
        Thread.sleep(length.dividedBy(4));
        reads.reset();
        long start = System.nanoTime();
        Thread.sleep(length);
        rate = 1e9 * (double) reads.sum() / (double) (System.nanoTime() - start);
      } finally {
        over.set(true);
      }
      for (Future<Boolean> each : readers) {
        each.get();
      }
      return rate;
    } catch (ExecutionException e) {
      throw new IOException("a read failed: " + e.getMessage(), e);
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private Latency latency(Request request, Duration length) throws IOException {
    ByteBuffer buffer = randomBuffer(SMALL_BYTES);
    DoubleStream.Builder millis = DoubleStream.builder();
    long start = System.nanoTime();
    for (int done = 0;
        done < LEAST_SAMPLES || System.nanoTime() - start < length.toNanos();
        done++) {
      long before = System.nanoTime();
      request.at(buffer.clear(), randomOffset(SMALL_BYTES));
      millis.add((double) (System.nanoTime() - before) / 1e6);
    }
    double[] sorted = millis.build().sorted().toArray();
    return new Latency(Arrays.stream(sorted).average().orElseThrow(), sorted[sorted.length / 4]);
  }

  /**
   * Looks up the JDK's option for direct I/O. Naming its class in source would make javac warn,
   * with no way to suppress it.
   */
  private static OpenOption direct() {
    try {
      return (OpenOption)
          Class.forName("com.sun.nio.file.ExtendedOpenOption").getField("DIRECT").get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this JDK has no direct I/O", e);
    }
  }

  private long randomOffset(int bytes) {
    return ThreadLocalRandom.current().nextLong(fileBytes / bytes) * bytes;
  }

  private static ByteBuffer randomBuffer(int bytes) {
    byte[] random = new byte[bytes];
    ThreadLocalRandom.current().nextBytes(random);
    return buffer(bytes).put(random).flip();
  }

  /** Direct I/O needs memory that is aligned to the file system's blocks. */
  private static ByteBuffer buffer(int bytes) {
    return Arena.ofAuto().allocate(bytes, SMALL_BYTES).asByteBuffer();
  }
}
