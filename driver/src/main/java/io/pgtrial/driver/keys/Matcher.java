package io.pgtrial.driver.keys;

import static java.util.Comparator.comparing;

import io.pgtrial.driver.jdbc.Wire;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.ToDoubleFunction;

/**
 * Decides which draw of one key produced each value that the log mentions. The surest matches are
 * made first: those within a transaction, then those whose row shares more values with the
 * statements than any other row does, and last those that only their order speaks for.
 */
abstract sealed class Matcher permits SequenceMatcher, UuidMatcher {
  private static final int MAX_MENTIONS = 300_000;

  final Key key;

  /** The draws, in the order in which they were logged. */
  final List<Draw> draws;

  final Set<String> explicit;

  /** The mentions by their values, in the order of their first use. */
  final Map<String, Mention> mentions = new LinkedHashMap<>();

  Matcher(Key key, List<Draw> draws, Set<String> explicit) {
    this.key = key;
    this.draws = draws.stream().sorted(comparing(draw -> draw.logged)).toList();
    this.explicit = explicit;
  }

  static boolean mayBeAKey(String text) {
    return SequenceMatcher.isNumber(text) || (text.length() == 36 && StatementValues.isUuid(text));
  }

  /** Says how well a place's values follow this key's draws, from 0 for not at all to 1. */
  abstract double fit(List<Ties.Sample> samples);

  /** Whether the value could be one that the key got during the log. */
  abstract boolean mayBeNew(String value);

  /** Prepares for the matching, once all mentions are known. The database is as it was dumped. */
  abstract void prepare(Wire owner) throws SQLException;

  /** Lists the draws that could have produced the value, as far as their order tells. */
  abstract Collection<Draw> near(Mention mention);

  /** Says how far a draw is from where the order alone would put the mention. */
  abstract double distance(Draw draw, Mention mention);

  /** Gives a value that nothing mentions to each draw that still needs one. */
  abstract void fillIn();

  /**
   * Takes note of a value that a statement uses, with the statement's other values. A guess that
   * the value is this key's gives way to a use that the catalog ties to it.
   */
  final void mention(
      StatementValues.Value value,
      boolean isDeclared,
      int position,
      int session,
      List<StatementValues.Value> others) {
    String text = value.text();
    if (mayBeNew(text)
        && !explicit.contains(text)
        && mentions.size() < Math.min(MAX_MENTIONS, 1000 + 4 * draws.size())) {
      Mention mention = mentions.get(text);
      if (mention == null || (isDeclared && !mention.isDeclared)) {
        mention = new Mention(text, position, session, isDeclared);
        mentions.remove(text);
        mentions.put(text, mention);
      } else if (mention.isDeclared && !isDeclared) {
        return;
      }
      Traits traits = mention.traits;
      mention.lastPosition = position;
      others.stream()
          .filter(other -> !other.text().equals(text))
          .forEach(other -> traits.add(other.column(), other.text()));
    }
  }

  final void match(Wire owner) throws SQLException {
    prepare(owner);
    for (boolean declared : List.of(true, false)) {
      List<Mention> some =
          mentions.values().stream().filter(each -> each.isDeclared == declared).toList();
      matchWithinTransactions(some);
      some.forEach(this::matchByValues);
      some.forEach(mention -> matchBest(mention, (_, _) -> true));
      // A client may have asked for a key before it was there.
      some.forEach(mention -> mention.position = mention.lastPosition);
      some.forEach(mention -> matchBest(mention, (_, _) -> true));
    }
    fillIn();
  }

  /** A transaction may mention another's key before its own, so the closest pairs come first. */
  private void matchWithinTransactions(List<Mention> some) {
    ToDoubleFunction<Mention> closest =
        mention ->
            candidates(mention).stream()
                .filter(draw -> draw.sharesATransactionWith(mention))
                .mapToDouble(draw -> distance(draw, mention))
                .min()
                .orElse(Double.NaN);
    some.stream()
        .map(mention -> Map.entry(mention, closest.applyAsDouble(mention)))
        .filter(entry -> !entry.getValue().isNaN())
        .sorted(Map.Entry.comparingByValue())
        .forEachOrdered(entry -> matchBest(entry.getKey(), Draw::sharesATransactionWith));
  }

  private void matchByValues(Mention mention) {
    List<Draw> candidates = candidates(mention);
    int most = candidates.stream().mapToInt(draw -> draw.sharedWith(mention)).max().orElse(0);
    if (most > 0
        && candidates.stream().filter(draw -> draw.sharedWith(mention) == most).count() == 1) {
      matchBest(mention, (_, _) -> true);
    }
  }

  private void matchBest(Mention mention, BiPredicate<Draw, Mention> allowed) {
    candidates(mention).stream()
        .filter(draw -> allowed.test(draw, mention))
        .min(
            comparing((Draw draw) -> -draw.sharedWith(mention))
                .thenComparing(draw -> distance(draw, mention)))
        .ifPresent(
            draw -> {
              draw.value = mention.value;
              mention.isMatched = true;
            });
  }

  private List<Draw> candidates(Mention mention) {
    return mention.isMatched
        ? List.of()
        : near(mention).stream().filter(draw -> draw.value == null && draw.canBe(mention)).toList();
  }
}
