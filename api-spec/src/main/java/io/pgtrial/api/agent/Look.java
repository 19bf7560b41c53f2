package io.pgtrial.api.agent;

/** Whether a run may stop after a round: every verdict and gate on the host is settled. */
public record Look(boolean settled) {}
