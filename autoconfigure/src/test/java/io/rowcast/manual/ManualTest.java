package io.rowcast.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules that docs/checks.md#the-manual states. */
class ManualTest {

    private static final Path EXAMPLES = Page.ROOT.resolve("autoconfigure/src/test/java/io/rowcast/manual");
    private static final Set<String> LANGUAGES =
            Set.of("java", "yaml", "sql", "sh", "json", "js", "xml", "dockerfile", "");
    private static final Pattern NOTE = Pattern.compile("(run by|quoted from) (\\w+)|not run: \\S.*");
    private static final Pattern REFERENCE = Pattern.compile("(?<![\\w/])(?:\\.\\./)?(docs/[\\w-]+\\.md(#[\\w-]+)?)");
    private static final Map<Path, String> SOURCES = sources();

    @Test
    void everyLinkLeadsToAFileAndAHeading() {
        assertThat(Page.all()).flatMap(ManualTest::brokenLinks).isEmpty();
    }

    @Test
    void noTwoHeadingsOfAPageHaveOneAnchor() {
        assertThat(Page.all())
                .allSatisfy(page -> assertThat(page.anchors()).as("%s", page).doesNotHaveDuplicates());
    }

    @Test
    void theReadmeLeadsToEveryPage() {
        List<String> links = Page.all().get(0).links();

        assertThat(Page.all().stream().skip(1).map(page -> "docs/" + page)).isSubsetOf(links);
    }

    @Test
    void everyPageThatTheCodeNamesExists() {
        Stream<String> named = SOURCES.values().stream()
                .flatMap(source -> REFERENCE.matcher(source).results())
                .map(found -> found.group(1));

        assertThat(named.toList())
                .contains("docs/configuration.md")
                .filteredOn(link -> isBroken(Page.all().get(0), link))
                .isEmpty();
    }

    @Test
    void everyJavaBlockIsQuotedFromAnExample() {
        List<String> examples = SOURCES.keySet().stream()
                .filter(file -> file.startsWith(EXAMPLES) && !file.getParent().equals(EXAMPLES))
                .map(SOURCES::get)
                .toList();

        assertThat(Block.examples("java"))
                .isNotEmpty()
                .filteredOn(block -> examples.stream().noneMatch(block::isQuotedFrom))
                .as("blocks that no file under %s has", EXAMPLES)
                .isEmpty();
    }

    @Test
    void noBlockEscapesByItsLanguageOrItsNote() {
        assertThat(Page.all())
                .flatMap(Page::blocks)
                .filteredOn(block -> !LANGUAGES.contains(block.language()) || !hasTrueNote(block))
                .isEmpty();
    }

    @Test
    void theReadmeNamesThisVersion() {
        String dependency = Page.texts("README.md", "xml").get(0);
        String coordinate = dependency.substring(dependency.indexOf("<version>"), dependency.indexOf("</version>"));

        assertThat(Page.read(Page.ROOT.resolve("starter/pom.xml"))).contains(coordinate + "</version>");
    }

    @Test
    void theseChecksFindFaults() {
        Page page = Page.parse(Page.ROOT.resolve("docs/new.md"), """
                # A `new` page

                [a](#a-new-page) [b](#old) [c](tiers.md#retain) [d](tiers.md#old) [e](old.md) ![f](old.png)

                ```java
                int one() { ... }   // as it was
                ```

                <!-- run by NoSuchTest -->
                ```sql
                ```

                <!-- not run: -->
                ```sql
                ```
                """);

        assertThat(brokenLinks(page))
                .containsExactly("new.md: #old", "new.md: tiers.md#old", "new.md: old.md", "new.md: old.png");
        assertThat(page.blocks().get(0).isQuotedFrom("int one() {\n return 1; }"))
                .isTrue();
        assertThat(page.blocks().get(0).isQuotedFrom("long one() { return 1; }"))
                .isFalse();
        assertThat(page.blocks()).map(ManualTest::hasTrueNote).containsExactly(true, false, false);
    }

    private static List<String> brokenLinks(Page page) {
        return page.links().stream()
                .filter(link -> !link.startsWith("https://") && isBroken(page, link))
                .map(link -> page + ": " + link)
                .toList();
    }

    private static boolean isBroken(Page from, String link) {
        String[] parts = link.split("#", 2);
        Optional<Page> target =
                parts[0].isEmpty() ? Optional.of(from) : Page.at(from.file().resolveSibling(parts[0]));
        return parts.length == 1
                ? !Files.exists(from.file().resolveSibling(link))
                : target.filter(page -> page.anchors().contains(parts[1])).isEmpty();
    }

    private static boolean hasTrueNote(Block block) {
        Matcher note = NOTE.matcher(block.note());
        if (!note.matches()) {
            return block.note().isEmpty();
        }
        return note.group(1) == null
                || SOURCES.keySet().stream()
                        .filter(file -> file.endsWith(note.group(2) + ".java"))
                        .map(SOURCES::get)
                        .anyMatch(source -> note.group(1).equals("run by")
                                ? source.contains("docs/" + block.page() + '"')
                                : block.isQuotedFrom(source));
    }

    /** Build folders and hidden ones are left out, since other modules write to them meanwhile. */
    private static Map<Path, String> sources() {
        Map<Path, String> sources = new HashMap<>();
        try {
            Files.walkFileTree(Page.ROOT, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                    boolean foreign = folder.endsWith("target")
                            || String.valueOf(folder.getFileName()).startsWith(".");
                    return foreign && !folder.equals(Page.ROOT)
                            ? FileVisitResult.SKIP_SUBTREE
                            : FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    String name = file.getFileName().toString();
                    if (name.matches(".*\\.(java|ya?ml)|NOTES\\.txt|pom\\.xml") && !name.equals("ManualTest.java")) {
                        sources.put(file, Page.read(file));
                    }
                    return FileVisitResult.CONTINUE;
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return sources;
    }
}
