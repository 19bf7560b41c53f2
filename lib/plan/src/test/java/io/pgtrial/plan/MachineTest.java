package io.pgtrial.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgtrial.document.InvalidDocument;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachineTest {
  @Test
  void variantsDiskOutranksTheWorkloadsAndThatThePlans() {
    Plan plan =
        Plan.parse(
            """
        name: p
        disk: GP3
        cpus: 4
        variants:
          - {name: plain, postgres: 18}
          - {name: own, postgres: 18, disk: {like: io2, iops: 5_000, throughput: 125 MB/s}, memory: 1.5GB, cpus: 1}
          - {name: real, postgres: 18, disk: host}
        workloads: [{type: tpcb}, {type: seq-scan, disk: {latency: 500us, write_latency: 2ms, read_ahead: 0kB}}]
        """);

    assertThat(labels(plan))
        .containsExactly(
            "gp3+4cpus",
            "io2-5000iops-125MB/s+1cpu+1536MB",
            "4cpus",
            "0.5ms-write2ms-ahead0kB+4cpus",
            "io2-5000iops-125MB/s+1cpu+1536MB",
            "4cpus");
  }

  @Test
  void listOfDisksIsSwept() {
    Plan plan =
        Plan.parse(
            """
        name: p
        disk: [host, 0.1ms, {like: gp3, iops: 6000}]
        variants: [{postgres: 18}]
        workloads: [{type: seq-scan, rows: [10]}, {type: tpcb, disk: [io2]}]
        """);

    assertThat(plan.scenarios())
        .extracting(Scenario::name)
        .containsExactly(
            "disk=host,rows=10", "disk=0.1ms,rows=10", "disk=gp3-6000iops,rows=10", "disk=io2");
    assertThat(labels(plan)).containsExactly("", "0.1ms", "gp3-6000iops", "io2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      disk: /dev/sda                        | postgres: 18              | a plan names no path or device
      disk: {like: ../x}                    | postgres: 18              | a plan names no path or device
      disk: 1                               | postgres: 18              | a latency with its unit
      disk: 1s                              | postgres: 18              | from 10us to 100ms
      disk: {iops: 3000}                    | postgres: 18              | a disk needs a latency
      disk: {like: host, iops: 3000}        | postgres: 18              | pgtrial disk measure
      disk: {latency: 1ms, iop: 3000}       | postgres: 18              | Did you mean "iops"
      disk: {latency: 1ms, throughput: 125} | postgres: 18              | with its unit
      disk: [1ms, 1000us]                   | postgres: 18              | in the list twice
      disk: [gp3, io2]                      | postgres: 18, disk: gp3   | sweeps disks
      seed: 1                               | postgres: 18, disk: [gp3] | a variant has one disk
      disk: gp3                             | target: green             | keeps its own disk
      cpus: 2                               | target: green, disk: host | keeps its own disk
      memory: 4MB                           | postgres: 18              | from 64MB
      interleave: 100ms                     | postgres: 18, disk: gp3   | an emulated disk would
      interleave: 100ms                     | postgres: 18, memory: 1GB | under a memory limit
      """)
  void mistakeIsNamed(String key, String variant, String message) {
    assertThatThrownBy(
            () ->
                Plan.parse(
                    "name: p\n%s\nvariants: [{%s}]\nworkloads: [{type: tpcb}]"
                        .formatted(key, variant)))
        .isInstanceOf(InvalidDocument.class)
        .hasMessageContaining(message);
  }

  private static List<String> labels(Plan plan) {
    return plan.scenarios().stream()
        .flatMap(
            scenario ->
                plan.variants().stream()
                    .map(variant -> variant.in(scenario).machine().label().orElse("")))
        .toList();
  }
}
