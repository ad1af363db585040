package io.zarrjet.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.ZarrOptions;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.NdArray;
import io.zarrjet.reference.ReferencedFiles;
import io.zarrjet.testing.Python;
import java.nio.file.Path;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Chains of virtual datasets, in which two ways lead from each to the one before.
@Tag("peers")
class NestedVirtualTest {
    @TempDir
    static Path folder;

    private final LongAdder reads = new LongAdder();

    @BeforeAll
    static void write() {
        Python.run("openpmd", """
                import os, sys, h5py
                from numpy import s_ as s
                os.chdir(sys.argv[1])
                os.symlink(".", "left")
                os.symlink(".", "right")
                with h5py.File("a.h5", "w", libver="latest") as file:
                    def add(name, *mappings):
                        layout = h5py.VirtualLayout((4,), "i1")
                        for path, source, part in mappings:
                            layout[part] = h5py.VirtualSource(path, source, (4,))[part]
                        file.create_virtual_dataset(name, layout)
                    for kind, levels, paths, parts in (
                            ("halves", 130, (".", "."), (s[:2], s[2:])),
                            ("linked", 30, ("left/a.h5", "right/a.h5"), (s[:2], s[2:])),
                            ("hidden", 60, (".", "."), (s[:], s[:])),
                            ("strided", 60, (".", "."), (s[:], s[1::3]))):
                        file.create_dataset(f"{kind}0", data=[1, 2, 3, 4], dtype="i1")
                        for level in range(levels):
                            add(f"{kind}{level + 1}", (paths[0], f"{kind}{level}", parts[0]),
                                (paths[1], f"/{kind}{level}", parts[1]))
                    add("detour", (".", "halves100", s[:2]), (".", "halves130", s[2:]))
                """, folder);
    }

    private byte[] read(String name) {
        try (ReferencedFiles files = new ReferencedFiles(ZarrOptions.readOnly())) {
            Hdf5Object root = Hdf5Object.open(files.open(folder.resolve("a.h5").toString()), false, reads);
            return NdArray.read(root.child(name).dataset().checkReadable()).toByteArray();
        }
    }

    @ParameterizedTest
    @CsvSource({"halves127, 2", "linked30, 2", "hidden60, 1", "strided5, 6"})
    void theWaysToASourceDoNotMultiplyTheWork(String name, int expectedReads) {
        assertThat(read(name)).containsExactly(1, 2, 3, 4);
        assertThat(reads.sum()).isEqualTo(expectedReads);
    }

    @Test
    void overlapsThatMultiplyAreRefusedBeforeAnyRead() {
        assertThatThrownBy(() -> read("strided60"))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContainingAll("a.h5/strided", "overlap more than 256 times");
        assertThat(reads.sum()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"halves128", "detour"})
    void levelsAreLimitedAlsoThroughASourceThatIsOpenAlready(String name) {
        assertThatThrownBy(() -> read(name)).hasMessageContaining("virtual datasets nest more than 128 deep");
    }
}
