package io.zarrjet.copy.destination;

import io.zarrjet.copy.plan.NewMetadata;
import io.zarrjet.copy.plan.Transfer;
import io.zarrjet.copy.source.CopySource;
import io.zarrjet.copy.source.SideFiles;
import io.zarrjet.format.metadata.NcZarrRecords;
import java.util.ArrayList;
import java.util.List;

/// Says where a copy will not mean to other programs all that its source meant.
final class CopyWarnings {
    private CopyWarnings() {}

    static List<String> of(CopySource source, List<Transfer> transfers, NewMetadata described, ImageCopy images) {
        List<String> warnings = new ArrayList<>();
        boolean sliced = false;
        for (Transfer transfer : transfers) {
            String loss = described.loss(transfer.from());
            if (loss != null) {
                warnings.add("/" + transfer.path() + ": " + loss);
            }
            sliced |= !transfer.window().isAll();
        }
        warnings.addAll(images.warnings());
        SideFiles files = source.sideFiles();
        if (files != null) {
            files.unfinished()
                    .forEach(path ->
                            warnings.add("/" + path + ": left out, as it holds an unfinished copy or deletion"));
            if (sliced && files.has(NcZarrRecords.FIRST_SUPERBLOCK)) {
                warnings.add("/: the files .nczgroup and .nczvar of netCDF-C 4.8.0 still give the source's dimensions");
            }
        }
        return List.copyOf(warnings);
    }
}
