package io.pgtrial.plan.submission;

import java.util.Optional;

/** Refuses the versions of PostgreSQL that a variant cannot run. */
public final class OldVersions {
  private static final int OLDEST = 13;

  private OldVersions() {}

  /** Says why a version such as 12 or 9.6.24 is refused. An installation's name never is. */
  public static Optional<String> whyRefused(String version) {
    return version.matches("\\d{1,3}(\\.\\d+)*")
            && Integer.parseInt(version.replaceFirst("\\..*", "")) < OLDEST
        ? Optional.of(
            "PostgreSQL %1$s is too old: pgtrial runs %2$s and later. A dump of %1$s can be restored into those."
                .formatted(version, OLDEST))
        : Optional.empty();
  }
}
