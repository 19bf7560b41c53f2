package io.pgtrial.cli;

import io.pgtrial.api.agent.Finding;
import io.pgtrial.api.agent.Host;
import io.pgtrial.cli.local.Home;
import io.pgtrial.cli.local.Program;
import io.pgtrial.launch.DoctorOrders;
import io.pgtrial.report.Figures;
import io.pgtrial.report.Terminal;
import io.pgtrial.report.TextTable;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "doctor",
    description = "Check this host as an agent would see it, and say how to fix each finding.",
    footer =
        "%nIt starts each PostgreSQL and tries to build each dataset, so do not run it during a trial. It exits with 4 if it finds a problem.")
final class DoctorCommand implements Callable<Integer> {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The agent's config. Default: agent.yaml in PGTRIAL_HOME, if it exists.")
  private @Nullable String config;

  @Mixin private ConfigOptions configOptions = new ConfigOptions();

  @Mixin private JsonOption json = new JsonOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Program doctor =
        Program.doctor(
            new DoctorOrders(
                Home.locate().folder().toString(), config, configOptions.additions()))) {
      Host host = doctor.awaitReady(Host.class);
      json.print(host, DoctorCommand::describe);
      return host.findings().stream().anyMatch(finding -> finding.level() == Finding.Level.PROBLEM)
          ? Failure.NOT_DONE
          : 0;
    }
  }

  static String describe(Host host) {
    Host.Hardware hardware = host.hardware();
    TextTable table = new TextTable("", "check", "found");
    String lastRemedy = null;
    for (Finding finding : host.findings()) {
      table.add(finding.level().toString(), finding.check(), finding.detail());
      if (finding.remedy() != null) {
        table.add(
            "", "", "-> " + (finding.remedy().equals(lastRemedy) ? "As above." : finding.remedy()));
      }
      lastRemedy = finding.remedy();
    }
    return Terminal.printable(
        "%s: %s, kernel %s, %s of %s, %s%n%n%s"
            .formatted(
                host.name(),
                hardware.operatingSystem(),
                hardware.kernel(),
                Figures.count(hardware.cores(), "core"),
                hardware.cpu(),
                Figures.bytes((double) hardware.memoryBytes()),
                table));
  }
}
