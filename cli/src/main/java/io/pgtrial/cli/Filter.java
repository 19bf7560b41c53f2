package io.pgtrial.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The query parameters that narrow a list. An option that was not given adds none. */
record Filter(List<Map.Entry<String, String>> parameters) {
  Filter() {
    this(new ArrayList<>());
  }

  Filter by(String name, @Nullable Object value) {
    if (value != null) {
      parameters.add(Map.entry(name, value.toString()));
    }
    return this;
  }

  Filter byLabels(@Nullable Map<String, String> labels) {
    if (labels != null) {
      labels.forEach((key, value) -> by("label", key + ":" + value));
    }
    return this;
  }
}
