package io.pgtrial.traffic.trace;

import io.pgtrial.api.Json;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Stores steps as they are logged. A second file lists their addresses in the order of the replay,
 * so that an open transaction takes only a few bytes of memory for each step.
 */
final class StepFile implements Closeable {
  /** Where a step is in the file. */
  record Address(long offset, int length) {
    static final int BYTES = Long.BYTES + Integer.BYTES;

    void writeTo(DataOutputStream order) throws IOException {
      order.writeLong(offset);
      order.writeInt(length);
    }
  }

  interface Visitor<E extends Exception> {
    void visit(int position, Address address, Step step) throws E, IOException;
  }

  private final OutputStream steps;
  private long size;

  StepFile(Path file) throws IOException {
    steps = new BufferedOutputStream(Files.newOutputStream(file));
  }

  static DataOutputStream newOrder(Path file) throws IOException {
    return new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)));
  }

  static <E extends Exception> void read(Path file, Path orderFile, Visitor<E> visitor)
      throws E, IOException {
    long count = Files.size(orderFile) / Address.BYTES;
    try (RandomAccessFile steps = new RandomAccessFile(file.toFile(), "r");
        DataInputStream order =
            new DataInputStream(new BufferedInputStream(Files.newInputStream(orderFile)))) {
      for (int position = 0; position < count; position++) {
        Address address = new Address(order.readLong(), order.readInt());
        byte[] json = new byte[address.length()];
        steps.seek(address.offset());
        steps.readFully(json);
        visitor.visit(position, address, Json.MAPPER.readValue(json, Step.class));
      }
    }
  }

  Address add(Step step) throws IOException {
    byte[] json = Json.MAPPER.writeValueAsBytes(step);
    steps.write(json);
    size += json.length;
    return new Address(size - json.length, json.length);
  }

  @Override
  public void close() throws IOException {
    steps.close();
  }
}
