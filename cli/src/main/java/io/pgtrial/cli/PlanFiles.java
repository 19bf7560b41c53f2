package io.pgtrial.cli;

import io.pgtrial.document.Bounds;
import io.pgtrial.document.Documents;
import io.pgtrial.document.Field;
import io.pgtrial.document.InvalidDocument;
import io.pgtrial.document.Node;
import io.pgtrial.plan.Params;
import io.pgtrial.plan.SetupSessions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Replaces each {@code file:} in a plan with the file's text, since the service reads no files. */
final class PlanFiles {
  private static final Pattern GLOB = Pattern.compile("[*?\\[{]");

  private final Path folder;
  private final Params params;
  private final Bounds bounds = new Bounds();

  private PlanFiles(Path folder, Params params) {
    this.folder = folder;
    this.params = params;
  }

  /** Paths are relative to the folder. A file that cannot be read is an error of the document. */
  static Field inline(Field plan, Path folder) {
    PlanFiles files = new PlanFiles(folder, Params.of(plan));
    return plan.with("postgresql_conf", files::conf)
        .with("variants", list -> list.withEach(files::variant))
        .with("workloads", list -> list.withEach(files::workload));
  }

  private Field variant(Field variant) {
    return variant
        .with("setup", this::setup)
        .with("postgresql_conf", this::conf)
        .with("during", during -> during.with("sql", this::setup));
  }

  /** A glob gives one query for each file, named after it. */
  private Field queries(Field list) {
    List<Node> queries = new ArrayList<>();
    for (Field query : list.items()) {
      Field file = fileOf(query);
      if (!file.isPresent()) {
        queries.add(query.node());
        continue;
      }
      for (Path path : matches(file)) {
        String name = String.valueOf(path.getFileName()).replaceFirst("(?i)\\.sql$", "");
        queries.add(
            filled(query, new Node.Scalar(name, true, query.node().line()), read(path, file, "")));
      }
    }
    return list.holding(new Node.Sequence(queries, list.node().line()));
  }

  private Field conf(Field conf) {
    return conf.node() instanceof Node.Sequence
        ? conf.withEach(this::textOrFile)
        : textOrFile(conf);
  }

  private Field textOrFile(Field field) {
    return namesFile(field) ? field.holding(readOne(field.get("file"))) : field;
  }

  private Field workload(Field workload) {
    return workload
        .with("setup", this::setup)
        .with("query", this::textOrFile)
        .with("queries", list -> list.node() instanceof Node.Sequence ? queries(list) : list)
        .with("scripts", list -> list.withEach(this::script));
  }

  /** Each file runs in a session of its own, as it would under psql. */
  private Field setup(Field setup) {
    List<Field> parts = setup.oneOrMany();
    if (parts.stream().noneMatch(part -> part.get("file").isPresent())) {
      return setup;
    }
    List<Node> texts = new ArrayList<>();
    Node boundary = new Node.Scalar(SetupSessions.BOUNDARY, true, setup.node().line());
    boolean afterFile = false;
    for (Field part : parts) {
      if (namesFile(part)) {
        Field file = part.get("file");
        for (Path path : matches(file)) {
          if (!texts.isEmpty()) {
            texts.add(boundary);
          }
          String name = folder.relativize(path).toString().replaceAll("\\p{Cc}", " ");
          texts.add(new Node.Scalar(SetupSessions.FILE_MARK + name, true, file.node().line()));
          texts.add(read(path, file, ". " + SetupSessions.USE_A_DATASET));
        }
      } else {
        if (afterFile) {
          texts.add(boundary);
        }
        texts.add(part.node());
      }
      afterFile = part.get("file").isPresent();
    }
    return setup.holding(
        texts.isEmpty()
            ? new Node.Null(Node.NO_LINE)
            : new Node.Sequence(texts, setup.node().line()));
  }

  private Field script(Field script) {
    Field file = fileOf(script);
    return file.isPresent() ? script.holding(filled(script, file.node(), readOne(file))) : script;
  }

  private static Field fileOf(Field item) {
    if (item.get("file").isPresent() && item.get("text").isPresent()) {
      item.get("file").reject("give file or text, not both");
    }
    return item.get("file");
  }

  /** Returns a script or a query with the text in place of its file. */
  private static Node filled(Field item, Node defaultName, Node text) {
    Map<String, Node> entries = new LinkedHashMap<>(((Node.Mapping) item.node()).entries());
    entries.remove("file");
    entries.putIfAbsent("name", defaultName);
    entries.put("text", text);
    return new Node.Mapping(entries, item.node().line());
  }

  private static boolean namesFile(Field field) {
    return field.get("file").isPresent() && field.expectKeys(List.of("file"));
  }

  private Node readOne(Field file) {
    return read(folder.resolve(params.apply(file).text().orElse("")), file, "");
  }

  /**
   * Reads a file. One that cannot be read is reported and replaced by a harmless statement, so that
   * it causes no further errors. The advice is added if the file is too large or is not text.
   */
  private Node.Scalar read(Path path, Field file, String advice) {
    String text = "SELECT 1";
    try {
      text = Documents.read(path);
    } catch (IOException e) {
      file.reject(UserFiles.whyUnreadable(path, e));
    } catch (InvalidDocument e) {
      file.reject(path + ": " + e.getMessage() + advice);
    }
    bounds.countText(text, file.node().line());
    return new Node.Scalar(text, true, file.node().line());
  }

  /** The files that a path or a glob names, in the order in which they are to run. */
  private List<Path> matches(Field file) {
    String pattern = params.apply(file).text().orElse("");
    Matcher wildcard = GLOB.matcher(pattern);
    if (Files.exists(folder.resolve(pattern)) || !wildcard.find()) {
      return List.of(folder.resolve(pattern));
    }
    int fixedLength = pattern.lastIndexOf('/', wildcard.start()) + 1;
    Path base = folder.resolve(pattern.substring(0, fixedLength));
    String glob = pattern.substring(fixedLength);
    int depth = glob.contains("**") ? Integer.MAX_VALUE : glob.split("/", -1).length;
    try (Stream<Path> tree = Files.walk(base, depth, FileVisitOption.FOLLOW_LINKS)) {
      PathMatcher matcher = base.getFileSystem().getPathMatcher("glob:" + glob);
      List<Path> found =
          tree.filter(path -> Files.isRegularFile(path) && matcher.matches(base.relativize(path)))
              .toList();
      if (found.isEmpty()) {
        file.reject("no file matches " + pattern + " in " + folder);
      }
      return MigrationOrder.of(found);
    } catch (IOException | UncheckedIOException | PatternSyntaxException e) {
      file.reject("cannot list the files of " + pattern + ": " + e);
      return List.of();
    }
  }
}
