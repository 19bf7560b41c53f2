package io.pgtrial.plan;

import static io.pgtrial.document.ValueType.choice;
import static io.pgtrial.document.ValueType.mapping;

import io.pgtrial.api.Words;
import io.pgtrial.document.Given;
import io.pgtrial.document.Key;
import io.pgtrial.document.Keys;
import io.pgtrial.document.ValueType;
import java.util.Arrays;
import java.util.List;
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

  private static final Keys KEYS = new Keys();
  private static final Key<String> ENCODING = KEYS.add("encoding", ValueType.NAME, "Such as UTF8.");
  private static final Key<Provider> PROVIDER =
      KEYS.add("locale_provider", choice(List.of(Provider.values())), "Default: libc.");
  private static final Key<String> LOCALE =
      KEYS.add("locale", ValueType.NAME, "In the provider's own terms.");
  private static final Key<String> COLLATE =
      KEYS.add("lc_collate", ValueType.NAME, "A locale of the C library.");
  private static final Key<String> CTYPE =
      KEYS.add("lc_ctype", ValueType.NAME, "A locale of the C library.");

  static final ValueType<DatabaseLocale> TYPE = mapping(KEYS, DatabaseLocale::read);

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

  private static DatabaseLocale read(Given given) {
    if (given.find(PROVIDER).isPresent() && !given.has(LOCALE)) {
      given.reject(
          LOCALE,
          "a locale_provider needs a locale, such as en-US for icu or en_US.UTF-8 for libc");
    }
    return new DatabaseLocale(
        given.find(ENCODING).orElse(null),
        given.find(PROVIDER).orElse(null),
        given.find(LOCALE).orElse(null),
        given.find(COLLATE).orElse(null),
        given.find(CTYPE).orElse(null),
        null);
  }

  List<@Nullable Object> shape() {
    return Arrays.asList(encoding, provider, locale, lcCollate, lcCtype);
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
