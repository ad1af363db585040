package io.zarrjet.cli.write;

import io.zarrjet.ZarrOptions;
import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.output.OutputFile;
import io.zarrjet.cli.syntax.JoinFlags;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.kerchunk.Kerchunk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// `zarrjet refs`.
public final class RefsCommand implements Command {

    @Override
    public Syntax syntax() {
        return new Syntax("Make HDF5, netCDF or TIFF files one Zarr by references, without copying them.")
                .paragraph("The result is kerchunk's JSON, which every command and Python's fsspec open. The variables"
                        + " of several files are put side by side, and those that they share must be equal.")
                .operand("FILE...", "The files, as paths, URLs, quoted patterns or @list.txt.")
                .options(JoinFlags.CONCAT, OutputFile.OPTION, SharedOptions.NO_SYNC)
                .opensStores()
                .example("zarrjet refs diags/data_400.h5 -o step.json")
                .example("zarrjet refs 'winter/*.nc' --concat time -o winter.json");
    }

    @Override
    public int run(Invocation call) throws IOException {
        // So a forgotten name after -o does not cost the first file.
        if (!OutputFile.isStandardOutput(call) && !OutputFile.extension(call).equals("json")) {
            throw new IllegalArgumentException("the output's name must end in .json");
        }
        List<String> warnings = new ArrayList<>();
        ZarrOptions options = call.options();
        List<String> files = call.operands();
        OutputFile.write(
                call,
                false,
                out -> warnings.addAll(
                        call.has(JoinFlags.CONCAT)
                                ? Kerchunk.writeConcatenated(files, call.require(JoinFlags.CONCAT), options, out)
                                : Kerchunk.write(files, options, out)));
        call.warn(warnings);
        return ExitStatus.OK;
    }
}
