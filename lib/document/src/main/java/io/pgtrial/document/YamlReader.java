package io.pgtrial.document;

import static java.util.stream.Collectors.joining;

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

/** Builds nodes from YAML's events, with anchors and merge keys. */
final class YamlReader {
  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
  private static final String MERGE_KEY = "<<";

  /**
   * The parser copies a long value again each time it refills its buffer, so the buffer is sized
   * for this many refills.
   */
  private static final int MOST_REFILLS = 16;

  private final Iterator<Event> events;
  private final Map<String, Node> anchors = new HashMap<>();
  private final Bounds bounds = new Bounds();

  private YamlReader(Iterator<Event> events) {
    this.events = events;
  }

  static Node read(String text) {
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(Integer.MAX_VALUE)
            .setBufferSize(1024 + text.length() / MOST_REFILLS)
            .build();
    try {
      return new YamlReader(new Parse(settings).parseString(text).iterator()).onlyDocument();
    } catch (MarkedYamlEngineException e) {
      int line = e.getProblemMark().map(mark -> mark.getLine() + 1).orElse(Node.NO_LINE);
      throw new InvalidDocument(line, "not valid YAML: " + e.getProblem() + hint(text, line));
    } catch (YamlEngineException e) {
      throw new InvalidDocument(Node.NO_LINE, "not valid YAML: " + e.getMessage());
    }
  }

  /**
   * Suggests a cause for a syntax error. It also reads the line above, since the parser may notice
   * an error a line late.
   */
  private static String hint(String text, int line) {
    String near = text.lines().limit(line).skip(Math.max(0, line - 2)).collect(joining(" "));
    if (near.contains("\u00A0")) {
      return ". There is a no-break space here or just above, as copying from a web page leaves; type a plain one";
    }
    return near.matches(".*[\\[{,:] *\\$\\{.*")
        ? ". Inside [...] or {...}, quote a param: \"${name}\""
        : "";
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
    if (event instanceof AliasEvent alias) {
      Node anchored = anchors.get(alias.getAlias().getValue());
      if (anchored == null) {
        throw new InvalidDocument(
            line, "the alias *" + alias.getAlias() + " has no anchor before it");
      }
      bounds.countAll(anchored, depth, line);
      return anchored;
    }
    bounds.countValue(depth, line);
    if (event instanceof ScalarEvent scalar) {
      bounds.countText(scalar.getValue(), line);
    }
    Node node =
        switch (event) {
          case ScalarEvent scalar when scalar.isPlain() && NULLS.contains(scalar.getValue()) ->
              new Node.Null(line);
          case ScalarEvent scalar -> new Node.Scalar(scalar.getValue(), !scalar.isPlain(), line);
          case MappingStartEvent _ -> mapping(line, depth);
          default -> sequence(line, depth);
        };
    ((NodeEvent) event).getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), node));
    return node;
  }

  private Node sequence(int line, int depth) {
    List<Node> items = new ArrayList<>();
    SplitNumbers numbers = new SplitNumbers();
    for (Event item = events.next(); !(item instanceof CollectionEndEvent); item = events.next()) {
      numbers.item(item);
      items.add(value(item, lineOf(item), depth + 1));
    }
    numbers.endOfList();
    return new Node.Sequence(items, line);
  }

  private Node mapping(int line, int depth) {
    Map<String, Node> entries = new LinkedHashMap<>();
    SplitNumbers numbers = new SplitNumbers();
    for (Event key = events.next(); !(key instanceof CollectionEndEvent); key = events.next()) {
      if (!(key instanceof ScalarEvent name)) {
        throw new InvalidDocument(lineOf(key), "a key must be plain text");
      }
      Event value = events.next();
      numbers.entry(name, value);
      Documents.putOnce(entries, name.getValue(), value(value, lineOf(key), depth + 1));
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

  static int lineOf(Event event) {
    return event.getStartMark().map(mark -> mark.getLine() + 1).orElse(Node.NO_LINE);
  }
}
