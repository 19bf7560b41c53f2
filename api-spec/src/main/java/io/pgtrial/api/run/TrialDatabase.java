package io.pgtrial.api.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The database that a trial ran in.
 *
 * @param localeProvider {@code libc}, {@code icu} or {@code builtin}
 * @param role the one that the clients acted as; absent for the owner of the data
 * @param notKept what the dump, data directory or setup has and this database lacked, in words
 */
public record TrialDatabase(
    String encoding,
    String localeProvider,
    String locale,
    @Nullable String role,
    List<String> notKept) {}
