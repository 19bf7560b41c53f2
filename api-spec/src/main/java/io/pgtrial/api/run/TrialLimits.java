package io.pgtrial.api.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of its host that a trial's server was confined to.
 *
 * @param cpus the numbers of the server's CPUs; empty if it could use all
 * @param driverCpus those of the load generator; empty if it could use all, the server's included
 * @param memory in bytes, for the server's processes and its page cache together
 */
public record TrialLimits(List<Integer> cpus, List<Integer> driverCpus, @Nullable Long memory) {}
