package io.pgtrial.postgres;

/** Where an installation came from. Builds from different sources differ in more than version. */
public enum Source {
  CONFIG("config"),
  SYSTEM("system"),
  CONDA_FORGE("conda-forge"),
  MAVEN("maven");

  private final String label;

  Source(String label) {
    this.label = label;
  }

  @Override
  public String toString() {
    return label;
  }
}
