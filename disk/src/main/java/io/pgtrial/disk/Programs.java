package io.pgtrial.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs the system's own programs, from the system's folders alone, since the emulator is root. */
final class Programs {
  private static final List<String> FOLDERS = List.of("/usr/sbin", "/usr/bin", "/sbin", "/bin");

  private Programs() {}

  /** Returns what the program printed, or throws with that output if the program failed. */
  static String run(String program, String... arguments) throws IOException, InterruptedException {
    Process process = builder(program, arguments).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    if (process.waitFor() != 0) {
      throw new IOException(program + " failed: " + output.replace('\n', ' '));
    }
    return output;
  }

  /** Runs a program whose failure does not matter. */
  static void attempt(String program, String... arguments)
      throws IOException, InterruptedException {
    builder(program, arguments).redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor();
  }

  private static ProcessBuilder builder(String program, String... arguments) throws IOException {
    Path found =
        FOLDERS.stream()
            .map(folder -> Path.of(folder, program))
            .filter(Files::isExecutable)
            .findFirst()
            .orElseThrow(
                () ->
                    new IOException(
                        program + " is missing; install util-linux, mount and e2fsprogs"));
    return new ProcessBuilder(
            Stream.concat(Stream.of(found.toString()), Stream.of(arguments)).toList())
        .redirectErrorStream(true);
  }
}
