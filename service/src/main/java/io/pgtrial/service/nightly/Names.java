package io.pgtrial.service.nightly;

import io.pgtrial.service.problems.Refusal;

/** Checks the names of schedules and channels, which appear in URLs. */
final class Names {
  private Names() {}

  static void check(String what, String name) {
    if (!name.matches("[A-Za-z0-9][\\w.-]{0,99}")) {
      throw Refusal.badRequest("a " + what + "'s name is up to 100 letters, digits and . _ -");
    }
  }
}
