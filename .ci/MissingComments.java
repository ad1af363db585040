import com.sun.source.doctree.DocCommentTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.DocTrees;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/// Prints what is visible in some packages and has no description, and exits with 1 if there is any. The arguments
/// are the packages' folders.
///
/// Doclint can do this only together with asking for every `@param` and `@return`, which our comments say in sentences.
final class MissingComments {
    private final DocTrees trees;
    private final List<String> findings = new ArrayList<>();

    private MissingComments(DocTrees trees) {
        this.trees = trees;
    }

    static void main(String[] folders) throws IOException {
        List<Path> sources = new ArrayList<>();
        for (String folder : folders) {
            sources.add(Path.of(folder, "package-info.java"));
            try (DirectoryStream<Path> types = Files.newDirectoryStream(Path.of(folder), "[A-Z]*.java")) {
                types.forEach(sources::add);
            }
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        var task =
                (JavacTask) compiler.getTask(null, files, null, null, null, files.getJavaFileObjectsFromPaths(sources));
        MissingComments check = new MissingComments(DocTrees.instance(task));
        task.parse().forEach(check::file);
        sources.stream().filter(Files::notExists).forEach(source -> check.findings.add(source + ": absent"));
        check.findings.forEach(System.err::println);
        System.exit(check.findings.isEmpty() ? 0 : 1);
    }

    private void file(CompilationUnitTree unit) {
        TreePath file = new TreePath(unit);
        if (unit.getTypeDecls().isEmpty() && unit.getPackage() != null) {
            require(new TreePath(file, unit.getPackage()), "the package");
        }
        unit.getTypeDecls().forEach(type -> member(new TreePath(file, type), false));
    }

    private void member(TreePath path, boolean inInterface) {
        switch (path.getLeaf()) {
            case ClassTree type when isVisible(type.getModifiers(), inInterface) -> type(path, type);
            case VariableTree field when isVisible(field.getModifiers(), inInterface) -> require(path, field.getName());
            case MethodTree method
            when isVisible(method.getModifiers(), inInterface) && !overrides(method) -> require(path, method.getName());
            default -> {}
        }
    }

    private void type(TreePath path, ClassTree type) {
        require(path, type.getSimpleName());
        boolean isInterface = type.getKind() == Tree.Kind.INTERFACE || type.getKind() == Tree.Kind.ANNOTATION_TYPE;
        type.getMembers().forEach(member -> member(new TreePath(path, member), isInterface));
        if (type.getKind() == Tree.Kind.CLASS && type.getMembers().stream().noneMatch(MissingComments::isConstructor)) {
            report(path, "the default constructor of " + type.getSimpleName());
        }
    }

    private static boolean isVisible(ModifiersTree modifiers, boolean inInterface) {
        Set<Modifier> flags = modifiers.getFlags();
        return inInterface
                ? !flags.contains(Modifier.PRIVATE)
                : flags.contains(Modifier.PUBLIC) || flags.contains(Modifier.PROTECTED);
    }

    private static boolean isConstructor(Tree member) {
        return member instanceof MethodTree method && method.getReturnType() == null;
    }

    private static boolean overrides(MethodTree method) {
        return method.getModifiers().getAnnotations().stream()
                .anyMatch(
                        annotation -> annotation.getAnnotationType().toString().equals("Override"));
    }

    private void require(TreePath path, CharSequence name) {
        DocCommentTree comment = trees.getDocCommentTree(path);
        if (comment == null || comment.getFullBody().isEmpty()) {
            report(path, name);
        }
    }

    private void report(TreePath path, CharSequence name) {
        CompilationUnitTree unit = path.getCompilationUnit();
        long line = unit.getLineMap().getLineNumber(trees.getSourcePositions().getStartPosition(unit, path.getLeaf()));
        findings.add(unit.getSourceFile().getName() + ":" + line + ": no description of " + name);
    }
}
