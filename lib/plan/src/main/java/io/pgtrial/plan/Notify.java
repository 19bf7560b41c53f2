package io.pgtrial.plan;

import static io.pgtrial.document.Key.Trait.REQUIRED;
import static io.pgtrial.document.ValueType.choice;
import static io.pgtrial.document.ValueType.mapping;

import io.pgtrial.api.Words;
import io.pgtrial.document.Key;
import io.pgtrial.document.Keys;
import io.pgtrial.document.ValueType;
import java.util.List;
import java.util.Set;

/** A channel that is told when a run ends in one of these ways. */
public record Notify(String channel, Set<Event> on) {

  private static final Set<Event> DEFAULT_EVENTS =
      Set.of(Event.FAILED, Event.ERROR, Event.REGRESSION);
  private static final Keys KEYS = new Keys();
  private static final Key<String> CHANNEL =
      KEYS.add("channel", ValueType.NAME, "An admin names the channels.", REQUIRED);
  private static final Key<List<Event>> ON =
      KEYS.add(
          "on",
          choice(List.of(Event.values())).oneOrMany().where("type", List.of("array", "string")),
          "Default: failed, error and regression.");

  static final ValueType<Notify> TYPE =
      mapping(
          KEYS,
          given ->
              new Notify(
                  given.find(CHANNEL).orElse(""),
                  given.find(ON).map(Set::copyOf).orElse(DEFAULT_EVENTS)));

  public enum Event {
    /** A gate failed. */
    FAILED,
    /**
     * The run gave no answer and nobody cancelled it, or its schedule has stopped running or
     * judging.
     */
    ERROR,
    /**
     * A {@code max_regression} gate failed, or a variant was shown to be worse than the baseline.
     */
    REGRESSION,
    INCONCLUSIVE,
    ALWAYS;

    @Override
    public String toString() {
      return Words.of(this);
    }
  }
}
