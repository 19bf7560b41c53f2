package io.pgtrial.traffic.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** What the reader makes of one file. */
record TestLog(List<LogEvent> events, boolean isWhole, LogReader reader) {
  static TestLog of(String text) throws IOException {
    return of(text.getBytes(UTF_8));
  }

  static TestLog of(byte[] bytes) throws IOException {
    List<LogEvent> events = new ArrayList<>();
    LogReader reader = new LogReader(events::add);
    boolean isWhole = reader.read("a.log", new ByteArrayInputStream(bytes));
    reader.finish();
    return new TestLog(events, isWhole, reader);
  }

  /** Each event as a line, without its origin and its duration. */
  List<String> told() {
    return events.stream().map(TestLog::describe).toList();
  }

  static String describe(LogEvent event) {
    return switch (event) {
      case LogEvent.Call call ->
          call.sql()
              + (call.prepared() == null ? "" : " " + call.values())
              + (call.failure() == null ? "" : " fails " + call.failure().sqlState())
                  .stripTrailing();
      case LogEvent.Unreadable call -> call.reason() + (call.failed() ? " fails" : "");
      case LogEvent.Disconnected _ -> "end";
    };
  }
}
