package io.pgtrial.launch;

import org.jspecify.annotations.Nullable;

/** How to check a host. The answer is its description, findings included. */
public record DoctorOrders(String home, @Nullable String configFile, ConfigAdditions additions) {}
