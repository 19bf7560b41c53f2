package io.pgtrial.postgres;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.util.Base64;

/** A self-signed certificate for 127.0.0.1, and its key, as PEM files. */
public record TestCertificate(Path certificate, Path key) {
  public static TestCertificate create(Path folder) throws Exception {
    Path store = folder.resolve("store.p12");
    Processes.run(
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
            "-genkeypair",
            "-keyalg",
            "EC",
            "-alias",
            "a",
            "-dname",
            "CN=127.0.0.1",
            "-ext",
            "SAN=ip:127.0.0.1",
            "-keystore",
            store.toString(),
            "-storepass",
            "secret"));
    KeyStore keys = KeyStore.getInstance(store.toFile(), "secret".toCharArray());
    TestCertificate made =
        new TestCertificate(
            Files.writeString(
                folder.resolve("server.crt"),
                pem("CERTIFICATE", keys.getCertificate("a").getEncoded())),
            Files.writeString(
                folder.resolve("server.key"),
                pem("PRIVATE KEY", keys.getKey("a", "secret".toCharArray()).getEncoded())));
    Files.setPosixFilePermissions(made.key, PosixFilePermissions.fromString("rw-------"));
    return made;
  }

  private static String pem(String kind, byte[] bytes) {
    return "-----BEGIN "
        + kind
        + "-----\n"
        + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes)
        + "\n-----END "
        + kind
        + "-----\n";
  }
}
