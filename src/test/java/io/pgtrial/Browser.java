package io.pgtrial;

import static org.awaitility.Awaitility.await;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium from the PATH, which can reach nothing but loopback. */
final class Browser implements AutoCloseable {
  final ChromeDriver driver;

  Browser(Path downloads) {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium", "chromium-browser", "google-chrome"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--disable-component-update",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1280,900")
            .setExperimentalOption(
                "prefs", Map.of("download.default_directory", downloads.toString()));
    if (new UnixSystem().getUid() == 0) {
      // Chromium does not start as root otherwise.
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "WARNING"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
            options);
  }

  /** Waits for an element whose text matches, through any reload of the page. */
  WebElement shows(String selector, String pattern) {
    return await(selector + " with " + pattern)
        .atMost(Machine.PATIENCE)
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .until(
            () ->
                driver.findElements(By.cssSelector(selector)).stream()
                    .filter(element -> element.getText().matches("(?s).*" + pattern + ".*"))
                    .findFirst(),
            found -> found.isPresent())
        .orElseThrow();
  }

  void click(String label) {
    shows("a, button", label).click();
  }

  void type(String selector, String text) {
    WebElement field = driver.findElement(By.cssSelector(selector));
    field.clear();
    field.sendKeys(text);
  }

  /** The warnings and errors since the last call. */
  List<String> console() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  @Override
  public void close() {
    driver.quit();
  }

  private static File onPath(String... names) {
    return Stream.of(names)
        .flatMap(
            name -> Stream.of(System.getenv("PATH").split(":")).map(path -> Path.of(path, name)))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new AssertionError("the tests need " + names[0] + " on the PATH"))
        .toFile();
  }
}
