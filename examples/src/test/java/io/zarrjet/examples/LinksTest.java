package io.zarrjet.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.testing.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/// The links between the pages. Those to other sites are not followed.
class LinksTest {
    private static final Pattern LINK = Pattern.compile("(?:]\\(|src=\")(?!https?:)([^)\"]+)");

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Page page : Page.all()) {
            Path file = Path.of("..", page.name());
            for (String link : linksIn(file)) {
                String[] parts = link.split("#", 2);
                Path target = parts[0].isEmpty() ? file : file.resolveSibling(parts[0]);
                if (!Files.exists(target)
                        || (parts.length == 2 && !anchorsIn(target).contains(parts[1]))) {
                    broken.add(page.name() + ": " + link);
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeLeadsToEveryPage() throws IOException {
        assertThat(linksIn(Path.of("../README.md")))
                .containsAll(Page.all().stream().skip(1).map(Page::name).toList());
    }

    private static List<String> linksIn(Path page) throws IOException {
        return LINK.matcher(prose(page)).results().map(link -> link.group(1)).toList();
    }

    /// As GitHub makes them from the headings.
    private static List<String> anchorsIn(Path page) throws IOException {
        return prose(page)
                .lines()
                .filter(line -> line.matches("#+ .*"))
                .map(line ->
                        line.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-').toLowerCase(Locale.ROOT))
                .toList();
    }

    private static String prose(Path page) throws IOException {
        return Files.readString(page).replaceAll("(?s)```.*?```", "");
    }
}
