import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Document;

/// Lists the licences of the jars in an unpacked archive. Usage: `ListLicences FOLDER CLASS_PATH_FILE TABLE`.
///
/// The class path leads to each jar's pom in the Maven repository, which declares its licences. No pom covers the
/// native libraries, fonts and scripts inside a jar, so those are found here and looked up in the table. It fails
/// on a jar or on such a file whose licence it cannot tell.
final class ListLicences {
    private static final Pattern TEXT = Pattern.compile("(?i)(?!.*\\.class$).*(licen[cs]e|notice|copying)[^/]*");
    private static final Pattern BUNDLED =
            Pattern.compile("(?i).*\\.(so|a|dll|exe|dylib|jnilib|wasm|ttf|otf|woff2?|afm|icc|[cm]?js|css)");
    private static final XPath XPATH = XPathFactory.newInstance().newXPath();
    private static final String HEAD = """
            # Third-party software

            Zarrjet is licensed under [Apache-2.0](LICENSE). The other jars in `lib` have the licences below, as their
            poms declare them. The folder `licences` has a copy of each licence text and notice that they hold.
            They are unchanged, except that stack maps were added to the class files of picocli.

            | Jar | Maven group | Licences |
            |---|---|---|
            """;
    private static final String INSIDE = """

            ## Native libraries, fonts and scripts inside those jars

            | Jar | Holds | Licence |
            |---|---|---|
            """;

    /// A row of the table. The pattern is for `JAR/ENTRY`.
    private record Component(Pattern files, String name, String licence) {}

    private ListLicences() {}

    public static void main(String[] args) throws Exception {
        Path top = Path.of(args[0]);
        Map<String, List<Path>> origins = Stream.of(
                        Files.readString(Path.of(args[1])).strip().split(File.pathSeparator))
                .map(Path::of)
                .collect(Collectors.groupingBy(ListLicences::name));
        List<Component> known = Files.readAllLines(Path.of(args[2])).stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split("\t"))
                .map(cells -> new Component(Pattern.compile(cells[0]), cells[1], cells[2]))
                .toList();
        StringBuilder jars = new StringBuilder(HEAD);
        StringBuilder inside = new StringBuilder(INSIDE);
        for (Path jar : foreignJars(top.resolve("lib"))) {
            for (Path origin : origins.get(name(jar))) {
                Path pom = origin.resolveSibling(stem(jar) + ".pom");
                jars.append(row(name(jar), group(parse(pom)), licences(pom)));
            }
            for (Component component :
                    search(jar, known, top.resolve("licences").resolve(stem(jar)))) {
                inside.append(row(name(jar), component.name(), component.licence()));
            }
        }
        Files.writeString(top.resolve("THIRD-PARTY.md"), jars.append(inside));
    }

    private static List<Path> foreignJars(Path lib) throws IOException {
        try (Stream<Path> files = Files.walk(lib)) {
            return files.filter(
                            file -> name(file).endsWith(".jar") && !name(file).startsWith("zarrjet-"))
                    .sorted(Comparator.comparing(ListLicences::name))
                    .toList();
        }
    }

    private static String name(Path file) {
        return file.getFileName().toString();
    }

    private static String stem(Path jar) {
        return name(jar).replaceFirst("\\.jar$", "");
    }

    private static String row(String... cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }

    private static Document parse(Path pom) throws Exception {
        return DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(pom.toFile());
    }

    private static String text(Document pom, String path) throws Exception {
        return XPATH.evaluate("normalize-space(/project/" + path + ")", pom);
    }

    private static String group(Document pom) throws Exception {
        return text(pom, text(pom, "groupId").isEmpty() ? "parent/groupId" : "groupId");
    }

    /// Those of a pom, or else of its nearest ancestor that has any.
    private static String licences(Path file) throws Exception {
        Document pom = parse(file);
        List<String> found = new ArrayList<>();
        for (int i = 1; !text(pom, "licenses/license[" + i + "]/name").isEmpty(); i++) {
            String name = text(pom, "licenses/license[" + i + "]/name");
            String url = text(pom, "licenses/license[" + i + "]/url");
            found.add(url.startsWith("http") ? "[" + name + "](" + url + ")" : name);
        }
        if (!found.isEmpty()) {
            return String.join("; ", found);
        }
        String parent = text(pom, "parent/artifactId");
        if (parent.isEmpty()) {
            throw new IOException(file + " declares no licence");
        }
        String version = text(pom, "parent/version");
        Path repository = file.resolve("../../.." + "/..".repeat(group(pom).split("\\.").length));
        return licences(repository
                .resolve(
                        text(pom, "parent/groupId").replace('.', '/'), parent, version, parent + "-" + version + ".pom")
                .normalize());
    }

    /// Copies a jar's licence texts into a folder, and returns what it bundles.
    private static Set<Component> search(Path jar, List<Component> known, Path texts) throws IOException {
        Set<Component> found = new LinkedHashSet<>();
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                String place = name(jar) + "/" + entry.getName();
                if (TEXT.matcher(entry.getName()).matches()) {
                    Path copy = texts.resolve(
                            entry.getName().replace("META-INF/", "").replace('/', '-'));
                    Files.createDirectories(texts);
                    try (InputStream in = zip.getInputStream(entry)) {
                        Files.copy(in, copy);
                    }
                } else if (BUNDLED.matcher(place).matches()) {
                    found.add(known.stream()
                            .filter(component ->
                                    component.files().matcher(place).matches())
                            .findFirst()
                            .orElseThrow(() -> new IOException(place + ": add its licence to bundled-licences.tsv")));
                }
            }
        }
        return found;
    }
}
