package io.zarrjet.cli.check;

import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.FailureText;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.command.SelectionFlags;
import io.zarrjet.cli.syntax.JoinFlags;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.ProgressDisplay;
import io.zarrjet.cli.terminal.Terminal;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.dataset.Variable;
import io.zarrjet.inspect.Digest;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.UrlSecrets;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.ArraySource;
import java.util.Map;
import java.util.TreeMap;

/// `zarrjet digest`.
public final class DigestCommand implements Command {
    @Override
    public Syntax syntax() {
        return SelectionFlags.addWithVariablesTo(
                        new Syntax("Print a SHA-256 of each array's values, which no layout or codec changes."))
                .operand("PATH...", "Arrays or groups, in any format. If one fails, the rest go on.")
                .reads()
                .example("zarrjet digest scan.zarr s3://bucket/scan.zarr");
    }

    @Override
    public int run(Invocation call) {
        int status = ExitStatus.OK;
        for (String location : call.operands()) {
            status = Math.max(status, printAll(call, location));
        }
        return status;
    }

    private static int printAll(Invocation call, String location) {
        String shown = UrlSecrets.hide(location);
        String prefix = shown.endsWith("/") ? shown : shown + "/";
        Map<String, ZarrException> unopened = new TreeMap<>();
        int status = ExitStatus.OK;
        try (OpenedSource source = SelectionFlags.open(call, location, call.options())) {
            Map<String, Variable> arrays = SelectionFlags.arrays(call, source, unopened::put);
            if (arrays.isEmpty() && unopened.isEmpty()) {
                throw new NodeNotFoundException("this is a group with no array in it");
            }
            for (Map.Entry<String, Variable> array : arrays.entrySet()) {
                String name = array.getKey().isEmpty() ? shown : prefix + array.getKey();
                status = Math.max(status, print(call, name, array.getValue().values()));
            }
            call.warn(source.warnings());
        } catch (NodeNotFoundException e) {
            return report(call, shown, JoinFlags.explain(e, call.arguments()));
        } catch (RuntimeException | OutOfMemoryError e) {
            return report(call, shown, e);
        }
        for (Map.Entry<String, ZarrException> member : unopened.entrySet()) {
            status = Math.max(status, report(call, prefix + member.getKey(), member.getValue()));
        }
        return status;
    }

    private static int print(Invocation call, String name, ArraySource values) {
        String digest;
        try (ProgressDisplay progress = new ProgressDisplay(
                call.terminal(), "Hashing", values.dataType().itemSize())) {
            digest = Digest.of(values, progress);
        } catch (RuntimeException | OutOfMemoryError e) {
            return report(call, name, e);
        }
        call.println(digest + "  " + name);
        return ExitStatus.OK;
    }

    /// Prints why one array failed, unless the failure ends the whole command.
    private static int report(Invocation call, String name, Throwable failure) {
        if (failure instanceof RuntimeException e
                && (FailureText.isInterruption(e) || e instanceof Terminal.OutputFailure)) {
            throw e;
        }
        String message = FailureText.describe(failure);
        String place = name + ": ";
        call.terminal().printError(message.startsWith(place) ? message : place + message);
        return FailureText.isMisuse(failure) ? ExitStatus.MISUSED : ExitStatus.FAILED;
    }
}
