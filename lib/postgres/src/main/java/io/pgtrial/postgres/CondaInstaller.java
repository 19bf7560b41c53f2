package io.pgtrial.postgres;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/** Installs conda-forge's builds, which have io_uring and the client programs. */
record CondaInstaller(Path tool) implements Installer {
  @Override
  public Source source() {
    return Source.CONDA_FORGE;
  }

  @Override
  public void install(String version, Path prefix) {
    Installer.runTool(
        requireNonNull(prefix.getParent()),
        tool.toString(),
        "create",
        "--yes",
        "--quiet",
        "--prefix",
        prefix.toString(),
        "--override-channels",
        "--channel",
        "conda-forge",
        "postgresql=" + version);
  }
}
