package io.pgtrial.launch;

import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the CLI tells an agent as it starts it.
 *
 * @param local whether it serves the local service, whose address changes from start to start
 * @param enrolmentToken needed only until the agent has a token of its own
 * @param host overrides the config, as {@code labels} do
 */
public record AgentOrders(
    String home,
    URI server,
    boolean local,
    @Nullable String enrolmentToken,
    @Nullable String configFile,
    @Nullable String host,
    Map<String, String> labels,
    ConfigAdditions additions) {}
