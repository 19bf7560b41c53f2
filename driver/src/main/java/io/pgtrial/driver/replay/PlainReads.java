package io.pgtrial.driver.replay;

import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.sql.Lexer;
import io.pgtrial.sql.Token;
import io.pgtrial.traffic.trace.Step;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Recognises the steps that change nothing, and so can be left out or sent again at will. */
public final class PlainReads {
  private static final String FUNCTIONS_WITH_EFFECTS =
      """
      SELECT proname FROM pg_proc WHERE provolatile = 'v'
        AND (oid >= 16384 OR proname !~ '^(random|clock_timestamp|timeofday|gen_random_uuid|pg_sleep.*|pg_.*_size)$')
      """;

  private static final Set<String> QUERIES =
      Set.of("select", "with", "values", "table", "show", "(");
  private static final Set<String> WRITING = Set.of("into", "delete", "set");

  private final Set<String> functions;
  private final Map<Integer, Boolean> ofShape = new HashMap<>();

  public PlainReads(Wire owner) throws SQLException {
    functions = Set.copyOf(owner.column(FUNCTIONS_WITH_EFFECTS));
  }

  public boolean include(Step step) {
    return step.kind() == Step.Kind.WORK
        && QUERIES.contains(step.verb())
        && step.hasOwnShape()
        && ofShape.computeIfAbsent(step.shape(), _ -> onlyReads(Lexer.significant(step.sql())));
  }

  private boolean onlyReads(List<Token> tokens) {
    return tokens.stream().map(Token::folded).noneMatch(WRITING::contains)
        && IntStream.range(1, tokens.size())
            .noneMatch(
                at ->
                    tokens.get(at).text().equals("(")
                        && functions.contains(tokens.get(at - 1).value()));
  }
}
