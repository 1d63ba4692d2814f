package io.rowcast.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;

/**
 * The README, or a page under docs/.
 *
 * @param anchors those of its headings, as GitHub makes them
 */
public record Page(Path file, List<String> anchors, List<String> links, List<Block> blocks) {

    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private static final List<Page> ALL = readAll();

    /** The README first. */
    static List<Page> all() {
        return ALL;
    }

    /** The texts of a page's blocks in one language, in their order. */
    public static List<String> texts(String page, String language) {
        return at(ROOT.resolve(page)).orElseThrow().blocks.stream()
                .filter(block -> block.language().equals(language))
                .map(Block::text)
                .toList();
    }

    static Optional<Page> at(Path file) {
        return ALL.stream().filter(page -> page.file.equals(file.normalize())).findFirst();
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Page parse(Path file, String markdown) {
        Page page = new Page(file, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        page.collect(Parser.builder().build().parse(markdown));
        return page;
    }

    private static List<Page> readAll() {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted())
                    .filter(file -> file.toString().endsWith(".md"))
                    .map(file -> parse(file, read(file)))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void collect(Node node) {
        if (node instanceof Link link) {
            links.add(link.getDestination());
        } else if (node instanceof Image image) {
            links.add(image.getDestination());
        } else if (node instanceof Heading) {
            String words = words(node).toLowerCase(Locale.ROOT);
            anchors.add(words.replaceAll("[^\\w -]", "").replace(' ', '-'));
        } else if (node instanceof FencedCodeBlock code) {
            String note = node.getPrevious() instanceof HtmlBlock html
                    ? html.getLiteral().replaceAll("<!--|-->", "").strip()
                    : "";
            blocks.add(new Block(toString(), code.getInfo(), note, code.getLiteral()));
        }
        children(node).forEach(this::collect);
    }

    private static String words(Node node) {
        if (node instanceof Text text) {
            return text.getLiteral();
        }
        return node instanceof Code code
                ? code.getLiteral()
                : children(node).map(Page::words).collect(Collectors.joining());
    }

    private static Stream<Node> children(Node node) {
        return Stream.iterate(node.getFirstChild(), child -> child != null, Node::getNext);
    }

    @Override
    public String toString() {
        return file.getFileName().toString();
    }
}
