package io.pgtrial.service.web;

import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdviceAdapter;

/**
 * Holds request bodies to their records' nullness: only a {@code @Nullable} part may be missing.
 */
@RestControllerAdvice
class RequiredFields extends RequestBodyAdviceAdapter {
  @Override
  public boolean supports(
      MethodParameter parameter, Type type, Class<? extends HttpMessageConverter<?>> converter) {
    return parameter.getParameterType().isRecord();
  }

  @Override
  public Object afterBodyRead(
      Object body,
      HttpInputMessage message,
      MethodParameter parameter,
      Type type,
      Class<? extends HttpMessageConverter<?>> converter) {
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
        for (RecordComponent part : parts.getClass().getRecordComponents()) {
          Object partValue = ReflectionUtils.invokeMethod(part.getAccessor(), parts);
          if (partValue != null || !part.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
            require(partValue, part.getName());
          }
        }
      }
      default -> {}
    }
  }
}
