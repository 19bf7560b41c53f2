package io.pgtrial.driver;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.pgtrial.api.agent.Sample;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A line from the driver to its agent. Samples and progress come unasked; the rest answer one
 * request each.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface Reply {
  record Sampled(Sample sample) implements Reply {}

  record Progressed(double share) implements Reply {}

  record Done() implements Reply {}

  record Measured(SliceResult slice) implements Reply {}

  record MeasuredInStep(List<Sample> samples) implements Reply {}

  record Result(Measurement measurement) implements Reply {}

  record Explained(@Nullable String queryPlan) implements Reply {}

  record Failed(String reason) implements Reply {}
}
