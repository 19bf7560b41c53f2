package io.pgtrial.launch;

import org.jspecify.annotations.Nullable;

/**
 * What the CLI tells the host check as it starts it. The check replies with a description of the
 * host.
 */
public record DoctorOrders(String home, @Nullable String configFile, ConfigAdditions additions) {}
