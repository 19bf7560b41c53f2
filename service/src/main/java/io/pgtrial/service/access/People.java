package io.pgtrial.service.access;

import io.pgtrial.api.internal.Texts;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Names the people whom an identity provider vouches for. Only the issuer and the subject identify
 * a person, since other claims can change or be shared. Runs belong to a name, so a person keeps
 * the name of their first sign-in, and nobody else ever gets it.
 */
@Component
record People(JdbcClient jdbc) {
  private static final int MAX_NAME_LENGTH = 254;

  /** Returns a person's name. A newcomer gets the wanted one, with a number if it is taken. */
  String nameOf(String issuer, String subject, String wanted) {
    for (int number = 1; ; number++) {
      Optional<String> known =
          jdbc.sql("SELECT name FROM control.people WHERE issuer = ? AND subject = ?")
              .params(issuer, subject)
              .query(String.class)
              .optional();
      if (known.isPresent()) {
        return known.get();
      }
      jdbc.sql(
              "INSERT INTO control.people (name, issuer, subject) VALUES (?, ?, ?) ON CONFLICT DO NOTHING")
          .params(
              "sso:" + Texts.cut(wanted, MAX_NAME_LENGTH) + (number == 1 ? "" : "#" + number),
              issuer,
              subject)
          .update();
    }
  }
}
