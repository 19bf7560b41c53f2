package io.pgtrial.api.document;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Builds nodes from YAML's events, with anchors and merge keys, and with bounds on both. */
final class YamlReader {
  private static final int MAX_VALUES = 200_000;
  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
  private static final String MERGE_KEY = "<<";

  /** A value with the number of values that it stands for, so that aliases cannot hide a bomb. */
  private record Anchored(Node node, int size) {}

  private final Iterator<Event> events;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private int values;

  private YamlReader(Iterator<Event> events) {
    this.events = events;
  }

  static Node read(String text) {
    LoadSettings settings = LoadSettings.builder().setCodePointLimit(Integer.MAX_VALUE).build();
    try {
      return new YamlReader(new Parse(settings).parseString(text).iterator()).onlyDocument();
    } catch (MarkedYamlEngineException e) {
      int line = e.getProblemMark().map(mark -> mark.getLine() + 1).orElse(Node.NO_LINE);
      String hint =
          text.matches("(?s).*[\\[{][^\\n\"']*\\$\\{.*")
              ? ". Inside [...] or {...}, quote a param: \"${name}\""
              : "";
      throw new InvalidDocument(line, "not valid YAML: " + e.getProblem() + hint);
    } catch (YamlEngineException e) {
      throw new InvalidDocument(Node.NO_LINE, "not valid YAML: " + e.getMessage());
    }
  }

  private Node onlyDocument() {
    Node root = new Node.Null(Node.NO_LINE);
    while (events.hasNext()) {
      if (events.next() instanceof DocumentStartEvent) {
        Event first = events.next();
        Node document = value(first, lineOf(first), 0);
        if (root instanceof Node.Null) {
          root = document;
        } else if (!(document instanceof Node.Null)) {
          throw new InvalidDocument(
              document.line(), "a second document starts here; give only one");
        }
      }
    }
    return root;
  }

  private Node value(Event event, int line, int depth) {
    Documents.checkDepth(depth, line);
    if (event instanceof AliasEvent alias) {
      Anchored anchored = anchors.get(alias.getAlias().getValue());
      if (anchored == null) {
        throw new InvalidDocument(
            line, "the alias *" + alias.getAlias() + " has no anchor before it");
      }
      count(anchored.size(), line);
      return anchored.node();
    }
    int before = values;
    count(1, line);
    Node node =
        switch (event) {
          case ScalarEvent scalar when scalar.isPlain() && NULLS.contains(scalar.getValue()) ->
              new Node.Null(line);
          case ScalarEvent scalar -> new Node.Scalar(scalar.getValue(), !scalar.isPlain(), line);
          case MappingStartEvent _ -> mapping(line, depth);
          default -> sequence(line, depth);
        };
    ((NodeEvent) event)
        .getAnchor()
        .ifPresent(anchor -> anchors.put(anchor.getValue(), new Anchored(node, values - before)));
    return node;
  }

  private Node sequence(int line, int depth) {
    List<Node> items = new ArrayList<>();
    for (Event item = events.next(); !(item instanceof CollectionEndEvent); item = events.next()) {
      items.add(value(item, lineOf(item), depth + 1));
    }
    return new Node.Sequence(items, line);
  }

  private Node mapping(int line, int depth) {
    Map<String, Node> entries = new LinkedHashMap<>();
    for (Event key = events.next(); !(key instanceof CollectionEndEvent); key = events.next()) {
      if (!(key instanceof ScalarEvent name)) {
        throw new InvalidDocument(lineOf(key), "a key must be plain text");
      }
      Documents.putOnce(entries, name.getValue(), value(events.next(), lineOf(key), depth + 1));
    }
    Node merged = entries.remove(MERGE_KEY);
    if (merged != null) {
      for (Node source : merged instanceof Node.Sequence list ? list.items() : List.of(merged)) {
        if (!(source instanceof Node.Mapping defaults)) {
          throw new InvalidDocument(merged.line(), "<< merges mappings only");
        }
        defaults.entries().forEach(entries::putIfAbsent);
      }
    }
    return new Node.Mapping(entries, line);
  }

  private void count(int more, int line) {
    values += more;
    if (values > MAX_VALUES) {
      throw new InvalidDocument(line, "the document has more than " + MAX_VALUES + " values");
    }
  }

  private static int lineOf(Event event) {
    return event.getStartMark().map(mark -> mark.getLine() + 1).orElse(Node.NO_LINE);
  }
}
