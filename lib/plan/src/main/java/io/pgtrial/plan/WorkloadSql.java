package io.pgtrial.plan;

import io.pgtrial.api.run.LeftOut;
import io.pgtrial.document.Field;
import io.pgtrial.sql.Protocol;
import io.pgtrial.sql.ScriptParser;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A workload's SQL and the keys that go with it. No sweep changes them, so they are read once and
 * the workload's scenarios share them.
 *
 * @param scripts none for a built-in type
 */
record WorkloadSql(
    Setup setup,
    Protocol protocol,
    Map<String, String> variables,
    List<Script> scripts,
    List<Query> queries,
    List<LeftOut> leftOut) {
  private static final Pattern VARIABLE = Pattern.compile(ScriptParser.NAME);

  static WorkloadSql read(Field workload, WorkloadType type) {
    Protocol protocol =
        workload.get("protocol").choice(List.of(Protocol.values())).orElse(Protocol.SIMPLE);
    Map<String, String> variables = workload.get("variables").namedEntries(Field::literal);
    variables.keySet().stream()
        .filter(VARIABLE.asMatchPredicate().negate())
        .forEach(
            name ->
                workload
                    .get("variables")
                    .get(name)
                    .reject("a variable's name is letters, digits and _"));
    List<Script> scripts =
        switch (type) {
          case SCRIPT -> SqlReader.scripts(workload.get("scripts"), protocol, variables.keySet());
          case SQL -> List.of(SqlReader.query(workload.get("query")));
          default -> List.of();
        };
    return new WorkloadSql(
        Setup.read(workload.get("setup")),
        protocol,
        variables,
        scripts,
        type == WorkloadType.QUERIES ? QueryReader.read(workload.get("queries")) : List.of(),
        QueryReader.leftOut(workload.get("left_out")));
  }
}
