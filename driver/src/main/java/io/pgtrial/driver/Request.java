package io.pgtrial.driver;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.pgtrial.api.plan.Job;
import io.pgtrial.api.plan.StopCondition;
import io.pgtrial.driver.jdbc.Endpoint;

/** A line from the agent to its driver. Each is one call of {@link Engine}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface Request {
  record Begin(Job job, long seed) implements Request {}

  record Connect(Endpoint endpoint) implements Request {}

  record WarmUp(StopCondition stop) implements Request {}

  record Measure(int executions) implements Request {}

  record ExplainAndDisconnect() implements Request {}
}
