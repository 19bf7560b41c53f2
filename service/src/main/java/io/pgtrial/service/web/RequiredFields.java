package io.pgtrial.service.web;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdviceAdapter;

/**
 * Holds JSON bodies to the size limit and to their records' nullness: only a {@code @Nullable} part
 * may be missing.
 */
@RestControllerAdvice
class RequiredFields extends RequestBodyAdviceAdapter {
  private record Part(String name, Method accessor, boolean nullable) {}

  /** Reflection is slow, and a batch has thousands of samples. A primitive cannot be missing. */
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

  @Override
  public boolean supports(
      MethodParameter parameter, Type type, Class<? extends HttpMessageConverter<?>> converter) {
    return parameter.getParameterType().isRecord();
  }

  @Override
  public HttpInputMessage beforeBodyRead(
      HttpInputMessage message,
      MethodParameter parameter,
      Type type,
      Class<? extends HttpMessageConverter<?>> converter)
      throws IOException {
    byte[] body = Bodies.bytes(message.getBody());
    return new HttpInputMessage() {
      @Override
      public InputStream getBody() {
        return new ByteArrayInputStream(body);
      }

      @Override
      public HttpHeaders getHeaders() {
        return message.getHeaders();
      }
    };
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
