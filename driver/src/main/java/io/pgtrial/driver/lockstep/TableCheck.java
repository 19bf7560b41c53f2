package io.pgtrial.driver.lockstep;

import io.pgtrial.api.run.Checked;
import io.pgtrial.api.run.Replayed;
import io.pgtrial.driver.answers.Observed;
import io.pgtrial.driver.answers.Ruling;
import io.pgtrial.driver.answers.Witness;
import io.pgtrial.driver.jdbc.Wire;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Compares the tables' contents, less their unsteady columns, between the baseline and variants.
 */
final class TableCheck {
  private static final String TABLES =
      """
      SELECT format('%s.%I', relnamespace::regnamespace, relname) FROM pg_class
      WHERE oid >= 16384 AND relkind IN ('r', 'p', 'm') AND relispopulated AND NOT relispartition AND relpersistence <> 't'
        AND has_table_privilege(oid, 'SELECT') ORDER BY 1
      """;

  private static final String FORCED_POLICIES =
      "SELECT oid::regclass FROM pg_class WHERE relforcerowsecurity AND pg_has_role(relowner, 'USAGE')";

  private final Witness baseline;
  private final Witness twin;

  TableCheck(Witness baseline, Witness twin) {
    this.baseline = baseline;
    this.twin = twin;
  }

  /**
   * Returns the tables that differ on each variant. One that only one side has is no difference.
   */
  Map<VariantFindings, List<Replayed.Table>> differences(List<VariantFindings> variants)
      throws SQLException {
    Map<VariantFindings, List<Replayed.Table>> found = new HashMap<>();
    if (variants.isEmpty()) {
      return found;
    }
    List<Witness> all = new ArrayList<>(List.of(baseline, twin));
    Map<VariantFindings, Set<String>> tables = new HashMap<>();
    for (VariantFindings variant : variants) {
      all.add(variant.witness);
      found.put(variant, new ArrayList<>());
      tables.put(variant, Set.copyOf(variant.witness.server.owner().column(TABLES)));
    }
    Map<Wire, List<String>> exempted = new LinkedHashMap<>();
    for (Witness witness : all) {
      Wire owner = witness.server.owner();
      exempted.put(owner, owner.column(FORCED_POLICIES));
    }
    forcePolicies(exempted, "NO FORCE");
    for (String name : baseline.server.owner().column(TABLES)) {
      String query = "SELECT * FROM " + name;
      Observed theirs = baseline.observe(query);
      Observed control = twin.observe(query);
      for (VariantFindings variant : variants) {
        if (tables.getOrDefault(variant, Set.of()).contains(name)) {
          Observed ours = variant.witness.observe(query);
          String difference = difference(variant, theirs, control, ours);
          if (!difference.isEmpty()) {
            found
                .getOrDefault(variant, new ArrayList<>())
                .add(
                    new Replayed.Table(
                        name,
                        difference,
                        List.copyOf(variant.writersThatDiffered.getOrDefault(name, Set.of()))));
          }
        }
      }
    }
    forcePolicies(exempted, "FORCE");
    return found;
  }

  private static String difference(
      VariantFindings variant, Observed theirs, Observed control, Observed ours)
      throws SQLException {
    if (!theirs.outcome().worked() || !ours.outcome().worked()) {
      return "It could not be read: SQLSTATE %s."
          .formatted((ours.outcome().worked() ? theirs : ours).outcome().sqlState());
    }
    Ruling ruling = variant.referee.compare(theirs, control, ours);
    return ruling.checked() == Checked.DIFFERENT && ruling.doubt() == Ruling.Doubt.NONE
        ? String.valueOf(ruling.sentence()).replaceFirst("^It returns", "It has")
        : "";
  }

  /** A policy that is forced would hide rows from the owner too. */
  private static void forcePolicies(Map<Wire, List<String>> tables, String how)
      throws SQLException {
    for (Map.Entry<Wire, List<String>> side : tables.entrySet()) {
      for (String table : side.getValue()) {
        side.getKey().execute("ALTER TABLE %s %s ROW LEVEL SECURITY".formatted(table, how));
      }
    }
  }
}
