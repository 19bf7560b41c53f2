package io.pgtrial.cli;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.pgtrial.api.document.Bounds;
import io.pgtrial.api.document.Documents;
import io.pgtrial.api.document.Field;
import io.pgtrial.api.document.InvalidDocument;
import io.pgtrial.api.document.Node;
import io.pgtrial.api.internal.SetupSessions;
import io.pgtrial.api.plan.Params;
import io.pgtrial.api.script.ScriptError;
import io.pgtrial.api.script.SqlScanner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Comparator;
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
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final int NUMBER_WIDTH = 32;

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
            plan,
            "variants",
            list -> each(list, variant -> replace(variant, "setup", files::setup)));
    return replace(withVariants, "workloads", list -> each(list, files::workload));
  }

  private Field workload(Field workload) {
    Field result = replace(workload, "setup", this::setup);
    result =
        replace(
            result,
            "query",
            query -> namesFile(query) ? query.holding(readOne(query.get("file"))) : query);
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
          Node.Scalar text = read(path, file);
          try {
            SqlScanner.split(text.text());
            if (!texts.isEmpty()) {
              texts.add(boundary);
            }
            texts.add(text);
          } catch (ScriptError e) {
            file.reject(folder.relativize(path) + ", " + e.getMessage());
          }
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
    return read(folder.resolve(params.apply(file).text().orElse("")), file);
  }

  /** What cannot be read gives a harmless statement, so that its error is the only one. */
  private Node.Scalar read(Path path, Field file) {
    String text = "SELECT";
    try {
      text = Documents.read(path);
    } catch (IOException e) {
      file.reject(UserFiles.whyUnreadable(path, e));
    } catch (InvalidDocument e) {
      file.reject(path + ": " + e.getMessage());
    }
    bounds.countText(text, file.node().line());
    return new Node.Scalar(text, true, file.node().line());
  }

  /** The files that a path or a glob names, in the order of their names with numbers by value. */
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
              .sorted(
                  comparing(PlanFiles::withNumbersPadded).thenComparing(Comparator.naturalOrder()))
              .toList();
      if (found.isEmpty()) {
        file.reject("no file matches " + pattern + " in " + folder);
      }
      return found;
    } catch (IOException | UncheckedIOException | PatternSyntaxException e) {
      file.reject("cannot list the files of " + pattern + ": " + e);
      return List.of();
    }
  }

  /** Puts V2 before V10, as migration tools do. */
  private static String withNumbersPadded(Path path) {
    return DIGITS
        .matcher(path.toString())
        .replaceAll(
            number ->
                "0".repeat(Math.max(0, NUMBER_WIDTH - number.group().length())) + number.group());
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
