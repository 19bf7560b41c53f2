package io.pgtrial.driver.answers;

import io.pgtrial.driver.jdbc.ResultDigest;
import io.pgtrial.driver.jdbc.Wire;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Names one database's types. They are compared by name, since each database has other OIDs. */
final class TypeNames {
  private final Map<Integer, String> names = new HashMap<>();

  List<String> of(ResultDigest digest, Wire wire) throws SQLException {
    List<String> types = new ArrayList<>();
    for (ResultDigest.Column column : digest.columns()) {
      String name = names.get(column.type());
      if (name == null) {
        name =
            wire.column(
                    "SELECT pg_catalog.format_type(%s, NULL)"
                        .formatted(Integer.toUnsignedString(column.type())))
                .getFirst();
        names.put(column.type(), name);
      }
      types.add(name);
    }
    return types;
  }
}
