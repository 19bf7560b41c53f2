package io.pgtrial.agent.database;

import static java.util.stream.Collectors.joining;

import io.pgtrial.sql.Token;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Decides what becomes of each statement of a dump or a setup. Most run as they are. Those about
 * the server around the database are left out, and those that may need more than a database's owner
 * has are allowed to fail. Either is recorded as a loss.
 *
 * <p>This is a convenience and not a defence: a setup runs with no privilege that a statement could
 * misuse, and {@link Lockdown} closes what a dump opened.
 */
final class StatementFilter {
  private enum Action {
    SKIP,
    TRY
  }

  /**
   * What becomes of the statements of one kind.
   *
   * @param loss what is lost by it, in words; empty if that makes no difference to a trial
   */
  private record Rule(Pattern statement, Action action, String loss) {
    Rule(String statement, Action action, String loss) {
      this(Pattern.compile(statement), action, loss);
    }
  }

  private static final String OWNERS = "the owners of some objects";

  private static final List<Rule> FOR_ALL =
      List.of(
          // A server older than 17 lacks this setting.
          new Rule("set transaction_timeout = 0", Action.SKIP, ""),
          new Rule(
              "(create|alter|drop) tablespace .*|(grant|revoke|comment) .*on tablespace .*",
              Action.SKIP,
              "tablespaces"),
          new Rule("(create|alter|drop|comment on) subscription .*", Action.SKIP, "subscriptions"),
          new Rule(
              "(create|alter|drop) user mapping .*",
              Action.SKIP,
              "the user mappings of foreign servers"),
          new Rule(
              "(create|alter|drop|comment on) event trigger .*", Action.SKIP, "event triggers"),
          new Rule("(grant|revoke) .* on parameter .*", Action.SKIP, "grants on settings"),
          new Rule("comment on (role|extension) .*|security label .*on role .*", Action.SKIP, ""),
          new Rule("alter .* owner to \\S+", Action.TRY, OWNERS),
          new Rule("(grant|revoke|alter default privileges) .*", Action.TRY, "some grants"),
          new Rule("(create|alter) publication .*", Action.TRY, "publications"),
          new Rule("(create|alter|import) (foreign|server) .*", Action.TRY, "foreign tables"),
          new Rule("security label .*", Action.TRY, "security labels"),
          new Rule(
              "comment on schema .*|create( or replace)?( trusted)?( procedural)? language plpgsql",
              Action.TRY,
              ""));

  private static final List<Rule> FOR_DUMPS =
      List.of(
          new Rule("alter system .*", Action.SKIP, "ALTER SYSTEM; give such settings in the plan"),
          new Rule("alter (role|user) .*", Action.SKIP, ""),
          new Rule("create extension .*", Action.TRY, "an extension"),
          new Rule("refresh materialized view .*", Action.TRY, "the rows of a materialized view"),
          // The DROPs come from --clean. The statistics in a dump of 18 are skipped, since they are
          // gathered again and no older server reads them.
          new Rule(
              "drop (?!index concurrently).*|alter table .* drop (constraint \\S+|default)|comment on .*|select \\* from pg_catalog \\. pg_restore_\\w+_stats .*",
              Action.TRY,
              ""));

  private static final Pattern SESSION_AUTHORIZATION =
      Pattern.compile("(re)?set session authorization.*");
  private static final Pattern ENCODING = Pattern.compile("set client_encoding .*");
  private static final Pattern TABLESPACE =
      Pattern.compile("set default_tablespace (?:=|to) (\\S+)");
  private static final Pattern NEW_OWNER = Pattern.compile("alter (?!schema ).* owner to (\\S+)");
  private static final Pattern QUALIFIER = Pattern.compile("(\\S+) \\. ");
  private static final Pattern EXTENSION =
      Pattern.compile("(?:create|drop) extension(?: if(?: not)? exists)? (\\S+).*");
  private static final Pattern SCHEMA = Pattern.compile("(?:create|drop) schema (\\S+)");
  private static final String TAG = "$pgtrial";

  /**
   * Only a superuser may give an object to a role that could not have created it, so this grants
   * CREATE for the moment.
   */
  private static final String WITH_CREATE_LENT =
      """
      DECLARE lacking text; BEGIN \
      SELECT pg_catalog.string_agg(pg_catalog.quote_ident(nspname), ',') INTO lacking FROM pg_catalog.pg_namespace \
      WHERE (nspname::text = ANY (ARRAY[%1$s]::text[]) OR nspname = ANY (pg_catalog.current_schemas(false))) \
      AND pg_catalog.pg_has_role(nspowner, 'USAGE') AND NOT pg_catalog.has_schema_privilege(%2$s, oid, 'CREATE'); \
      IF lacking IS NOT NULL THEN EXECUTE pg_catalog.format('GRANT CREATE ON SCHEMA %%s TO %%I', lacking, %2$s); END IF; \
      %3$s \
      IF lacking IS NOT NULL THEN EXECUTE pg_catalog.format('REVOKE CREATE ON SCHEMA %%s FROM %%I', lacking, %2$s); END IF; END;\
      """;

