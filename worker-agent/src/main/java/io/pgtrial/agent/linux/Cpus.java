package io.pgtrial.agent.linux;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Logical CPUs by their numbers.
 *
 * @param numbers the threads of one core stand together, so that the first few are whole cores, as
 *     a cloud instance's are
 */
public record Cpus(List<Integer> numbers) {
  /** Returns the CPUs that this process may run on. */
  public static Cpus available() {
    String allowed =
        Procfs.read("/proc/self/status")
            .orElseThrow()
            .lines()
            .filter(line -> line.startsWith("Cpus_allowed_list:"))
            .findFirst()
            .orElseThrow();
    return byCore(
        parse(allowed.substring(allowed.indexOf(':') + 1)),
        cpu ->
            Procfs.read("/sys/devices/system/cpu/cpu" + cpu + "/topology/thread_siblings_list")
                .map(siblings -> parse(siblings).getFirst())
                .orElse(cpu));
  }

  static Cpus byCore(List<Integer> numbers, IntUnaryOperator firstThreadOfCore) {
    return new Cpus(
        numbers.stream().sorted(Comparator.comparingInt(firstThreadOfCore::applyAsInt)).toList());
  }

  /** Reads the kernel's list format, such as {@code 0-3,8}. */
  static List<Integer> parse(String list) {
    return Stream.of(list.strip().split(",", -1))
        .map(range -> range.split("-", -1))
        .flatMap(
            ends ->
                IntStream.rangeClosed(
                        Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                    .boxed())
        .toList();
  }

  /** A command that runs its further arguments on these CPUs. */
  public List<String> wrapper() {
    return List.of("taskset", "--cpu-list", list());
  }

  /** Moves every thread of a process to these CPUs. */
  public void confine(ProcessHandle process) throws IOException {
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
      threads.forEach(
          thread -> Libc.setAffinity(Integer.parseInt(thread.getFileName().toString()), numbers));
    }
  }

  private String list() {
    return numbers.stream().map(String::valueOf).collect(joining(","));
  }
}
