package io.pgtrial.sql;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Follows the lines with which pg_dump and pg_dumpall open and close their output. A dump that was
 * cut between two statements is valid SQL, so only those lines show that it is not whole.
 */
public final class DumpFrame {
  /** Says what is wrong with a file that {@link #isCutShort}, after its name. */
  public static final String CUT_SHORT =
      " has been cut short: it begins as pg_dump's output does, and lacks its closing lines. Indexes and constraints come last, so they would be missing. Dump or copy it again.";

  /** Some tools remove the comments, and leave the other lines. */
  private static final Pattern LINE =
      Pattern.compile(
          "(?m)^(?:-- PostgreSQL database (?:cluster )?dump( complete)?\\r?$|\\\\(un)?restrict |SELECT pg_catalog\\.set_config\\('search_path', '', false\\))");

  private boolean isOfPgDump;
  private int openComments;
  private boolean restricted;

  /** Reads the next part of a script. No line may be split between two parts. */
  public DumpFrame read(String text) {
    for (MatchResult line : LINE.matcher(text).results().toList()) {
      isOfPgDump = true;
      if (line.group().startsWith("--")) {
        openComments += line.group(1) == null ? 1 : -1;
      } else if (line.group().startsWith("\\")) {
        restricted = line.group(2) == null;
      }
    }
    return this;
  }

  /** Whether pg_dump wrote the script, and not a person. */
  public boolean isOfPgDump() {
    return isOfPgDump;
  }

  public boolean isCutShort() {
    return openComments > 0 || restricted;
  }
}
