package io.pgtrial.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * A loopback proxy that writes down what each client sends.
 *
 * <p>It leaves out the documented differences between the engine and pgbench: the names of prepared
 * statements, the round trip in which pgbench prepares each, and the engine's flush of statistics.
 */
final class WireTap implements AutoCloseable {
  private static final int UNKNOWN_TYPE = 705;

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final List<List<String>> connections = new CopyOnWriteArrayList<>();

  WireTap(int serverPort) throws IOException {
    threads.execute(() -> accept(serverPort));
  }

  int port() {
    return listener.getLocalPort();
  }

  /** The messages of each connection that executed anything, once all have closed. */
  List<List<String>> transcripts() throws IOException {
    close();
    return connections.stream().filter(messages -> !messages.isEmpty()).toList();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.close();
  }

  private void accept(int serverPort) {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
        client.setTcpNoDelay(true);
        server.setTcpNoDelay(true);
        List<String> messages = new ArrayList<>();
        connections.add(messages);
        threads.execute(
            () ->
                untilClosed(
                    client, () -> server.getInputStream().transferTo(client.getOutputStream())));
        threads.execute(
            () ->
                untilClosed(
                    server,
                    () ->
                        record(
                            new DataInputStream(client.getInputStream()),
                            server.getOutputStream(),
                            messages)));
      }
    } catch (IOException _) {
      // The listener was closed.
    }
  }

  private static void untilClosed(Socket destination, Closeable copying) {
    try (destination) {
      copying.close();
    } catch (IOException _) {
      // One side hung up, which is how every connection ends.
    }
  }

  private static void record(DataInputStream client, OutputStream server, List<String> messages)
      throws IOException {
    int startupLength = client.readInt();
    server.write(
        ByteBuffer.allocate(startupLength)
            .putInt(startupLength)
            .put(client.readNBytes(startupLength - 4))
            .array());
    Map<String, String> prepared = new HashMap<>();
    boolean justPrepared = false;
    while (true) {
      byte type = client.readByte();
      int length = client.readInt();
      ByteBuffer body = ByteBuffer.wrap(client.readNBytes(length - 4));
      server.write(
          ByteBuffer.allocate(1 + length).put(type).putInt(length).put(body.array()).array());
      String message =
          switch (type) {
            case 'Q' -> "Query " + text(body);
            case 'P' -> parse(body, prepared);
            case 'B' -> bind(body, prepared);
            case 'D' -> "Describe " + (char) body.get();
            case 'E' -> "Execute " + text(body) + " limit " + body.getInt();
            case 'S' -> justPrepared ? "" : "Sync";
            case 'p', 'X' -> "";
            default -> "Message " + (char) type;
          };
      justPrepared = type == 'P' && message.isEmpty();
      if (!message.isEmpty() && !message.contains("pg_stat_force_next_flush")) {
        messages.add(message);
      }
    }
  }

  private static String parse(ByteBuffer body, Map<String, String> prepared) {
    String name = text(body);
    String sql = text(body);
    List<Integer> types =
        Stream.generate(body::getInt)
            .limit(body.getShort())
            .filter(type -> type != 0 && type != UNKNOWN_TYPE)
            .toList();
    boolean firstTime = !name.isEmpty() && prepared.put(name, sql + types) == null;
    return firstTime ? "" : "Parse " + sql + types;
  }

  private static String bind(ByteBuffer body, Map<String, String> prepared) {
    String portal = text(body);
    String statement = prepared.getOrDefault(text(body), "unnamed");
    boolean binary = anyBinary(body);
    List<String> values = new ArrayList<>();
    for (int count = body.getShort(); count > 0; count--) {
      int length = body.getInt();
      values.add(
          length < 0 ? "(null)" : UTF_8.decode(body.slice(body.position(), length)).toString());
      body.position(body.position() + Math.max(0, length));
    }
    return "Bind "
        + portal
        + statement
        + values
        + (binary ? " binary" : "")
        + (anyBinary(body) ? " binary results" : "");
  }

  private static boolean anyBinary(ByteBuffer body) {
    return Stream.generate(body::getShort).limit(body.getShort()).toList().contains((short) 1);
  }

  private static String text(ByteBuffer body) {
    int start = body.position();
    while (body.get() != 0) {
      // Up to the terminator.
    }
    return UTF_8.decode(body.slice(start, body.position() - start - 1)).toString();
  }
}
