package io.pgtrial.api.run;

import java.util.List;

/**
 * What a run's verdicts on one host come to. A server takes one configuration for all of its
 * workloads.
 *
 * @param variant the one to use; the baseline if the run supports no change
 * @param advice the recommendation and its grounds, in sentences
 * @param postgresqlConf the variant's settings as lines of that file; empty unless they are to
 *     change
 */
public record Recommendation(
    String host, String variant, String advice, List<String> postgresqlConf) {}
