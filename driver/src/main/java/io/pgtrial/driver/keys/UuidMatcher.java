package io.pgtrial.driver.keys;

import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.sql.Token;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Gatherers;

/**
 * Matches UUIDs to the draws of one column. A UUID has no rank, so only earlier rows can be its.
 */
final class UuidMatcher extends Matcher {
  /** A value is looked for among this many of the latest steps that drew and are unmatched. */
  private static final int REACH = 500;

  private static final int VALUES_TO_A_QUERY = 1000;

  private final Key.Column column;
  private final boolean hasDefault;
  private final NavigableMap<Integer, List<Draw>> byPosition = new TreeMap<>();

  /**
   * Creates a matcher. Without a default, the column may get copies of other keys, so there a value
   * that nothing mentions is left alone.
   */
  UuidMatcher(
      Key key, List<Draw> draws, Set<String> explicit, Key.Column column, boolean hasDefault) {
    super(key, draws, explicit);
    this.column = column;
    this.hasDefault = hasDefault;
    draws.forEach(
        draw -> byPosition.computeIfAbsent(draw.position, _ -> new ArrayList<>()).add(draw));
  }

  @Override
  boolean mayBeNew(String value) {
    return value.length() == 36 && StatementValues.isUuid(value);
  }

  @Override
  double fit(List<Ties.Sample> samples) {
    return (double)
            samples.stream()
                .filter(each -> mayBeNew(each.value()) && !explicit.contains(each.value()))
                .filter(each -> byPosition.lowerKey(each.position()) != null)
                .count()
        / samples.size();
  }

  @Override
  void prepare(Wire owner) throws SQLException {
    for (List<String> values :
        mentions.keySet().stream().gather(Gatherers.windowFixed(VALUES_TO_A_QUERY)).toList()) {
      owner
          .column(
              "SELECT %1$s FROM %2$s WHERE %1$s = ANY ('{%3$s}')"
                  .formatted(
                      Token.identifier(column.name()), column.table(), String.join(",", values)))
          .forEach(mentions::remove);
    }
  }

  @Override
  Collection<Draw> near(Mention mention) {
    List<Draw> near = new ArrayList<>();
    for (var steps = byPosition.headMap(mention.position, false).reversed().values().iterator();
        steps.hasNext() && near.size() < REACH; ) {
      List<Draw> ofStep = steps.next();
      ofStep.removeIf(draw -> draw.value != null);
      near.addAll(ofStep);
      if (ofStep.isEmpty()) {
        steps.remove();
      }
    }
    return near;
  }

  /** A session's own latest row comes first. Others are used in about the order of their making. */
  @Override
  double distance(Draw draw, Mention mention) {
    int steps = mention.position - draw.position;
    return draw.sharesATransactionWith(mention) || (draw.session == mention.session && steps < 50)
        ? steps
        : Integer.MAX_VALUE - (double) steps;
  }

  /** Every server gets the same value, so that rows that are sorted by it have one order. */
  @Override
  void fillIn() {
    SplittableRandom random = new SplittableRandom(key.name().hashCode());
    for (Draw draw : draws) {
      if (draw.value == null && hasDefault) {
        draw.value =
            new UUID(
                    (random.nextLong() & ~0xf000L) | 0x4000L,
                    (random.nextLong() >>> 2) | Long.MIN_VALUE)
                .toString();
      }
    }
  }
}
