package io.pgtrial.agent.control;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Json;
import io.pgtrial.api.agent.Enrolment;
import io.pgtrial.api.agent.Host;
import io.pgtrial.api.client.Patience;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.client.ServiceException;
import io.pgtrial.api.launch.AgentOrders;
import io.pgtrial.api.launch.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The agent's standing with its service: an identity, a token, and a description kept current. */
public final class Registration {
  private static final Logger log = LoggerFactory.getLogger(Registration.class);

  /** An agent waits for its service for as long as it takes. */
  static final Patience PATIENCE =
      new Patience(
          ChronoUnit.FOREVER.getDuration(),
          outage -> log.warn("{}; trying until it answers", outage.getMessage()));

  final UUID agentId;
  final ServiceClient service;

  private final HostReport report;
  private Host described;

  private Registration(
      Enrolment enrolment, ServiceClient service, HostReport report, Host described) {
    this.agentId = enrolment.id();
    this.service = service.withToken(enrolment.token());
    this.report = report;
    this.described = described;
  }

  /** Uses the enrolment in the file, or enrols if there is none that the service knows. */
  public static Registration establish(AgentOrders orders, Path file, HostReport report)
      throws IOException, InterruptedException {
    ServiceClient service =
        new ServiceClient(orders.server(), requireNonNullElse(orders.enrolmentToken(), ""));
    Host host = report.current();
    if (Files.exists(file)) {
      Registration known =
          new Registration(
              Json.read(Files.readString(file), Enrolment.class), service, report, host);
      try {
        known.describe(host);
        return known;
      } catch (ServiceException e) {
        if (e.status() != ServiceException.UNAUTHORIZED) {
          throw e;
        }
        log.warn("the service does not know the token in {}", file);
      }
    }
    if (orders.enrolmentToken() == null) {
      throw new IOException(
          "this agent is not enrolled with "
              + orders.server()
              + "; set PGTRIAL_TOKEN to the admin token once");
    }
    Enrolment enrolment = PATIENCE.untilAnswered(() -> service.enrol(host));
    Secrets.write(file, Json.write(enrolment));
    log.info("enrolled host {} as {}", host.name(), enrolment);
    return new Registration(enrolment, service, report, host);
  }

  /** Tells the service of any installation that the last assignment downloaded. */
  void refresh() throws IOException, InterruptedException {
    Host host = report.current();
    if (!host.equals(described)) {
      describe(host);
    }
  }

  private void describe(Host host) throws IOException, InterruptedException {
    described =
        PATIENCE.untilAnswered(
            () -> {
              service.describe(agentId, host);
              return host;
            });
  }
}
