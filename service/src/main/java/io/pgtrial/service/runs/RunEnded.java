package io.pgtrial.service.runs;

import java.util.UUID;

/**
 * An event that is published inside the transaction that ends a run whose plan has {@code notify}.
 */
public record RunEnded(UUID run) {}
