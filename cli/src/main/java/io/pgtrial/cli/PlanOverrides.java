package io.pgtrial.cli;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.document.Documents;
import io.pgtrial.document.Field;
import io.pgtrial.document.InvalidDocument;
import io.pgtrial.document.Node;
import io.pgtrial.document.Spelling;
import io.pgtrial.plan.Params;
import io.pgtrial.plan.submission.Submissions;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Option;

/** The options that override parts of a plan. */
final class PlanOverrides {

  @Option(
      names = "--param",
      paramLabel = "NAME=VALUE",
      description = "Override a param. [1,2] is a list.")
  private Map<String, String> params = new LinkedHashMap<>();

  @Option(names = "--label", paramLabel = "KEY=VALUE", description = "Add a label to the run.")
  private Map<String, String> labels = new LinkedHashMap<>();

  PlanOptions.Loaded load(Path file) {
    return UserFiles.parse(file, text -> load(file, text));
  }

  /** Throws {@link InvalidDocument} with every error. */
  PlanOptions.Loaded load(Path file, String text) {
    Field root = Field.root(Documents.parse(text));
    Path folder = requireNonNullElse(file.toAbsolutePath().getParent(), file.toAbsolutePath());
    Field document = PlanFiles.inline(root.holding(overridden(root)), folder);
    return new PlanOptions.Loaded(Submissions.read(document), Documents.toJson(document.node()));
  }

  private Node overridden(Field root) {
    if (!(root.node() instanceof Node.Mapping plan)) {
      return root.node();
    }
    Set<String> declared = root.get(Params.KEY).entries().keySet();
    Node.Mapping result = plan;
    for (Map.Entry<String, String> param : params.entrySet()) {
      String name = param.getKey();
      if (!declared.contains(name)) {
        throw Failure.usage(
            "--param: the plan has no param \"%s\". %s"
                .formatted(name, Spelling.suggest(name, declared)));
      }
      String text = param.getValue();
      result =
          put(result, Params.KEY, name, text.startsWith("[") ? Documents.parse(text) : text(text));
    }
    for (Map.Entry<String, String> label : labels.entrySet()) {
      result = put(result, "labels", label.getKey(), text(label.getValue()));
    }
    return result;
  }

  /** A section that is not a mapping is left for the plan's reader to report. */
  private static Node.Mapping put(Node.Mapping plan, String section, String key, Node value) {
    return switch (plan.entries().getOrDefault(section, new Node.Null(Node.NO_LINE))) {
      case Node.Mapping mapping -> plan.with(section, mapping.with(key, value));
      case Node.Null(int line) -> plan.with(section, new Node.Mapping(Map.of(key, value), line));
      case Node.Scalar _, Node.Sequence _ -> plan;
    };
  }

  private static Node text(String text) {
    return new Node.Scalar(text, true, Node.NO_LINE);
  }
}
