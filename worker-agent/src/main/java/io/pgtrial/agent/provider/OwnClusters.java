package io.pgtrial.agent.provider;

import io.pgtrial.agent.dataset.DatasetUse;
import io.pgtrial.agent.dataset.Datasets;
import io.pgtrial.agent.testbed.PageCache;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.api.plan.Cache;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.plan.Variant;
import io.pgtrial.postgres.Installation;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/** Clusters that the agent makes from one installation. */
public record OwnClusters(
    Installation installation, Datasets datasets, VariantCheck variantCheck, PageCache pageCache)
    implements Provider {
  @Override
  public Check check(Variant variant) throws IOException, SQLException {
    return variantCheck.check(variant, installation);
  }

  @Override
  public Optional<String> whyUnsupported(Scenario scenario) throws IOException {
    Optional<String> notCold =
        scenario.cache() == Cache.COLD ? pageCache.whyNotCold(datasets.folder()) : Optional.empty();
    return notCold.isPresent()
        ? notCold
        : datasets.existing().whyUnsupported(scenario.dataset(), installation);
  }

  @Override
  public Testbed testbed(Variant variant, DatasetUse use) throws IOException, SQLException {
    return datasets.workingCopy(installation, variant.dataChecksums(), use);
  }
}
