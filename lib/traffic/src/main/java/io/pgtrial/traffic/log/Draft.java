package io.pgtrial.traffic.log;

import org.jspecify.annotations.Nullable;

/** An entry to which later lines of its source may still belong. */
interface Draft {
  /** Adds the source's next line, and returns false if it is no part of this entry. */
  boolean take(Line line);

  /** Notes that the source's next line belongs to no entry at all. */
  default void interrupt(Line line) {}

  /**
   * Notes that the file ends inside this entry's last line. Returns whether it has lost by that.
   */
  default boolean endAbruptly() {
    return false;
  }

  /** Returns the entry, or null if too little of it is there. */
  @Nullable Entry entry();
}
