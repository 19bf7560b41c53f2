package io.pgtrial.plan;

import io.pgtrial.api.Words;
import io.pgtrial.document.Field;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The encoding and locale of a database. A part that is absent is left to the dump, or else is UTF8
 * and C.
 *
 * @param locale in the provider's own terms
 * @param lcCollate like {@code lcCtype}, a locale of the C library, which every database has
 *     whatever its provider
 */
public record DatabaseLocale(
    @Nullable String encoding,
    @Nullable Provider provider,
    @Nullable String locale,
    @Nullable String lcCollate,
    @Nullable String lcCtype,
    @Nullable String icuRules) {
  public static final DatabaseLocale UNSTATED =
      new DatabaseLocale(null, null, null, null, null, null);

  static final List<String> KEYS =
      List.of("encoding", "locale_provider", "locale", "lc_collate", "lc_ctype");

  /** The library that compares and classifies text. */
  public enum Provider {
    LIBC,
    ICU,
    BUILTIN;

    @Override
    public String toString() {
      return Words.of(this);
    }
  }

  static DatabaseLocale read(Field database) {
    if (!database.isPresent() || !database.expectKeys(KEYS)) {
      return UNSTATED;
    }
    Optional<Provider> provider =
        database.get("locale_provider").choice(List.of(Provider.values()));
    if (provider.isPresent() && !database.get("locale").isPresent()) {
      database
          .get("locale")
          .reject(
              "a locale_provider needs a locale, such as en-US for icu or en_US.UTF-8 for libc");
    }
    return new DatabaseLocale(
        database.get("encoding").name().orElse(null),
        provider.orElse(null),
        database.get("locale").name().orElse(null),
        database.get("lc_collate").name().orElse(null),
        database.get("lc_ctype").name().orElse(null),
        null);
  }

  /**
   * Fills the parts that this one lacks from the other. A stated locale replaces the other's locale
   * as a whole.
   */
  public DatabaseLocale over(DatabaseLocale other) {
    DatabaseLocale rest = locale == null ? other : this;
    return new DatabaseLocale(
        encoding == null ? other.encoding : encoding,
        rest.provider,
        rest.locale,
        lcCollate == null ? rest.lcCollate : lcCollate,
        lcCtype == null ? rest.lcCtype : lcCtype,
        rest.icuRules);
  }
}
