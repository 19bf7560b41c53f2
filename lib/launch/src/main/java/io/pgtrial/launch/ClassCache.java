package io.pgtrial.launch;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The JDK's ahead-of-time cache of a program's loaded and linked classes, which is most of a JVM's
 * start. A cache lies beside the folders of the programs. A JVM ignores one that is missing, or
 * that another JDK or other jars have made.
 */
public final class ClassCache {
  /** With this variable set, each JVM writes its cache as it exits. */
  private static final String TRAINING = "PGTRIAL_TRAIN";

  private ClassCache() {}

  /**
   * Returns the options with which a JVM uses the cache of this name or, in training, writes it.
   */
  public static List<String> options(String name) {
    return System.getenv(TRAINING) == null
        ? optionsToRead(name)
        : List.of("-XX:AOTCacheOutput=" + file(name));
  }

  /** Returns the options for a JVM that shares another program's cache, and never writes it. */
  public static List<String> optionsToRead(String name) {
    return Files.exists(file(name))
        ? List.of("-XX:AOTCache=" + file(name), "-Xlog:aot*=off")
        : List.of();
  }

  private static Path file(String name) {
    return programsFolder().resolve("pgtrial-" + name + ".aot");
  }

  /** Returns the folder in which each program is a folder of jars. */
  public static Path programsFolder() {
    URI ownJar =
        URI.create(ClassCache.class.getProtectionDomain().getCodeSource().getLocation().toString());
    return Path.of(ownJar).resolve("../..").normalize();
  }
}
