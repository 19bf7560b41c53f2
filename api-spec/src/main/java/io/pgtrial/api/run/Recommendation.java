package io.pgtrial.api.run;

import java.util.List;

/**
 * The variant that a run recommends for one host. There is only one, since a server has one
 * configuration for all of its workloads.
 *
 * @param variant the one to use; the baseline if the run supports no change
 * @param advice the recommendation and its grounds, in sentences
 * @param postgresqlConf the variant's settings as lines of that file; empty unless they are to
 *     change
 */
public record Recommendation(
    String host, String variant, String advice, List<String> postgresqlConf) {}
