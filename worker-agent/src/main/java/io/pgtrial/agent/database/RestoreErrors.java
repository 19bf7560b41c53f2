package io.pgtrial.agent.database;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns what psql prints during a restore into the cause of its failure, with advice. */
final class RestoreErrors {
  private static final int QUOTED_LINES = 8;
  private static final Pattern ROUTINE = Pattern.compile("psql:\\S+ (NOTICE|WARNING):.*");
  private static final Pattern ERROR = Pattern.compile("psql:\\S+ ERROR: +(.*)");

  /** pg_dump writes the schema of every object that is not PostgreSQL's own. */
  private static final Pattern MISSING =
      Pattern.compile(
          "(?:schema \"(?<schema>[\\w-]+)|[a-z ]+ \"?(?<object>[\\w-]+\\.[\\w-]+))(?:\"|\\(.*\\)) does not exist.*");

  private final boolean hasLineNumbers;
  private final Deque<String> quoted = new ArrayDeque<>();
  private String error = "";

  /** The lines of an archive's script mean nothing to its owner, who has never seen them. */
  RestoreErrors(Dump dump) {
    this.hasLineNumbers = !dump.isArchive();
  }

  /** Keeps the first lines of the server's error, or else the last that psql printed. */
  synchronized void add(String line) {
    Matcher ofServer = ERROR.matcher(line);
    if (ofServer.matches()) {
      error = ofServer.group(1);
      quoted.clear();
    }
    if (!ROUTINE.matcher(line).matches() && (error.isEmpty() || quoted.size() < QUOTED_LINES)) {
      quoted.add(
          line.replaceFirst("^psql:<stdin>:(\\d+):", hasLineNumbers ? "line $1:" : "").strip());
      if (quoted.size() > QUOTED_LINES) {
        quoted.removeFirst();
      }
    }
  }

  /** The advice comes first, since all that follows an error may be masked as part of it. */
  synchronized String inWords() {
    return advice() + String.join("\n", quoted);
  }

  private String advice() {
    Matcher missing = MISSING.matcher(error);
    if (!missing.matches()) {
      return "";
    }
    String schema = missing.group("schema");
    return "it needs %s, and does not create it. A dump of only some schemas or tables lacks what they refer to, and so does one from Supabase's tool. Dump the whole database with pg_dump --format=custom%s.\n"
        .formatted(
            schema == null ? missing.group("object") : "the schema " + schema,
            schema == null ? "" : ", or add --schema=" + schema);
  }
}
