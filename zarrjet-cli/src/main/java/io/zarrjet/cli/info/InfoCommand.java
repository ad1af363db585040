package io.zarrjet.cli.info;

import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.output.ElementText;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.Sources;

/// `zarrjet info`.
public final class InfoCommand implements Command {

    private static final Option<Boolean> NO_LIST =
            Option.flag("--no-list", "Do not list an array's stored chunks, which takes long if there are millions.");

    @Override
    public Syntax syntax() {
        return new Syntax("Describe an array, or show a hierarchy as a tree.")
                .paragraph("It reads no chunk, apart from the first and the last of each coordinate of a dataset.")
                .operand("PATH", "An array or a group, in any format.")
                .options(SharedOptions.JSON, NO_LIST)
                .opensStores()
                .example("zarrjet info scan.zarr");
    }

    @Override
    public int run(Invocation call) {
        try (OpenedSource source = Sources.open(call.operand(0), call.options())) {
            // A switch on types would generate a class, which takes a tenth of the command's time.
            if (source.root() instanceof SourceNode.Array array) {
                ArrayInfo info = new ArrayInfo(new NodeInfo(source, "", array), array, !call.has(NO_LIST));
                if (call.has(SharedOptions.JSON)) {
                    call.println(ElementText.json(info.json()));
                } else {
                    info.print(call.terminal());
                }
                call.warn(source.warnings());
                return ExitStatus.OK;
            }
            GroupInfo info = new GroupInfo(source);
            if (call.has(SharedOptions.JSON)) {
                call.println(ElementText.json(info.json()));
            } else {
                info.print(call.terminal());
            }
            call.warn(source.warnings());
            return info.anyFailed() ? ExitStatus.FAILED : ExitStatus.OK;
        }
    }
}
