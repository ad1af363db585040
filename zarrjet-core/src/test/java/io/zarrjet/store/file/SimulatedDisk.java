package io.zarrjet.store.file;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import com.google.common.jimfs.PathNormalization;
import java.nio.file.Path;

/// File systems in memory that treat names as the disks of other systems do.
enum SimulatedDisk {
    WINDOWS,

    /// Lists every name in composed Unicode.
    MACOS,

    /// Lists names as they were given, as the disks of macOS have since 2017.
    APFS;

    /// A folder that does not exist yet, on a new file system. That has no threads or files, and needs no closing.
    Path folder() {
        return switch (this) {
            case WINDOWS ->
                Jimfs.newFileSystem(Configuration.windows().toBuilder()
                                .setRoots("C:\\", "D:\\", "\\\\server\\share\\")
                                .build())
                        .getPath("D:\\my data\\root");
            case MACOS -> Jimfs.newFileSystem(Configuration.osX()).getPath("/my data/root");
            case APFS ->
                Jimfs.newFileSystem(Configuration.unix().toBuilder()
                                .setNameCanonicalNormalization(PathNormalization.NFD, PathNormalization.CASE_FOLD_ASCII)
                                .build())
                        .getPath("/my data/root");
        };
    }
}
