package io.pgtrial.api.client;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Decides which TLS certificates a service may present. */
final class Trust {
  static final String VARIABLE = "PGTRIAL_CA_FILE";

  private Trust() {}

  /**
   * Trusts only the certificates in the file that {@code PGTRIAL_CA_FILE} names. The result is
   * empty if the variable is unset, which leaves the JDK's own.
   */
  static Optional<SSLContext> fromEnvironment() {
    String file = System.getenv().getOrDefault(VARIABLE, "");
    return file.isEmpty() ? Optional.empty() : Optional.of(of(file));
  }

  private static SSLContext of(String file) {
    try (InputStream pem = Files.newInputStream(Path.of(file))) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        store.setCertificateEntry("authority " + store.size(), certificate);
      }
      TrustManagerFactory managers =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      managers.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, managers.getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw ServiceException.untrusted(VARIABLE + " must name a file of PEM certificates: " + e);
    }
  }
}
