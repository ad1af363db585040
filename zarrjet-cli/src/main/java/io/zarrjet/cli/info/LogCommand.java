package io.zarrjet.cli.info;

import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.output.ElementText;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.icechunk.History;
import io.zarrjet.icechunk.Revision;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// `zarrjet log`.
public final class LogCommand implements Command {

    @Override
    public Syntax syntax() {
        return new Syntax("List the snapshots, branches and tags of an Icechunk repository.")
                .paragraph("The newest snapshot comes first. With a version, as in 'repo|icechunk://tag.first', only"
                        + " that snapshot and those before it are listed. --json gives a line for each.")
                .operand("REPO", "The repository's path or URL.")
                .options(SharedOptions.JSON)
                .opensStores()
                .example("zarrjet log repo");
    }

    @Override
    public int run(Invocation call) {
        History history = History.of(call.operand(0), call.options().store());
        history.revisions()
                .forEach(revision -> call.println(call.has(SharedOptions.JSON) ? json(revision) : line(revision)));
        if (!history.isComplete()) {
            call.warn("this store cannot be listed, so only the branch main is shown");
        }
        return ExitStatus.OK;
    }

    private static String line(Revision revision) {
        String names = Stream.concat(
                        revision.branches().stream().map("branch."::concat),
                        revision.tags().stream().map("tag."::concat))
                .collect(Collectors.joining(", "));
        return revision.id() + "  " + revision.time().truncatedTo(ChronoUnit.SECONDS) + "  "
                + (names.isEmpty() ? "" : "(" + names + ")  ")
                + revision.message().lines().findFirst().orElse("");
    }

    private static String json(Revision revision) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("id", revision.id());
        fields.put("parent", revision.parent());
        fields.put("time", revision.time().toString());
        fields.put("message", revision.message());
        fields.put("branches", revision.branches());
        fields.put("tags", revision.tags());
        return ElementText.json(fields);
    }
}
