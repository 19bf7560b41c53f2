package io.pgtrial.benchmarks;

import io.pgtrial.agent.linux.Libc;
import io.pgtrial.api.Json;
import io.pgtrial.disk.Emulator;
import io.pgtrial.disk.Speed;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** Checks the emulated disk against what was asked of it, with fio as the independent meter. */
@Command(
    name = "disk",
    mixinStandardHelpOptions = true,
    description = "Measures the emulated disk with fio. It needs root.")
public final class DiskFidelity implements Callable<Integer> {
  private static final long MEGABYTE = 1 << 20;

  @Option(names = "--seconds", description = "Of each of fio's runs. Default: ${DEFAULT-VALUE}.")
  int seconds = 3;

  private record Reading(
      double iops,
      double bytesPerSecond,
      double meanMillis,
      double medianMillis,
      double emulatorCores) {}

  void main(String[] args) {
    System.exit(new CommandLine(this).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory(Path.of("/var/tmp"), "pgtrial-disk");
    try (Emulator emulator = new Emulator(Emulator.ownCommand(folder))) {
      fio(emulator, "write", "1m", 1);
      emulator.settle();
      Table.heading("asked", "fio measures", "over what was asked");
      for (double millis : List.of(0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0)) {
        calibrate(emulator, new Speed(millis, millis, null, null));
        Reading read = fio(emulator, "randread", "8k", 1);
        Reading write = fio(emulator, "randwrite", "8k", 1);
        Table.row(
            "%s ms | mean read %.3f ms (median %.3f), write %.3f ms | %.2f, %.2f",
            millis,
            read.meanMillis(),
            read.medianMillis(),
            write.meanMillis(),
            read.meanMillis() / millis,
            write.meanMillis() / millis);
      }
      calibrate(emulator, new Speed(1, 1, null, null));
      double alone = fio(emulator, "randread", "8k", 1).iops();
      Table.row(
          "1 ms, depth 16 over depth 1 | %.1fx |",
          fio(emulator, "randread", "8k", 16).iops() / alone);
      for (long iops : List.of(3000L, 20_000L)) {
        calibrate(emulator, new Speed(1, 1, iops, null));
        Reading limited = fio(emulator, "randread", "8k", 64);
        Table.row(
            "%,d IOPS | %,.0f, with the emulator on %.2f of a core | %.3f",
            iops, limited.iops(), limited.emulatorCores(), limited.iops() / (double) iops);
      }
      for (long megabytes : List.of(125L, 1000L)) {
        calibrate(emulator, new Speed(1, 1, null, megabytes * MEGABYTE));
        double rate = fio(emulator, "randread", "256k", 32).bytesPerSecond() / MEGABYTE;
        Table.row("%,d MB/s | %,.1f | %.3f", megabytes, rate, rate / (double) megabytes);
      }
    } finally {
      Folders.delete(folder);
    }
    return 0;
  }

  private static void calibrate(Emulator emulator, Speed speed)
      throws IOException, InterruptedException {
    emulator.setTiming(io.pgtrial.disk.Calibration.of(emulator, speed).timing());
  }

  private Reading fio(Emulator emulator, String pattern, String blockSize, int depth) {
    List<String> command = new ArrayList<>(List.of("fio", "--name=disk", "--output-format=json"));
    command.addAll(List.of("--filename=" + emulator.folder().resolve("fio"), "--size=256m"));
    command.addAll(List.of("--direct=1", "--ioengine=libaio", "--iodepth=" + depth));
    command.addAll(List.of("--rw=" + pattern, "--bs=" + blockSize));
    if (pattern.startsWith("rand")) {
      command.addAll(List.of("--time_based", "--runtime=" + seconds));
    }
    double cpuBefore = Libc.cpuMillis(emulator.pid()).orElseThrow();
    JsonNode output = Json.MAPPER.readTree(Processes.run(new ProcessBuilder(command)));
    JsonNode side = output.at(pattern.endsWith("read") ? "/jobs/0/read" : "/jobs/0/write");
    return new Reading(
        side.get("iops").asDouble(),
        side.get("bw_bytes").asDouble(),
        side.at("/lat_ns/mean").asDouble() / 1e6,
        side.at("/clat_ns/percentile/50.000000").asDouble() / 1e6,
        (Libc.cpuMillis(emulator.pid()).orElseThrow() - cpuBefore)
            / side.get("runtime").asDouble());
  }
}
