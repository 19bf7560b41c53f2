package io.pgtrial.api.access;

import java.time.Instant;

/**
 * Signs a browser in as the token that asked for it, until it expires. The path is the service's.
 */
public record SignInLink(String path, Instant expiresAt) {}
