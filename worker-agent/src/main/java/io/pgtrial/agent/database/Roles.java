package io.pgtrial.agent.database;

import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.sql.SqlScanner;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the roles that statements name, with their attributes and memberships. None of those
 * statements is executed: {@link StandIns} creates the roles from this instead.
 */
final class Roles {
  /** One attribute or membership that a statement gave a role or took from it. */
  sealed interface Change {
    String role();

    /**
     * An attribute that is given or taken away.
     *
     * @param keyword such as {@code bypassrls} or {@code noinherit}
     */
    record Attribute(String role, String keyword) implements Change {}

    /**
     * A membership that is granted or revoked.
     *
     * @param options what follows the names in the GRANT, from a fixed list; absent for a REVOKE
     */
    record Membership(String role, String group, @Nullable String options) implements Change {}
  }

  private static final String NAMES = NormalizedSql.NAMES;
  private static final Pattern DEFINITION =
      Pattern.compile(
          "(create|alter|drop) (?:role|user(?! mapping)|group)(?: if exists)? (\\S+)(.*)");
  private static final Pattern SETTING = Pattern.compile("(?: in database \\S+)? (set|reset) .*");
  private static final Pattern MEMBERSHIP =
      Pattern.compile(
          "(grant|revoke)(?: (\\S+) option for)? " + NAMES + " (?:to|from) " + NAMES + "(.*)");
  private static final Pattern ATTRIBUTE =
      Pattern.compile("(?<= )((?:no)?(?:superuser|bypassrls|inherit))(?= |$)");
  private static final Pattern IN_ROLE = Pattern.compile(" in (?:role|group) " + NAMES);
  private static final Pattern MEMBERS =
      Pattern.compile("(?<! in| drop) (?:role|admin|user) " + NAMES);

  /** These patterns match the places in other statements where roles are named. */
  private static final List<Pattern> MENTIONS =
      Stream.of(
              "^alter .* owner to (\\S+)$",
              "(?:^| )grant .* to (?:group )?" + NAMES,
              "(?:^| )revoke .* from (?:group )?" + NAMES,
              "^(?:create|alter) policy \\S+ on [^(]* to " + NAMES,
              "^alter default privileges.* for (?:role|user) " + NAMES,
              " granted by (\\S+)",
              "^(?:create schema|set session).* authorization (\\S+)",
              "^set(?: local| session)? role(?: to| =)? (\\S+)$",
              "^create database .* owner(?: =)? (\\S+)")
          .map(Pattern::compile)
          .toList();

  private static final Pattern DO_BLOCK = Pattern.compile("do .*");
  private static final Pattern IN_A_BLOCK =
      Pattern.compile("(?i)\\b((?:create\\s+(?:role|user|group)|grant|revoke)\\s[^;'$]*+)");

  /**
   * Matches names that get no stand-in: the session's own role, PUBLIC, and the roles of the server
   * and of the agent.
   */
  private static final Pattern NOT_THE_DATASETS =
      Pattern.compile(
          "current_user|current_role|session_user|public|none|default|all|trial|pg_.*|pgtrial_admin|pgtrial_[0-9a-f]{12}.*|\\W?",
          Pattern.DOTALL);

  private static final int MAX_ROLES = 10_000;

  private final Set<String> names = new LinkedHashSet<>();
  private final List<Change> changes = new ArrayList<>();

  static boolean isTheDatasets(String name) {
    return !NOT_THE_DATASETS.matcher(name).matches();
  }

  /**
   * Records a statement that concerns only roles, and returns whether it was one. A statement that
   * alters the session's own role does not count.
   */
  static boolean absorbs(NormalizedSql shape) {
    return shape.is(MEMBERSHIP)
        || shape
            .match(DEFINITION)
            .filter(
                found ->
                    !found.group(1).equals("alter")
                        || isTheDatasets(shape.value(found.group(2)))
                        || shape.value(found.group(2)).equals("all"))
            .isPresent();
  }

  /**
   * Whether the statement is a {@code DO} block that creates a role, as migrations write to check
   * first whether the role exists.
   */
  static boolean isBlockThatCreatesOne(NormalizedSql shape) {
    return inBlock(shape).anyMatch(inner -> inner.is(DEFINITION));
  }

  Set<String> names() {
    return names;
  }

  List<Change> changes() {
    return changes;
  }

  void read(NormalizedSql shape) {
    shape
        .match(DEFINITION)
        .filter(found -> !found.group(1).equals("drop"))
        .ifPresent(found -> define(shape, shape.value(found.group(2)), found.group(3)));
    shape.match(MEMBERSHIP).ifPresent(found -> readMembership(shape, found));
    MENTIONS.forEach(
        mention ->
            shape
                .findAll(mention)
                .flatMap(list -> shape.values(list).stream())
                .forEach(this::mention));
    inBlock(shape).forEach(this::read);
  }

  void mention(String name) {
    if (isTheDatasets(name) && names.add(name) && names.size() > MAX_ROLES) {
      throw new RunFailure("a dataset can name at most " + MAX_ROLES + " roles");
    }
  }

  void add(Change change) {
    mention(change.role());
    if (isTheDatasets(change.role())) {
      changes.add(change);
    }
  }

  private void define(NormalizedSql shape, String role, String rest) {
    mention(role);
    if (SETTING.matcher(rest).matches()) {
      return;
    }
    ATTRIBUTE
        .matcher(rest)
        .results()
        .forEach(word -> add(new Change.Attribute(role, word.group(1))));
    IN_ROLE
        .matcher(rest)
        .results()
        .flatMap(list -> shape.values(list.group(1)).stream())
        .forEach(group -> join(role, group, ""));
    MEMBERS
        .matcher(rest)
        .results()
        .flatMap(list -> shape.values(list.group(1)).stream())
        .forEach(member -> join(member, role, ""));
  }

  private void readMembership(NormalizedSql shape, MatchResult found) {
    if (found.group(2) != null) {
      return;
    }
    String options =
        found.group(1).equals("revoke")
            ? null
            : found.group(5).contains("inherit false")
                ? " WITH INHERIT FALSE"
                : found.group(5).contains("inherit true") ? " WITH INHERIT TRUE" : "";
    for (String group : shape.values(found.group(3))) {
      shape.values(found.group(4)).forEach(member -> join(member, group, options));
    }
  }

  private void join(String member, String group, @Nullable String options) {
    mention(group);
    add(new Change.Membership(member, group, options));
  }

  /** The statements about roles in the body of a {@code DO}, each up to its first quoted text. */
  private static Stream<NormalizedSql> inBlock(NormalizedSql shape) {
    return shape.is(DO_BLOCK)
        ? shape.quoted().stream()
            .flatMap(body -> IN_A_BLOCK.matcher(body.replaceAll("--.*", "")).results())
            .map(found -> found.group(1) + ";")
            .filter(statement -> SqlScanner.endOfItem(statement, 0).isPresent())
            .map(NormalizedSql::new)
        : Stream.empty();
  }
}
