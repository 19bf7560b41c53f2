package io.pgtrial;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.pgtrial.cli.Pgtrial;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The names that today's code gives its users' scripts and programs, one on a line. */
final class Names {
  private static final Set<String> GENERATED =
      Set.of("equals", "hashCode", "toString", "values", "valueOf");

  private Names() {}

  static List<String> ofCommands() {
    return flags(new CommandLine(Pgtrial.class)).sorted().toList();
  }

  /** The package {@code internal} is between the programs of one release only. */
  static List<String> ofPublicClasses() {
    return new ClassFileImporter()
        .importPackages("io.pgtrial.api").stream()
            .filter(
                type -> isPublic(type) && !type.getPackageName().matches(".*\\.internal(\\..*)?"))
            .flatMap(type -> type.getMembers().stream())
            .filter(
                member ->
                    member.getModifiers().contains(JavaModifier.PUBLIC)
                        && !GENERATED.contains(member.getName()))
            .map(Names::signature)
            .sorted()
            .toList();
  }

  private static Stream<String> flags(CommandLine command) {
    String name = command.getCommandSpec().qualifiedName();
    return Stream.concat(
        command.getCommandSpec().optionsMap().keySet().stream()
            .filter(flag -> !flag.equals("-h"))
            .map(flag -> name + " " + flag),
        command.getSubcommands().values().stream().flatMap(Names::flags));
  }

  private static boolean isPublic(JavaClass type) {
    return type.getModifiers().contains(JavaModifier.PUBLIC)
        && type.getEnclosingClass().map(Names::isPublic).orElse(true);
  }

  private static String signature(JavaMember member) {
    return (member.getFullName()
            + (member instanceof JavaMethod method
                ? " " + method.getRawReturnType().getName()
                : ""))
        .replaceAll("io\\.pgtrial\\.api\\.|java\\.(\\p{Lower}+\\.)+", "");
  }
}
