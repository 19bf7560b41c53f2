package io.pgtrial.agent.linux;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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
    return byCore(
        parse(Procfs.field("/proc/self/status", "Cpus_allowed_list:").orElseThrow()),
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
    List<Integer> numbers = new ArrayList<>();
    for (String range : list.strip().split(",", -1)) {
      List<Integer> ends = Stream.of(range.split("-", -1)).map(Integer::valueOf).toList();
      IntStream.rangeClosed(ends.getFirst(), ends.getLast()).forEach(numbers::add);
    }
    return numbers;
  }

  /** A command that runs its further arguments on these CPUs. */
  public List<String> wrapper() {
    String list = numbers.stream().map(String::valueOf).collect(joining(","));
    return List.of("taskset", "--cpu-list", list);
  }

  /** Moves every thread of a process to these CPUs. */
  public void confine(ProcessHandle process) throws IOException {
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
      threads.forEach(
          thread -> Libc.setAffinity(Integer.parseInt(thread.getFileName().toString()), numbers));
    }
  }
}
