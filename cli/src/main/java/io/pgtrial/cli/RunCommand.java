package io.pgtrial.cli;

import java.io.IOException;
import java.util.UUID;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = "Run a plan and print the verdicts. An interrupt cancels the run.")
final class RunCommand implements Callable<Integer> {

  @Mixin private PlanOptions planOptions = new PlanOptions();
  @Mixin private ServerOption server = new ServerOption();
  @Mixin private ConfigOptions configOptions = new ConfigOptions();
  @Mixin private Submitter submitter = new Submitter();

  @Option(
      names = "--detach",
      description = "Print the run's id and return. Needs --server or pgtrial up.")
  private boolean detach;

  @Option(
      names = "--idempotency-key",
      paramLabel = "KEY",
      description = "Follow the run that this plan started under this key, if there is one.")
  private String idempotencyKey = UUID.randomUUID().toString();

  @Override
  public Integer call() throws IOException, InterruptedException {
    String plan;
    try {
      plan = planOptions.load().json();
    } finally {
      submitter.files.removeEarlier();
    }
    checkOptions();
    return submitter.run(plan, server, configOptions.additions(), idempotencyKey, detach);
  }

  private void checkOptions() throws IOException {
    if (detach && !server.isLasting()) {
      throw Failure.usage(
          "--detach needs a service that stays: start pgtrial up, or give --server");
    }
    if (detach && submitter.files.any()) {
      throw Failure.usage(
          "--detach returns before there is a report; write it later with pgtrial show");
    }
    if (!idempotencyKey.matches("\\p{Graph}{1,200}")) {
      throw Failure.usage(
          "--idempotency-key must be 1 to 200 printable ASCII characters without spaces");
    }
  }
}
