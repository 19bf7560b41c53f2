package io.pgtrial.service.requests;

import io.pgtrial.service.problems.Refusal;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Holds JSON bodies to their records' nullness: only a {@code @Nullable} part may be missing. */
final class RequiredFields {
  private record Part(String name, Method accessor, boolean nullable) {}

  /**
   * Each record's components are cached, since reflection is slow and a batch has thousands of
   * samples. Primitives need no check.
   */
  private static final ClassValue<List<Part>> PARTS =
      new ClassValue<>() {
        @Override
        protected List<Part> computeValue(Class<?> type) {
          return Arrays.stream(type.getRecordComponents())
              .filter(part -> !part.getType().isPrimitive())
              .map(
                  part ->
                      new Part(
                          part.getName(),
                          part.getAccessor(),
                          part.getAnnotatedType().isAnnotationPresent(Nullable.class)))
              .toList();
        }
      };

  private RequiredFields() {}

  static <T> T check(T body) {
    require(body, "the body");
    return body;
  }

  private static void require(@Nullable Object value, String name) {
    switch (value) {
      case null ->
          throw Refusal.badRequest(
              "a value is missing: "
                  + name.replaceAll("(\\p{Upper})", "_$1").toLowerCase(Locale.ROOT));
      case Collection<?> items -> items.forEach(item -> require(item, name));
      case Map<?, ?> entries -> require(entries.values(), name);
      case Record parts -> {
        for (Part part : PARTS.get(parts.getClass())) {
          Object partValue = ReflectionUtils.invokeMethod(part.accessor(), parts);
          if (partValue != null || !part.nullable()) {
            require(partValue, part.name());
          }
        }
      }
      default -> {}
    }
  }
}
