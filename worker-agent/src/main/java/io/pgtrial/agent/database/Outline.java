package io.pgtrial.agent.database;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.pgtrial.plan.DatabaseLocale;
import io.pgtrial.sql.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What must be known of a dump or a setup before it runs: its database, its settings, and its roles
 * and extensions.
 */
final class Outline {
  /**
   * An extension that a statement creates.
   *
   * @param schema absent for the default one
   */
  record Extension(String name, @Nullable String schema) {}

  /** The database and the role that a setting applies to. An empty name means all of them. */
  private record Scope(String database, String role) {}

  static final Pattern ABOUT_A_DATABASE =
      Pattern.compile(
          "(?:(?:create|alter|drop) database(?: if exists)?|(?:comment|security label.*|grant .*|revoke .*) on database) (\\S+).*");
  static final Pattern CREATE_EXTENSION =
      Pattern.compile("create extension(?: if not exists)? (\\S+)(?:.* schema (\\S+))?.*");

  private static final Pattern CREATE_DATABASE = Pattern.compile("create database (\\S+)(.*)");
  private static final Pattern OPTION =
      Pattern.compile(
          " (encoding|locale|locale_provider|lc_collate|lc_ctype|icu_locale|builtin_locale|icu_rules)(?: =)? (\\S+)");
  private static final Pattern DATABASE_OWNER =
      Pattern.compile("alter database \\S+ owner to (\\S+)");
  private static final Pattern SETTING =
      Pattern.compile(
          "alter (?:database (\\S+)|(?:role|user) (\\S+)(?: in database (\\S+))?) (?:set (\\S+(?: \\. \\S+)*+) (?:to|=) (.+)|reset (.+))");
  private static final Pattern CLIENT_ENCODING =
      Pattern.compile("set client_encoding (?:to|=) (\\S+)");
  private static final Pattern CONNECT =
      Pattern.compile(
          "\\\\c(?:onnect)?\\s+(?:-reuse-previous=on\\s+)?\"?(?:dbname=')?([^\"';]+).*");
  private static final Pattern FILLS =
      Pattern.compile("copy|insert|create (?!(role|user|group|database|tablespace) ).*");

  final Roles roles = new Roles();
  private final List<Extension> extensions = new ArrayList<>();
  private final Map<String, DatabaseLocale> locales = new LinkedHashMap<>();
  private final Map<Scope, Map<String, String>> settings = new LinkedHashMap<>();
  private final Set<String> filled = new LinkedHashSet<>();
  private String connected = "";
  private @Nullable String clientEncoding;
  private @Nullable String owner;

  void read(NormalizedSql shape) {
    if (shape.is(FILLS) && !connected.isEmpty()) {
      filled.add(connected);
    }
    roles.read(shape);
    shape.match(CONNECT).ifPresent(found -> connected = found.group(1).strip());
    shape.match(CLIENT_ENCODING).ifPresent(found -> clientEncoding = shape.value(found.group(1)));
    shape
        .match(CREATE_EXTENSION)
        .ifPresent(
            found ->
                extensions.add(
                    new Extension(
                        shape.value(found.group(1)),
                        found.group(2) == null ? null : shape.value(found.group(2)))));
    shape
        .match(CREATE_DATABASE)
        .ifPresent(
            found -> locales.put(shape.value(found.group(1)), locale(shape, found.group(2))));
    shape.match(DATABASE_OWNER).ifPresent(found -> owner = shape.value(found.group(1)));
    shape.match(SETTING).ifPresent(found -> readSetting(shape, found));
  }

  /** The extensions that have been named since the last call. */
  List<Extension> takeExtensions() {
    List<Extension> taken = List.copyOf(extensions);
    extensions.clear();
    return taken;
  }

  /** Returns the databases that the statements connect to and create something in. */
  Set<String> filledDatabases() {
    return filled;
  }

  boolean creates(String database) {
    return locales.containsKey(database);
  }

  /** The locale of the database that is filled, if a statement creates it. */
  Optional<DatabaseLocale> locale() {
    return (filled.isEmpty() ? locales.keySet() : filled)
        .stream().map(locales::get).filter(Objects::nonNull).findFirst();
  }

  /**
   * Returns the script's client encoding, which pg_dump makes the database's own unless it is told
   * otherwise.
   */
  Optional<String> clientEncoding() {
    return Optional.ofNullable(clientEncoding);
  }

  Optional<String> databaseOwner() {
    return Optional.ofNullable(owner);
  }

  /** An empty name stands for every database, or for every role. */
  void set(String database, String role, String name, String value) {
    settings
        .computeIfAbsent(new Scope(database, role), _ -> new LinkedHashMap<>())
        .put(name.toLowerCase(Locale.ROOT), value);
  }

  /**
   * Returns the settings of a role or, for an empty name, of every session. Those for this database
   * override those for all databases.
   */
  Map<String, String> settingsOf(String role) {
    Map<String, String> all =
        new LinkedHashMap<>(settings.getOrDefault(new Scope("", role), Map.of()));
    settings.forEach(
        (scope, values) -> {
          if (scope.role().equals(role)
              && !scope.database().isEmpty()
              && (filled.isEmpty()
                  || filled.contains(scope.database())
                  || !creates(scope.database()))) {
            all.putAll(values);
          }
        });
    return all;
  }

  private void readSetting(NormalizedSql shape, MatchResult found) {
    String database =
        Stream.of(found.group(1), found.group(3))
            .filter(Objects::nonNull)
            .map(shape::value)
            .findFirst()
            .orElse("");
    String role =
        found.group(2) == null || found.group(2).equals("all") ? "" : shape.value(found.group(2));
    if (role.isEmpty()
        ? found.group(1) != null && isExecuted(database)
        : !Roles.isTheDatasets(role)) {
      return;
    }
    String name =
        shape.value(requireNonNullElse(found.group(4), found.group(6))).toLowerCase(Locale.ROOT);
    if (found.group(5) == null || found.group(5).equals("default")) {
      settings
          .getOrDefault(new Scope(database, role), new HashMap<>())
          .keySet()
          .removeIf(each -> name.equals("all") || each.equals(name));
    } else {
      Stream<String> values = shape.values(found.group(5)).stream();
      set(
          database,
          role,
          name,
          values
              .map(
                  value ->
                      name.equals("search_path") && !value.matches("[a-z_][a-z0-9_]*")
                          ? Token.identifier(value)
                          : value)
              .collect(joining(", ")));
    }
  }

  /**
   * Whether a statement about this database goes to the server: it names the trial's own, or one of
   * the server's, and not the source's.
   */
  boolean isExecuted(String database) {
    return database.matches("trial|postgres|template[01]|pgtrial_.*") && !creates(database);
  }

  private static DatabaseLocale locale(NormalizedSql shape, String clause) {
    Map<String, String> options = new HashMap<>();
    OPTION
        .matcher(clause)
        .results()
        .forEach(option -> options.put(option.group(1), shape.value(option.group(2))));
    DatabaseLocale.Provider provider =
        Stream.of(DatabaseLocale.Provider.values())
            .filter(each -> each.toString().equalsIgnoreCase(options.get("locale_provider")))
            .findFirst()
            .orElse(DatabaseLocale.Provider.LIBC);
    String general = options.get("locale");
    String collate = options.getOrDefault("lc_collate", general);
    return new DatabaseLocale(
        options.get("encoding"),
        provider,
        provider == DatabaseLocale.Provider.LIBC
            ? collate
            : options.getOrDefault(provider + "_locale", general),
        collate,
        options.getOrDefault("lc_ctype", general),
        options.get("icu_rules"));
  }
}
