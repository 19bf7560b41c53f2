package io.pgtrial.postgres;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operating-system account that PostgreSQL runs as: the current one or, since PostgreSQL
 * refuses root, {@code pgtrial} if that exists and {@code nobody} otherwise. Never {@code
 * postgres}, which owns the host's real clusters.
 */
public final class Account {
  /**
   * A script for a private mount namespace. It covers the inaccessible folder $1 with an empty one
   * that holds only the path to $2. Paths stay the same, the host sees no change, and nothing else
   * becomes readable.
   */
  private static final String OPEN_THE_WAY =
      """
      cd "$2" && mount -t tmpfs -o mode=0755 tmpfs "$1" && (umask 022 && mkdir -p "$2") \
      && mount --no-canonicalize --rbind . "$2" && cd / && shift 2 && exec "$@"
      """;

  private static final List<String> INHERITED_VARIABLES = List.of("PATH", "LD_LIBRARY_PATH");

  private record User(String name, int id, int groupId) {}

  private final @Nullable User otherUser;
  private final List<String> prefix;

  private Account(@Nullable User otherUser, List<String> prefix) {
    this.otherUser = otherUser;
    this.prefix = prefix;
  }

  /**
   * Returns the account for clusters and installations under {@code home}, and gives it access to
   * that folder.
   */
  public static Account forHome(Path home) throws IOException {
    Path realHome = Folders.create(home).toRealPath();
    if (new UnixSystem().getUid() != 0) {
      return new Account(null, List.of());
    }
    if (Processes.systemProgram("setpriv").isEmpty()) {
      throw new PostgresException(
          "PostgreSQL does not run as root, and changing user needs setpriv."
              + " Install util-linux, or start pgtrial as an ordinary user.");
    }
    User user = unprivilegedUser();
    Set<PosixFilePermission> permissions = new HashSet<>(Files.getPosixFilePermissions(realHome));
    permissions.add(PosixFilePermission.OTHERS_EXECUTE);
    Files.setPosixFilePermissions(realHome, permissions);

    Optional<Path> closed = outermostClosedParent(realHome);
    if (closed.isEmpty()) {
      return new Account(user, List.of());
    }
    Account account =
        new Account(
            user,
            List.of(
                "unshare",
                "--mount",
                "sh",
                "-c",
                OPEN_THE_WAY,
                "sh",
                closed.get().toString(),
                realHome.toString()));
    try {
      Processes.run(account.command(List.of("test", "-x", realHome.toString())));
    } catch (PostgresException e) {
      throw new PostgresException(
          "PostgreSQL runs as %s, who cannot enter %s. Set PGTRIAL_HOME to a folder outside it. (%s)"
              .formatted(user.name(), closed.get(), e.getMessage()),
          e);
    }
    return account;
  }

  /** As {@link #forHome(Path)}, for clusters in a folder that may be elsewhere. */
  public static Account forHome(Path home, Path data) throws IOException {
    Account account = forHome(home);
    if (data.toRealPath().startsWith(home.toRealPath())) {
      return account;
    }
    try {
      Processes.run(account.command(List.of("test", "-x", data.toString())));
      return account;
    } catch (PostgresException e) {
      throw new PostgresException(
          "the account that runs PostgreSQL cannot enter "
              + data
              + ". Choose another data_dir, or open the folders above it with chmod o+x.",
          e);
    }
  }

  /**
   * Returns this account with each command run through a wrapper, which must end by executing its
   * arguments.
   */
  public Account under(List<String> wrapper) {
    return new Account(otherUser, Stream.concat(wrapper.stream(), prefix.stream()).toList());
  }

  /** A command that runs as this account, free of the caller's PG* variables and locale. */
  public ProcessBuilder command(List<String> command) {
    List<String> changeUser =
        otherUser == null
            ? List.of()
            : List.of(
                "--reuid=" + otherUser.id(), "--regid=" + otherUser.groupId(), "--init-groups");
    List<String> line = new ArrayList<>(prefix);
    line.addAll(Processes.tiedToThisProcess(changeUser, command));
    ProcessBuilder builder = new ProcessBuilder(line).directory(new File("/"));
    builder.environment().keySet().retainAll(INHERITED_VARIABLES);
    builder.environment().putAll(Map.of("LC_ALL", "C", "TZ", "UTC"));
    return builder;
  }

  /** Makes this account the owner of a file or folder that we created. */
  public void own(Path path) throws IOException {
    if (otherUser != null) {
      Files.setAttribute(path, "unix:uid", otherUser.id());
      Files.setAttribute(path, "unix:gid", otherUser.groupId());
    }
  }

  @Override
  public String toString() {
    return otherUser == null ? "self" : String.valueOf(otherUser.id());
  }

  private static User unprivilegedUser() {
    try {
      return user("pgtrial");
    } catch (PostgresException _) {
      return user("nobody");
    }
  }

  private static User user(String name) {
    return new User(name, identifier("-u", name), identifier("-g", name));
  }

  private static int identifier(String option, String name) {
    return Integer.parseInt(Processes.run(new ProcessBuilder("id", option, name)).strip());
  }

  private static Optional<Path> outermostClosedParent(Path folder) throws IOException {
    Path closed = null;
    for (Path parent = folder.getParent(); parent != null; parent = parent.getParent()) {
      if (!Files.getPosixFilePermissions(parent).contains(PosixFilePermission.OTHERS_EXECUTE)) {
        closed = parent;
      }
    }
    return Optional.ofNullable(closed);
  }
}
