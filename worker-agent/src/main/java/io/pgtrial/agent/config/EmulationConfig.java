package io.pgtrial.agent.config;

import io.pgtrial.document.Documents;
import io.pgtrial.document.Field;
import io.pgtrial.document.Spelling;
import io.pgtrial.plan.Disk;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an agent's config says of disks and limits.
 *
 * @param disks by name, the built-in ones included; each has all of its figures
 * @param diskCommand starts the disk emulator as root; absent if the agent is to start it itself
 * @param controlGroup the folder of a cgroup v2 group that the agent may divide; absent for the
 *     agent's own
 */
public record EmulationConfig(
    Map<String, Disk> disks, @Nullable String diskCommand, @Nullable Path controlGroup) {
  private static final Map<String, Disk> BUILT_IN = builtIn();

  static EmulationConfig read(Field file) {
    return new EmulationConfig(
        add(file.get("disks"), BUILT_IN),
        file.get("disk_command").text().orElse(null),
        file.get("cgroup").text().map(Path::of).orElse(null));
  }

  /**
   * Fills a disk's figures from the disk that it is like. The result is empty if that name is
   * unknown.
   */
  public Optional<Disk> resolve(Disk disk) {
    return resolve(disk, disks);
  }

  private static Optional<Disk> resolve(Disk disk, Map<String, Disk> known) {
    return disk.like() == null
        ? Optional.of(disk)
        : Optional.ofNullable(known.get(disk.like())).map(disk::over);
  }

  /**
   * Adds the config's disks. A built-in name cannot be redefined, so that it means the same in
   * every host's results.
   */
  private static Map<String, Disk> add(Field mapping, Map<String, Disk> known) {
    Map<String, Disk> all = new LinkedHashMap<>(known);
    for (String name : mapping.entries().keySet()) {
      Field field = mapping.get(name);
      if (!Disk.isName(name) || known.containsKey(name) || Disk.named(name).equals(Disk.HOST)) {
        field.reject(
            "a disk needs a name of its own, of up to 40 small letters, digits, dots and hyphens");
      }
      Optional<Disk> disk = Disk.TYPE.read(field.required());
      String like = disk.map(Disk::like).orElse(null);
      if (like != null && !all.containsKey(like)) {
        field.reject(
            "no disk before it is named \"" + like + "\". " + Spelling.suggest(like, all.keySet()));
      }
      disk.flatMap(part -> resolve(part, all)).ifPresent(whole -> all.put(name, whole));
    }
    return all;
  }

  private static Map<String, Disk> builtIn() {
    Field file = Field.root(Documents.parse(Documents.resource("/disks.yaml")));
    Map<String, Disk> disks = add(file, Map.of());
    file.throwErrors();
    return disks;
  }
}