  /** Who runs the statements. */
  enum Runner {
    DUMP_AS_SUPERUSER,
    DUMP,
    SETUP
  }

  private final Runner runner;
  private final Outline outline;
  private final Extensions extensions;
  private final Losses losses;

  StatementFilter(Runner runner, Outline outline, Extensions extensions, Losses losses) {
    this.runner = runner;
    this.outline = outline;
    this.extensions = extensions;
    this.losses = losses;
  }

  /**
   * Returns what to execute in place of the statement, in the same number of lines. The result is
   * empty if the statement is left out.
   */
  Optional<String> apply(String statement) {
    NormalizedSql shape = new NormalizedSql(statement);
    if (isAbsorbed(shape)) {
      return Optional.empty();
    }
    if (Roles.isBlockThatCreatesOne(shape)) {
      return Optional.of(tolerated(statement, shape, "the rest of a DO block that creates a role"));
    }
    Optional<Rule> rule =
        Stream.concat(
                FOR_ALL.stream(), runner == Runner.SETUP ? Stream.empty() : FOR_DUMPS.stream())
            .filter(each -> shape.is(each.statement()))
            .findFirst();
    if (rule.isEmpty()) {
      return Optional.of(statement);
    }
    if (rule.get().action() == Action.TRY) {
      return Optional.of(tolerated(statement, shape, rule.get().loss()));
    }
    if (!rule.get().loss().isEmpty()) {
      losses.add(rule.get().loss());
    }
    return Optional.empty();
  }

  /**
   * Whether the statement is left out, because the agent has already done its work or it does not
   * apply here.
   */
  private boolean isAbsorbed(NormalizedSql shape) {
    if (shape
        .match(TABLESPACE)
        .filter(found -> !shape.value(found.group(1)).matches("|default|pg_default"))
        .isPresent()) {
      losses.add("tablespaces");
      return true;
    }
    if (shape.is(SESSION_AUTHORIZATION) && runner != Runner.DUMP_AS_SUPERUSER) {
      losses.add(OWNERS, "only a superuser may SET SESSION AUTHORIZATION");
      return true;
    }
    return Roles.absorbs(shape)
        // A plan is text, which the driver always sends as UTF-8.
        || (runner == Runner.SETUP && shape.is(ENCODING))
        || shape
            .match(Outline.ABOUT_A_DATABASE)
            .filter(
                found -> runner != Runner.SETUP || !outline.isExecuted(shape.value(found.group(1))))
            .isPresent()
        || shape
            .match(EXTENSION)
            .filter(found -> extensions.isHandled(shape.value(found.group(1))))
            .isPresent()
        || shape
            .match(SCHEMA)
            .map(found -> shape.value(found.group(1)))
            .filter(
                name ->
                    extensions.madeSchema(name)
                        || (runner != Runner.SETUP && name.equals("public")))
            .isPresent();
  }

  /**
   * Wraps a statement so that a lack of privilege is only reported. A setup's own mistakes, such as
   * a grant on a missing table, still fail it.
   */
  private String tolerated(String statement, NormalizedSql shape, String loss) {
    if (statement.contains(TAG)) {
      return statement;
    }
    String execute = "EXECUTE " + TAG + "_sql$" + statement + " " + TAG + "_sql$;";
    Optional<String> owner =
        shape
            .match(NEW_OWNER)
            .map(found -> shape.value(found.group(1)))
            .filter(name -> runner != Runner.DUMP_AS_SUPERUSER && Roles.isTheDatasets(name));
    if (owner.isPresent()) {
      execute =
          WITH_CREATE_LENT.formatted(
              shape.findAll(QUALIFIER).map(shape::value).map(Token::literal).collect(joining(",")),
              Token.literal(owner.get()),
              execute);
    }
    return "DO %1$s$ BEGIN %2$s EXCEPTION WHEN %3$s THEN %4$s; END %1$s$;"
        .formatted(
            TAG,
            execute,
            runner == Runner.SETUP
                ? "insufficient_privilege OR undefined_object OR duplicate_object"
                : "OTHERS",
            loss.isEmpty() ? "NULL" : "RAISE INFO '" + Losses.NOTICE + loss + ": %', SQLERRM");
  }
}
