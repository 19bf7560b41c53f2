package io.pgtrial.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Serves a backing file through FUSE, and holds each read and write until its {@link Throttle} says
 * that it is due. One thread {@link #serve serves}; any other may change the timing and read the
 * counters.
 *
 * <p>No thread of this process may open the served file, or the file system on top of it. If the
 * process were killed meanwhile, that thread would wait in the kernel for an answer that cannot
 * come.
 */
final class DelayedFile {
  /** A change of timing is noticed within this time. */
  private static final long LONGEST_WAIT_NANOS = 200_000_000;

  private record Held(long id, long dueNanos, long offset, int bytes, boolean isWrite) {}

  private final FuseConnection kernel;
  private final int backing;
  private final long fileBytes;
  private final PriorityQueue<Held> held =
      new PriorityQueue<>(Comparator.comparingLong(Held::dueNanos));
  private final AtomicLong answered = new AtomicLong();
  private final AtomicLong lateNanos = new AtomicLong();
  private volatile Timing timing = Timing.FULL_SPEED;
  private Throttle throttle = new Throttle(Timing.FULL_SPEED, System.nanoTime());

  DelayedFile(Path backingFile, Path mountPoint) throws IOException {
    this.fileBytes = Files.size(backingFile);
    this.backing = SystemCalls.open(backingFile);
    this.kernel = new FuseConnection(mountPoint);
  }

  /** Requests that are still held are answered at once. */
  void setTiming(Timing next) {
    timing = next;
  }

  Lateness lateness() {
    return new Lateness(answered.get(), lateNanos.get());
  }

  /** Writes the backing file out, so that the host does not do it during a trial. */
  void flush() throws IOException {
    if (!SystemCalls.sync(backing)) {
      throw cannot("write");
    }
  }

  /** Serves requests until the kernel has released the file, or until a failure. */
  void serve(Consumer<Throwable> onFailure) {
    try {
      SystemCalls.behaveLikeADevice();
      while (!kernel.hasEnded()) {
        step();
      }
    } catch (IOException | RuntimeException | Error e) {
      onFailure.accept(e);
    }
  }

  private void step() throws IOException {
    adoptTiming();
    Held next = held.peek();
    long wait =
        next == null
            ? LONGEST_WAIT_NANOS
            : Math.min(LONGEST_WAIT_NANOS, next.dueNanos() - System.nanoTime());
    if (wait <= 0) {
      answer(held.remove());
    } else if (next != null && throttle.isBookedUntil(next.dueNanos())) {
      // New requests would only queue, so leaving them with the kernel saves a wake-up for each.
      LockSupport.parkNanos(wait);
    } else if (kernel.receive(wait)) {
      adoptTiming();
      handle();
    }
  }

  private void adoptTiming() throws IOException {
    if (!throttle.timing.equals(timing)) {
      throttle = new Throttle(timing, System.nanoTime());
      while (!held.isEmpty()) {
        answer(held.remove());
      }
    }
  }

  /**
   * Handles one request. A flush is not implemented and so costs nothing, since a network volume
   * has no volatile write cache.
   */
  private void handle() throws IOException {
    switch (kernel.operation()) {
      case FuseConnection.READ -> {
        // If the host must read the data, it does so while the request is held.
        SystemCalls.prefetch(backing, hold(false), kernel.transferBytes());
      }
      case FuseConnection.WRITE -> {
        if (SystemCalls.writeAt(
                backing, kernel.writtenDataAddress(), kernel.transferBytes(), hold(true))
            != kernel.transferBytes()) {
          throw cannot("write");
        }
      }
      case FuseConnection.ALLOCATE ->
          kernel.answer(
              SystemCalls.allocate(
                      backing, kernel.allocationMode(), kernel.offset(), kernel.allocationBytes())
                  ? 0
                  : FuseConnection.NOT_SUPPORTED);
      case FuseConnection.INITIALIZE -> kernel.answerInitialize();
      case FuseConnection.GET_ATTRIBUTES -> kernel.answerAttributes(fileBytes);
      case FuseConnection.STATISTICS -> kernel.answerStatistics();
      case FuseConnection.OPEN -> kernel.answerOpen();
      case FuseConnection.RELEASE -> kernel.answer(0);
      default -> kernel.answer(FuseConnection.NOT_IMPLEMENTED);
    }
  }

  /** Holds the request that has just come, and returns its offset. */
  private long hold(boolean isWrite) {
    int bytes = kernel.transferBytes();
    long due = throttle.due(System.nanoTime(), bytes, isWrite);
    held.add(new Held(kernel.id(), due, kernel.offset(), bytes, isWrite));
    return kernel.offset();
  }

  private void answer(Held request) throws IOException {
    if (!request.isWrite()
        && SystemCalls.readAt(backing, kernel.readDataAddress(), request.bytes(), request.offset())
            != request.bytes()) {
      throw cannot("read");
    }
    lateNanos.addAndGet(Math.max(0, System.nanoTime() - request.dueNanos()));
    answered.incrementAndGet();
    if (request.isWrite()) {
      kernel.answerWrite(request.id(), request.bytes());
    } else {
      kernel.answerRead(request.id(), request.bytes());
    }
  }

  private static IOException cannot(String verb) {
    return new IOException(
        "cannot " + verb + " the file behind the disk; the host's file system may be full");
  }
}
