package io.pgtrial.plan;

import static java.util.stream.Collectors.toSet;

import io.pgtrial.api.Words;
import io.pgtrial.document.Field;
import java.util.List;
import java.util.Set;

/** A channel that is told when a run ends in one of these ways. */
public record Notify(String channel, Set<Event> on) {
  private static final int MOST_CHANNELS = 20;
  private static final Set<Event> DEFAULT_EVENTS =
      Set.of(Event.FAILED, Event.ERROR, Event.REGRESSION);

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

  static List<Notify> read(Field list) {
    if (list.items().size() > MOST_CHANNELS) {
      list.reject("a plan notifies at most " + MOST_CHANNELS + " channels");
      return List.of();
    }
    return list.items().stream()
        .filter(item -> item.expectKeys(List.of("channel", "on")))
        .map(
            item ->
                new Notify(
                    item.get("channel").required().name().orElse(""),
                    item.get("on").isPresent()
                        ? item.get("on").oneOrMany().stream()
                            .flatMap(event -> event.choice(List.of(Event.values())).stream())
                            .collect(toSet())
                        : DEFAULT_EVENTS))
        .toList();
  }
}
