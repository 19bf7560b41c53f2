package io.pgtrial.driver.keys;

import io.pgtrial.traffic.trace.Step;
import org.jspecify.annotations.Nullable;

/** One key that a step generated in the rehearsal. */
final class Draw {
  final Key key;
  final int position;
  final int logged;
  final int session;

  /** The row that the key was stored in, or null if it went into none. */
  final @Nullable Traits row;

  /** The position of the last step of the draw's transaction. */
  int lastOfTransaction = Integer.MAX_VALUE;

  boolean isCommitted;

  /** The value that the key is to have, once that is decided. */
  @Nullable String value;

  Draw(Key key, int position, Step step, @Nullable Traits row) {
    this.key = key;
    this.position = position;
    this.logged = step.logged();
    this.session = step.session();
    this.row = row;
  }

  boolean sharesATransactionWith(Mention mention) {
    return position < mention.position && mention.position <= lastOfTransaction;
  }

  /** Whether the row was there to be seen when the key was first mentioned. */
  boolean canBe(Mention mention) {
    return row != null
        && position < mention.position
        && (isCommitted || sharesATransactionWith(mention));
  }

  int sharedWith(Mention mention) {
    return row == null ? 0 : row.sharedWith(mention.traits);
  }
}
