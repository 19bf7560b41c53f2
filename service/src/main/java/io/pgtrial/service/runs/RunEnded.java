package io.pgtrial.service.runs;

import java.util.UUID;

/** Published inside the transaction that ends a run whose plan has {@code notify}. */
public record RunEnded(UUID run) {}
