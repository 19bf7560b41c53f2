package io.pgtrial.agent.provider;

import io.pgtrial.agent.dataset.DatasetUse;
import io.pgtrial.agent.dataset.Datasets;
import io.pgtrial.agent.emulation.Emulation;
import io.pgtrial.agent.testbed.PageCache;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.api.run.Cache;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Variant;
import io.pgtrial.postgres.Installation;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/** Clusters that the agent makes from one installation. */
public record OwnClusters(
    Installation installation,
    Datasets datasets,
    VariantCheck variantCheck,
    PageCache pageCache,
    Emulation emulation)
    implements Provider {
  @Override
  public Check check(Variant variant) throws IOException, SQLException {
    return variantCheck.check(variant, installation, UpgradedConf.NONE);
  }

  @Override
  public Check check(Variant variant, Check.Starts baseline) throws IOException, SQLException {
    return variantCheck.check(
        variant, installation, UpgradedConf.of(variant, installation, baseline));
  }

  @Override
  public Optional<String> whyUnsupported(Scenario scenario, Variant variant) throws IOException {
    Optional<String> why =
        scenario.cache() == Cache.COLD ? pageCache.whyNotCold(datasets.folder()) : Optional.empty();
    if (why.isEmpty()) {
      why = datasets.existing().whyUnsupported(scenario.dataset(), installation);
    }
    return why.isPresent() ? why : emulation.whyUnsupported(variant.machine(), scenario.cache());
  }

  @Override
  public Testbed testbed(Variant variant, DatasetUse use) throws IOException, SQLException {
    return emulation.testbed(
        variant.machine(),
        use,
        placed -> datasets.workingCopy(installation, variant.dataChecksums(), placed));
  }
}
