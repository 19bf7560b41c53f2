package io.pgtrial.service.comparisons;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import io.pgtrial.api.run.Digest;
import io.pgtrial.api.run.QueryOutcome;
import io.pgtrial.api.run.Sameness;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Compares what one query did on two sides, over all of their trials. */
record Answers(List<QueryOutcome> baseline, List<QueryOutcome> variant, String text) {
  private static final int ROWS_SHOWN = 3;
  private static final Pattern TAKES_SOME =
      Pattern.compile("(?i)\\b(limit|fetch\\s+(first|next)|distinct\\s+on)\\b");
  private static final Pattern ORDERS = Pattern.compile("(?i)\\border\\s+by\\b");

  /** Whether the variant always fails with some values that the baseline never fails with. */
  boolean isBroken() {
    Set<Integer> ofBaseline =
        baseline.stream().flatMap(outcome -> outcome.failedValues().stream()).collect(toSet());
    return !baseline.isEmpty()
        && !variant.isEmpty()
        && variant.stream().allMatch(outcome -> !ofBaseline.containsAll(outcome.failedValues()));
  }

  /**
   * Whether every trial failed with the same values, or with none, so that all did the same work.
   */
  boolean didTheSameWork() {
    return failedAlike(Stream.concat(baseline.stream(), variant.stream()));
  }

  static boolean failedAlike(Stream<QueryOutcome> outcomes) {
    return outcomes.map(QueryOutcome::failedValues).distinct().count() <= 1;
  }

  /**
   * Compares the two sides' rows. The result is empty if either has none, or if they differ and the
   * baseline has answered only once.
   */
  Optional<Sameness> sameness() {
    List<Digest> theirs = digests(baseline);
    List<Digest> ours = digests(variant);
    if (theirs.isEmpty() || ours.isEmpty() || !didTheSameWork()) {
      return Optional.empty();
    }
    Digest expected = theirs.getFirst();
    if (!theirs.stream().allMatch(expected::matches)) {
      return Optional.of(Sameness.UNSTABLE);
    }
    if (ours.stream().allMatch(expected::matches)) {
      return Optional.of(Sameness.SAME);
    }
    // Without an order, another plan may rightly take other rows.
    boolean takesAnyRows =
        TAKES_SOME.matcher(text).find()
            && !ORDERS.matcher(text).find()
            && ours.getFirst().rows() == expected.rows();
    if (takesAnyRows || ours.stream().anyMatch(expected::matches)) {
      return Optional.of(Sameness.UNSTABLE);
    }
    return Optional.of(Sameness.DIFFERENT).filter(_ -> theirs.size() > 1);
  }

  /** Lists some of the rows that differ. The list is empty unless the answers differ. */
  List<String> differingRows() {
    if (!sameness().equals(Optional.of(Sameness.DIFFERENT))) {
      return List.of();
    }
    Digest theirs = withSample(baseline);
    Digest ours = withSample(variant);
    List<String> lines = new ArrayList<>();
    if (theirs.rows() != ours.rows()) {
      lines.add("%s rows where the baseline has %s".formatted(ours.rows(), theirs.rows()));
    }
    onlyIn(theirs, ours).forEach(row -> lines.add("- " + row));
    onlyIn(ours, theirs).forEach(row -> lines.add("+ " + row));
    return lines;
  }

  /**
   * Finds sampled rows that the other side lacks. A row that sorts after the other's full sample is
   * not counted, since the other may have it too.
   */
  private static Stream<String> onlyIn(Digest one, Digest other) {
    List<String> others = other.sample();
    return one.sample().stream()
        .filter(
            row ->
                !others.contains(row)
                    && (others.size() < Digest.SAMPLE_ROWS || row.compareTo(others.getLast()) < 0))
        .limit(ROWS_SHOWN);
  }

  private static Digest withSample(List<QueryOutcome> outcomes) {
    return digests(outcomes).stream()
        .max(comparing(digest -> digest.sample().size()))
        .orElseThrow();
  }

  private static List<Digest> digests(List<QueryOutcome> outcomes) {
    return outcomes.stream().flatMap(outcome -> outcome.answers().stream()).toList();
  }
}
