package io.pgtrial.agent.provider;

import io.pgtrial.agent.dataset.DatasetUse;
import io.pgtrial.agent.settings.Configuration;
import io.pgtrial.agent.settings.ServerSettings;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Variant;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * What a variant runs on: clusters that the agent makes from an installation, or an existing
 * server.
 */
public interface Provider {
  /** The result of trying a variant's settings. */
  sealed interface Check {
    record Starts(ServerSettings settings, Configuration configuration) implements Check {}

    /** The plan must change, for all of these reasons. */
    record Rejected(List<String> problems) implements Check {}

    /** This host, build or server cannot apply the settings, although the plan has no mistake. */
    record Unsupported(String reason) implements Check {}
  }

  Check check(Variant variant) throws IOException, SQLException;

  /** Checks a variant once the baseline has started. */
  default Check check(Variant variant, Check.Starts baseline) throws IOException, SQLException {
    return check(variant);
  }

  /** In this method and the next, the variant must have the disk that it has in the scenario. */
  Optional<String> whyUnsupported(Scenario scenario, Variant variant) throws IOException;

  /** Builds the dataset if need be. A statement that fails gives an exception that quotes it. */
  Testbed testbed(Variant variant, DatasetUse use) throws IOException, SQLException;
}
