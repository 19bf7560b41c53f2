package io.pgtrial.api.access;

import java.time.Instant;

/**
 * A link that signs a browser in as the token that asked for it. The path is relative to the
 * service's URL.
 */
public record SignInLink(String path, Instant expiresAt) {}
