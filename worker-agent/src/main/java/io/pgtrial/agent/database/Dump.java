package io.pgtrial.agent.database;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgtrial.postgres.ClientPrograms;
import io.pgtrial.postgres.Pipes;
import io.pgtrial.postgres.Processes;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** A dump in any of pg_dump's formats, read as the script that it stands for. */
public record Dump(Path path, boolean isArchive, boolean isGzipped) {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int MAGIC_BYTES = 8;
  private static final String GZIP = "\u001f\u008b";
  private static final Map<String, String> OTHER_COMPRESSIONS =
      Map.of(
          "(\u00b5/\u00fd",
          "zstd",
          "\u0004\"M\u0018",
          "lz4",
          "BZh",
          "bzip2",
          "\u00fd7zXZ",
          "xz",
          "PK\u0003\u0004",
          "zip");

  /** Identifies a dump's format, or throws an exception that says why the file cannot be a dump. */
  public static Dump at(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      if (!Files.exists(path.resolve("toc.dat"))) {
        throw new IOException(
            path + " is a folder with no toc.dat, so it is not a dump in directory format");
      }
      return new Dump(path, true, false);
    }
    boolean gzipped = magic(path, false).startsWith(GZIP);
    String magic = magic(path, gzipped);
    if (magic.isEmpty()) {
      throw new IOException(path + " is empty");
    }
    for (Map.Entry<String, String> compression : OTHER_COMPRESSIONS.entrySet()) {
      if (magic.startsWith(compression.getKey())) {
        throw new IOException(
            "%s is compressed with %s. Decompress it, or compress it with gzip."
                .formatted(path, compression.getValue()));
      }
    }
    return new Dump(path, magic.startsWith("PGDMP") || magic.startsWith("toc.dat"), gzipped);
  }

  /**
   * Opens the script.
   *
   * @param clients only an archive needs them
   * @param withRows if false, an archive's rows are left out
   */
  DumpScript script(ClientPrograms clients, boolean withRows) throws IOException {
    if (!isArchive) {
      return plainScript();
    }
    String options = " --create --file=-" + (withRows ? "" : " --schema-only");
    return new DumpScript(
        Pipes.outputOf(
            Processes.tied(
                List.of(
                    "/bin/sh",
                    "-c",
                    isGzipped
                        ? "gzip -dc <\"$2\" | \"$1\"" + options
                        : "exec \"$1\"" + options + " -- \"$2\"",
                    "sh",
                    clients.program("pg_restore").toString(),
                    path.toString()))));
  }

  /**
   * Windows tools write a byte order mark, and PowerShell redirects a program's output as UTF-16.
   */
  private DumpScript plainScript() throws IOException {
    BOMInputStream bytes =
        BOMInputStream.builder()
            .setInputStream(open(path, isGzipped))
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    return new DumpScript(
        bytes.hasBOM() && !bytes.hasBOM(ByteOrderMark.UTF_8)
            ? ReaderInputStream.builder()
                .setReader(new InputStreamReader(bytes, Charset.forName(bytes.getBOMCharsetName())))
                .setCharset(UTF_8)
                .get()
            : bytes);
  }

  private static String magic(Path path, boolean gzipped) throws IOException {
    try (InputStream start = open(path, gzipped)) {
      return new String(start.readNBytes(MAGIC_BYTES), ISO_8859_1);
    }
  }

  private static InputStream open(Path path, boolean gzipped) throws IOException {
    return gzipped
        ? new GZIPInputStream(Files.newInputStream(path), BUFFER_BYTES)
        : Files.newInputStream(path);
  }
}
