package io.pgtrial.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs the system's own programs, from the system's folders alone, since the emulator is root. A
 * command is a constant with spaces between its words, and each argument after it is one word.
 */
final class Programs {
  private static final List<String> FOLDERS = List.of("/usr/sbin", "/usr/bin", "/sbin", "/bin");

  private Programs() {}

  /** Returns what the program printed, or throws with that output if the program failed. */
  static String run(String command, Object... arguments) throws IOException, InterruptedException {
    Process process = builder(command, arguments).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    if (process.waitFor() != 0) {
      throw new IOException(command.split(" ", 2)[0] + " failed: " + output.replace('\n', ' '));
    }
    return output;
  }

  /** Runs a program whose failure does not matter. */
  static void attempt(String command, Object... arguments)
      throws IOException, InterruptedException {
    builder(command, arguments).redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor();
  }

  private static ProcessBuilder builder(String command, Object... arguments) throws IOException {
    List<String> words = new ArrayList<>(List.of(command.split(" ", -1)));
    Stream.of(arguments).map(Object::toString).forEach(words::add);
    for (String folder : FOLDERS) {
      Path program = Path.of(folder, words.getFirst());
      if (Files.isExecutable(program)) {
        words.set(0, program.toString());
        return new ProcessBuilder(words).redirectErrorStream(true);
      }
    }
    throw new IOException(
        words.getFirst() + " is missing; install util-linux, mount and e2fsprogs");
  }
}
