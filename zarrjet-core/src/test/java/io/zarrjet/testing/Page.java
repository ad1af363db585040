package io.zarrjet.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// The README or a page of the docs, by its path from the root of the project.
public record Page(String name) {
    /// The text between two fences.
    ///
    /// @param line the number of its first line in the page
    public record Block(int line, String text) {}

    public static List<Page> all() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("..", "docs"))) {
            Stream<String> docs =
                    files.map(file -> "docs/" + file.getFileName()).sorted();
            return Stream.concat(Stream.of("README.md"), docs)
                    .filter(name -> name.endsWith(".md"))
                    .map(Page::new)
                    .toList();
        }
    }

    public List<Block> blocks(String language) {
        List<String> lines = lines();
        List<Block> blocks = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).equals("```" + language)) {
                List<String> rest = lines.subList(i + 1, lines.size());
                blocks.add(new Block(i + 2, String.join("\n", rest.subList(0, rest.indexOf("```")))));
            }
        }
        return blocks;
    }

    /// The blocks on the lines that they have in the page, so that an error points to the line of the page.
    public static String inPlace(List<Block> blocks) {
        StringBuilder text = new StringBuilder();
        for (Block block : blocks) {
            text.repeat('\n', block.line - 1 - (int) text.toString().lines().count());
            text.append(block.text).append('\n');
        }
        return text.toString();
    }

    private List<String> lines() {
        try {
            return Files.readAllLines(Path.of("..", name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
