package io.pgtrial.agent.jdbc;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.util.function.Consumer;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/** Gives pgjdbc sockets with a {@link RowFilter}. Public because pgjdbc loads it by name. */
public final class FilteringSocketFactory extends SocketFactory {
  /** Receives the filter of the connection that the current thread is opening. */
  static final ScopedValue<Consumer<RowFilter>> OPENER = ScopedValue.newInstance();

  @Override
  public Socket createSocket() {
    // A cancel request opens a socket too, and has no use for a filter.
    return OPENER.isBound() ? new FilteredSocket(OPENER.get()) : new Socket();
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    throw unconnectedOnly();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress localHost, int localPort)
      throws IOException {
    throw unconnectedOnly();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    throw unconnectedOnly();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort)
      throws IOException {
    throw unconnectedOnly();
  }

  private static IOException unconnectedOnly() {
    return new SocketException("pgjdbc asks for unconnected sockets only");
  }

  private static final class FilteredSocket extends Socket {
    private final Consumer<RowFilter> opener;
    private @Nullable RowFilter filter;

    FilteredSocket(Consumer<RowFilter> opener) {
      super(Proxy.NO_PROXY);
      this.opener = opener;
    }

    @Override
    public InputStream getInputStream() throws IOException {
      if (filter == null) {
        filter = new RowFilter(super.getInputStream());
        opener.accept(filter);
      }
      return filter;
    }
  }
}
