package io.pgtrial.driver.keys;

import static java.util.Comparator.comparing;

import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.sql.Token;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Gatherers;
import java.util.stream.LongStream;

/**
 * Matches a sequence's values to its draws. The nth draw that was logged got about the nth value,
 * counting those that failed or were rolled back. Draws that ran together may have swapped, and
 * draws that the log lacks shift all later ones by an offset.
 */
final class SequenceMatcher extends Matcher {
  /** A draw is at most this many places from its value. */
  private static final int REACH = 64;

  /** Values that are only guessed to be keys may be this far ahead of the draws. */
  private static final int LEAD_OF_A_GUESS = 8;

  /** The offset is found afresh for this many values at a time. */
  private static final int STRETCH = 200;

  /** The dump's highest keys are read, since those that were in flight leave gaps among them. */
  private static final int HIGHEST_KEYS = 1000;

  private final Set<String> inDump = new HashSet<>();
  private final Map<Draw, Integer> ranks = new HashMap<>();
  private final int[] positions;

  /** What to add to a rank to get its value's index, from each index on. */
  private final NavigableMap<Long, Long> offsets = new TreeMap<>(Map.of(Long.MIN_VALUE, 0L));

  /** The value that the first draw probably got, whose index is 0. */
  private final long first;

  private final long lowest;

  /**
   * A dump's sequences are read after its snapshot. So if the traffic went on meanwhile, its
   * highest key says more than its sequence.
   */
  SequenceMatcher(
      Key key,
      List<Draw> draws,
      Set<String> explicit,
      List<Key.Column> columns,
      boolean dumpedUnderTraffic,
      Wire owner)
      throws SQLException {
    super(key, draws, explicit);
    for (Key.Column column : columns) {
      inDump.addAll(
          owner.column(
              "SELECT %1$s FROM %2$s WHERE %1$s IS NOT NULL ORDER BY 1 DESC LIMIT %3$s"
                  .formatted(Token.identifier(column.name()), column.table(), HIGHEST_KEYS)));
    }
    long afterHighest =
        inDump.stream()
                .mapToLong(Long::parseLong)
                .filter(value -> value < key.next())
                .max()
                .orElse(key.next() - key.increment())
            + key.increment();
    first = dumpedUnderTraffic ? afterHighest : key.next();
    lowest = dumpedUnderTraffic ? first - REACH * key.increment() : first;
    this.draws.forEach(draw -> ranks.put(draw, ranks.size()));
    positions = draws.stream().mapToInt(draw -> draw.position).sorted().toArray();
  }

  static boolean isNumber(String text) {
    return !text.isEmpty()
        && text.length() <= 18
        && text.charAt(0) != '0'
        && text.chars().allMatch(digit -> digit >= '0' && digit <= '9');
  }

  @Override
  boolean mayBeNew(String value) {
    return isNumber(value)
        && Long.parseLong(value) >= lowest
        && (Long.parseLong(value) - first) % key.increment() == 0
        && !inDump.contains(value);
  }

  /** Values fit if hardly any is ahead of the draws, and the highest comes close to the last. */
  @Override
  double fit(List<Ties.Sample> samples) {
    List<Ties.Sample> fresh = samples.stream().filter(each -> mayBeNew(each.value())).toList();
    long ahead =
        fresh.stream()
            .filter(each -> indexOf(each.value()) > drawnBefore(each.position()) + LEAD_OF_A_GUESS)
            .count();
    long distinct = fresh.stream().map(Ties.Sample::value).distinct().count();
    double reached =
        (fresh.stream().mapToLong(each -> indexOf(each.value())).max().orElse(-1) + 1.0)
            / draws.size();
    return 20 * ahead > fresh.size() || reached < 0.5 || distinct < Math.min(3, draws.size())
        ? 0
        : Math.min(reached, 1 / reached);
  }

  /** Finds for each stretch of values the offset that explains the most mentions. */
  @Override
  void prepare(Wire owner) {
    long offset = 0;
    for (List<Mention> stretch :
        mentions.values().stream()
            .sorted(comparing(mention -> indexOf(mention.value)))
            .gather(Gatherers.windowFixed(STRETCH))
            .toList()) {
      // No value is mentioned before it is drawn, so a lead shows draws that the log lacks.
      long[] leads =
          stretch.stream()
              .mapToLong(mention -> indexOf(mention.value) + 1 - drawnBefore(mention.position))
              .sorted()
              .toArray();
      long before = offset;
      offset =
          LongStream.concat(around(before), around(leads[leads.length * 3 / 4]))
              .boxed()
              .map(tried -> Map.entry(tried, explained(stretch, tried)))
              .max(
                  Map.Entry.<Long, Long>comparingByValue()
                      .thenComparing(entry -> -Math.abs(entry.getKey() - before)))
              .orElseThrow()
              .getKey();
      offsets.put(
          offsets.size() == 1 ? Long.MIN_VALUE + 1 : indexOf(stretch.getFirst().value), offset);
    }
  }

  @Override
  Collection<Draw> near(Mention mention) {
    long rank = rankOf(mention);
    return draws.subList(
        Math.clamp(rank - REACH, 0, draws.size()), Math.clamp(rank + REACH + 1, 0, draws.size()));
  }

  /** A session that drew a key is a little more likely than another to use it first. */
  @Override
  double distance(Draw draw, Mention mention) {
    return Math.abs(ranks.getOrDefault(draw, 0) - rankOf(mention))
        - (draw.session == mention.session ? 1.5 : 0);
  }

  @Override
  void fillIn() {
    Set<String> taken = new HashSet<>(inDump);
    taken.addAll(explicit);
    taken.addAll(mentions.keySet());
    long index = Long.MIN_VALUE;
    long offset = offsetAt(0);
    for (int rank = 0; rank < draws.size(); rank++) {
      offset = offsetAt(rank + offset);
      Draw draw = draws.get(rank);
      if (draw.value == null) {
        index = Math.max(index + 1, Math.max(0, rank + offset));
        while (!taken.add(valueAt(index))) {
          index++;
        }
        draw.value = valueAt(index);
      }
    }
  }

  private long explained(List<Mention> stretch, long offset) {
    long score = 0;
    for (Mention mention : stretch) {
      long rank = indexOf(mention.value) - offset;
      Draw draw = rank >= 0 && rank < draws.size() ? draws.get((int) rank) : null;
      if (draw != null && draw.canBe(mention)) {
        score += 2 + draw.sharedWith(mention) + (draw.sharesATransactionWith(mention) ? 2 : 0);
      }
    }
    return score;
  }

  private static LongStream around(long offset) {
    return LongStream.rangeClosed(offset - REACH, offset + REACH);
  }

  private long rankOf(Mention mention) {
    return indexOf(mention.value) - offsetAt(indexOf(mention.value));
  }

  private long offsetAt(long index) {
    return offsets.floorEntry(index).getValue();
  }

  private long indexOf(String value) {
    return (Long.parseLong(value) - first) / key.increment();
  }

  private String valueAt(long index) {
    return String.valueOf(first + index * key.increment());
  }

  private int drawnBefore(int position) {
    int found = Arrays.binarySearch(positions, position);
    return found < 0 ? -found - 1 : found;
  }
}
