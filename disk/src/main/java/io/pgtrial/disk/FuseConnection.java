package io.pgtrial.disk;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/**
 * The kernel's FUSE protocol, version 7.31, for a file system that is one file of a fixed size. The
 * offsets are those of the structures in {@code linux/fuse.h}. One thread uses a connection.
 *
 * <p>The Java bindings of libfuse offer only its synchronous interface, which would take a sleeping
 * thread for each request in flight.
 */
final class FuseConnection {
  static final int GET_ATTRIBUTES = 3;
  static final int OPEN = 14;
  static final int READ = 15;
  static final int WRITE = 16;
  static final int STATISTICS = 17;
  static final int RELEASE = 18;
  static final int INITIALIZE = 26;
  static final int ALLOCATE = 43;

  static final int NOT_IMPLEMENTED = 38;
  static final int NOT_SUPPORTED = 95;

  private static final int PAGE_BYTES = 4096;
  private static final int LARGEST_REQUEST_BYTES = 1 << 20;
  private static final int REQUEST_HEADER = 40;
  private static final int TRANSFER_ARGUMENTS = 40;
  private static final int REPLY_HEADER = 16;
  private static final short READABLE = 1;

  /** The flags FUSE_ASYNC_READ, FUSE_BIG_WRITES, FUSE_ASYNC_DIO and FUSE_MAX_PAGES. */
  private static final int CAPABILITIES = 1 | 1 << 5 | 1 << 15 | 1 << 22;

  /** The kernel's default of 12 would cap the disk's queue. */
  private static final short MOST_IN_FLIGHT = 1024;

  private final int descriptor;
  private final MemorySegment request =
      Arena.global().allocate(LARGEST_REQUEST_BYTES + PAGE_BYTES, PAGE_BYTES);
  private final MemorySegment reply =
      Arena.global().allocate(LARGEST_REQUEST_BYTES + PAGE_BYTES, PAGE_BYTES);
  private final MemorySegment polled = Arena.global().allocate(JAVA_LONG);
  private final MemorySegment timeout = Arena.global().allocate(JAVA_LONG, 2);

  FuseConnection(Path mountPoint) throws IOException {
    this.descriptor = SystemCalls.open(Path.of("/dev/fuse"));
    SystemCalls.mountFuse(descriptor, mountPoint);
    polled.set(JAVA_INT, 0, descriptor);
    polled.set(JAVA_SHORT, 4, READABLE);
  }

  /** Waits less than a second for a request, which the methods below then describe. */
  boolean receive(long timeoutNanos) {
    timeout.setAtIndex(JAVA_LONG, 1, timeoutNanos);
    return SystemCalls.poll(polled, timeout)
        && SystemCalls.read(descriptor, request.address(), request.byteSize()) > 0;
  }

  /** The kernel ends the connection once the file is unmounted and nothing has it open. */
  boolean hasEnded() {
    return (polled.get(JAVA_SHORT, 6) & ~READABLE) != 0;
  }

  int operation() {
    return request.get(JAVA_INT, 4);
  }

  long id() {
    return request.get(JAVA_LONG, 8);
  }

  /** Where in the file a read, a write or an allocation begins. */
  long offset() {
    return request.get(JAVA_LONG, REQUEST_HEADER + 8);
  }

  int transferBytes() {
    return request.get(JAVA_INT, REQUEST_HEADER + 16);
  }

  long writtenDataAddress() {
    return request.address() + REQUEST_HEADER + TRANSFER_ARGUMENTS;
  }

  long allocationBytes() {
    return request.get(JAVA_LONG, REQUEST_HEADER + 16);
  }

  int allocationMode() {
    return request.get(JAVA_INT, REQUEST_HEADER + 24);
  }

  /** Returns the address at which to put the data before calling {@link #answerRead}. */
  long readDataAddress() {
    return reply.address() + REPLY_HEADER;
  }

  void answerRead(long id, int bytes) {
    send(id, 0, bytes);
  }

  void answerWrite(long id, int bytes) {
    reply.set(JAVA_INT, REPLY_HEADER, bytes);
    send(id, 0, 8);
  }

  /** Answers with an errno value, or with 0 for success. */
  void answer(int error) {
    send(id(), error, 0);
  }

  void answerInitialize() {
    MemorySegment body = emptyBody(64);
    body.set(JAVA_INT, 0, 7);
    body.set(JAVA_INT, 4, 31);
    body.set(JAVA_INT, 12, CAPABILITIES);
    body.set(JAVA_SHORT, 16, MOST_IN_FLIGHT);
    body.set(JAVA_SHORT, 18, MOST_IN_FLIGHT);
    body.set(JAVA_INT, 20, LARGEST_REQUEST_BYTES);
    body.set(JAVA_SHORT, 28, (short) (LARGEST_REQUEST_BYTES / SystemCalls.pageBytes()));
    send(body);
  }

  /**
   * Answers with attributes that never expire: inode 1, a regular file of mode 0600 with one link.
   */
  void answerAttributes(long fileBytes) {
    MemorySegment body = emptyBody(104);
    body.set(JAVA_LONG, 0, Integer.MAX_VALUE);
    body.set(JAVA_LONG, 16, 1);
    body.set(JAVA_LONG, 24, fileBytes);
    body.set(JAVA_INT, 76, 0100600);
    body.set(JAVA_INT, 80, 1);
    send(body);
  }

  /** Answers statfs. The loop device takes the block size as the unit of its discards. */
  void answerStatistics() {
    MemorySegment body = emptyBody(80);
    body.set(JAVA_INT, 40, PAGE_BYTES);
    send(body);
  }

  /** Answers an open with FOPEN_DIRECT_IO, which bypasses the page cache. */
  void answerOpen() {
    MemorySegment body = emptyBody(16);
    body.set(JAVA_INT, 8, 1);
    send(body);
  }

  private MemorySegment emptyBody(int bytes) {
    return reply.asSlice(REPLY_HEADER, bytes).fill((byte) 0);
  }

  private void send(MemorySegment body) {
    send(id(), 0, (int) body.byteSize());
  }

  /**
   * Sends a reply. It can fail only if the kernel has abandoned the request, so a failure is
   * ignored.
   */
  private void send(long id, int error, int bodyBytes) {
    reply.set(JAVA_INT, 0, REPLY_HEADER + bodyBytes);
    reply.set(JAVA_INT, 4, -error);
    reply.set(JAVA_LONG, 8, id);
    SystemCalls.write(descriptor, reply.address(), REPLY_HEADER + (long) bodyBytes);
  }
}
