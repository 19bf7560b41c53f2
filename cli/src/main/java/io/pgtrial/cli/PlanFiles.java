package io.pgtrial.cli;

import static java.util.Objects.requireNonNull;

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
import java.util.function.UnaryOperator;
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
    Field withVariants =
        replace(
            replace(plan, "postgresql_conf", files::conf),
            "variants",
            list -> each(list, files::variant));
    return replace(withVariants, "workloads", list -> each(list, files::workload));
  }

  private Field variant(Field variant) {
    Field result = replace(replace(variant, "setup", this::setup), "postgresql_conf", this::conf);
    return replace(result, "during", during -> replace(during, "sql", this::setup));
  }

  /** A glob gives one query for each file, named after it. */
  private Field queries(Field list) {
    List<Node> queries = new ArrayList<>();
    for (Field query : list.items()) {
      Field file = query.get("file");
      if (!file.isPresent() || !(query.node() instanceof Node.Mapping mapping)) {
        queries.add(query.node());
        continue;
      }
      if (query.get("text").isPresent()) {
        file.reject("give file or text, not both");
      }
      for (Path path : matches(file)) {
        Map<String, Node> entries = new LinkedHashMap<>(mapping.entries());
        entries.remove("file");
        entries.putIfAbsent(
            "name",
            new Node.Scalar(
                String.valueOf(path.getFileName()).replaceFirst("(?i)\\.sql$", ""),
                true,
                mapping.line()));
        entries.put("text", read(path, file, ""));
        queries.add(new Node.Mapping(entries, mapping.line()));
      }
    }
    return list.holding(new Node.Sequence(queries, list.node().line()));
  }

  private Field conf(Field conf) {
    return conf.node() instanceof Node.Sequence ? each(conf, this::textOrFile) : textOrFile(conf);
  }

  private Field textOrFile(Field field) {
    return namesFile(field) ? field.holding(readOne(field.get("file"))) : field;
  }

  private Field workload(Field workload) {
    Field result = replace(workload, "setup", this::setup);
    result = replace(result, "query", this::textOrFile);
    result =
        replace(
            result,
            "queries",
            queries -> queries.node() instanceof Node.Sequence ? queries(queries) : queries);
    return replace(result, "scripts", list -> each(list, this::script));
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
    Field file = script.get("file");
    if (!file.isPresent() || !(script.node() instanceof Node.Mapping mapping)) {
      return script;
    }
    if (script.get("text").isPresent()) {
      file.reject("give file or text, not both");
    }
    Map<String, Node> entries = new LinkedHashMap<>(mapping.entries());
    entries.putIfAbsent("name", requireNonNull(entries.remove("file")));
    entries.put("text", readOne(file));
    return script.holding(new Node.Mapping(entries, mapping.line()));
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
    if (Files.exists(folder.resolve(pattern)) || !GLOB.matcher(pattern).find()) {
      return List.of(folder.resolve(pattern));
    }
    int fixedLength =
        pattern.lastIndexOf('/', GLOB.matcher(pattern).results().findFirst().orElseThrow().start())
            + 1;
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

  private static Field replace(Field parent, String key, UnaryOperator<Field> change) {
    return parent.node() instanceof Node.Mapping mapping && parent.get(key).isPresent()
        ? parent.holding(mapping.with(key, change.apply(parent.get(key)).node()))
        : parent;
  }

  private static Field each(Field list, UnaryOperator<Field> change) {
    return list.node() instanceof Node.Sequence sequence
        ? list.holding(
            new Node.Sequence(
                list.items().stream().map(item -> change.apply(item).node()).toList(),
                sequence.line()))
        : list;
  }
}
