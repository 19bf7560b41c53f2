package io.pgtrial.cli;

import io.pgtrial.api.client.ServiceClient;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "sign-in",
    description =
        "Print a link that signs a browser in to the service's pages, as this token. It works once, within an hour.")
final class SignInCommand implements Callable<Integer> {
  @Mixin private ServerOption server = new ServerOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!server.isLasting()) {
      throw Failure.usage(
          "the pages need a service that stays: start pgtrial up, or give --server");
    }
    System.out.println(server.call(ServiceClient::signInLink));
    return 0;
  }
}
