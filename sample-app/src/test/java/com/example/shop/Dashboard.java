package com.example.shop;

import static com.example.shop.RunningShop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;

/** The page in a browser, as the tests use it. A row is its cells' text, joined with " | ". */
final class Dashboard {

    private static final String CELLS = """
            const cells = (row) => [...row.querySelectorAll("td:not(.actions)")].map((td) => td.textContent).join(" | ");
            """;

    private final ChromeDriver browser;

    Dashboard(ChromeDriver browser) {
        this.browser = browser;
    }

    /** Returns when both tables have their snapshots. */
    void open(String url) {
        browser.get(url);
        awaitSnapshots();
    }

    /** Chooses a user in the menu, which loads the page again. */
    void viewAs(String user) {
        find("#user option[value=" + user + "]").click();
        eventually(() -> assertThat(browser.executeScript("return !window.marks && document.readyState"))
                .isEqualTo("complete"));
        awaitSnapshots();
    }

    private void awaitSnapshots() {
        // Marks fade sooner than a busy machine may look, so the page is made to remember them.
        browser.executeScript(CELLS + """
                window.marks = [];
                window.errors = [];
                addEventListener("error", (event) => errors.push(event.message));
                addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
                document.querySelector("#orders").addEventListener("animationstart", ({ target, animationName }) => {
                  if (target.matches("tr")) marks.push(`${animationName} ${target.cells[0].textContent}`);
                });""");
        eventually(() -> assertThat(List.of(text("#orders .count"), text("#query .count")))
                .allMatch(count -> count.matches("\\w+ rows?")));
    }

    void resize(int width, int height) {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    /** Is "light" or "dark". */
    void prefer(String colorScheme) {
        browser.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colorScheme))));
    }

    WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    /** Empty if there is no such element. */
    String text(String selector) {
        return (String) browser.executeScript("return document.querySelector(arguments[0])?.innerText ?? ''", selector);
    }

    /** By keyboard, which cannot miss a button whose row moves. */
    void press(String name) {
        browser.findElement(By.xpath("//button[@aria-label='%1$s' or .='%1$s']".formatted(name)))
                .sendKeys(Keys.ENTER);
    }

    void type(String selector, String text) {
        find(selector).clear();
        find(selector).sendKeys(text);
    }

    void subscribe(String sql) {
        type("#query textarea", sql + Keys.chord(Keys.CONTROL, Keys.ENTER));
    }

    void awaitText(String selector, String... parts) {
        eventually(() -> assertThat(text(selector)).contains(parts));
    }

    void awaitRows(String panel, String... rows) {
        eventually(() -> assertThat(rows(panel)).containsExactly(rows));
    }

    List<String> rows(String panel) {
        return strings("[...document.querySelectorAll('" + panel + " tbody tr')].map(cells)");
    }

    /** The leaderboard's lines, from the top. */
    List<String> leaders() {
        return strings("""
                [...document.querySelectorAll('#leaders li')].map((line) =>
                    [...line.children].map((part) => part.textContent).join(' | '))""");
    }

    /** The four totals, as one row. */
    String totals() {
        return String.join(" | ", strings("[...document.querySelectorAll('#totals dd')].map((dd) => dd.textContent)"));
    }

    /** What each bar of the chart says under the pointer, from left to right. */
    List<String> bars() {
        return strings("[...document.querySelectorAll('.slot')].map((slot) => slot.title).filter(Boolean)");
    }

    /** The value of each bar as it is drawn, measured against the chart's scale, which must stay below 1,000. */
    List<Double> barHeights() {
        return strings("""
                [...document.querySelectorAll('.slot')].filter((slot) => slot.title).map((slot) =>
                    slot.firstChild.getBoundingClientRect().height / slot.getBoundingClientRect().height
                        * document.querySelector('.scale span').textContent)""").stream().map(Double::valueOf).toList();
    }

    String timeZone() {
        return (String) browser.executeScript("return Intl.DateTimeFormat().resolvedOptions().timeZone");
    }

    /** Such as "entered 4", once the row of order 4 has been highlighted in that way. */
    void awaitMark(String mark) {
        eventually(() -> assertThat(strings("marks")).contains(mark));
    }

    List<String> scriptErrors() {
        return strings("window.errors ?? []");
    }

    private List<String> strings(String expression) {
        return ((List<?>) browser.executeScript(CELLS + "return " + expression))
                .stream().map(String::valueOf).toList();
    }
}
