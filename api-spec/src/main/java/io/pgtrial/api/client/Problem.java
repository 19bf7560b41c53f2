package io.pgtrial.api.client;

import io.pgtrial.api.document.InputError;
import java.util.List;

/**
 * An error, as RFC 9457 has it.
 *
 * @param errors for a bad plan, each thing wrong with it
 */
public record Problem(
    String type, String title, int status, String detail, List<InputError> errors) {}
