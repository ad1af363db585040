package io.zarrjet.cli.command;

import io.zarrjet.dataset.Variable;
import io.zarrjet.io.InvalidMetadataException;

/// A mean or a search of packed numbers, with the marks for missing values among them, is seldom what was wanted.
public final class PackedWarning {
    private PackedWarning() {}

    public static void print(Invocation call, Variable variable) {
        if (!variable.isDecoded() && isPacked(variable)) {
            call.warn(variable.location() + " is stored as " + variable.packing()
                    + "; add --decode for its physical values");
        }
    }

    private static boolean isPacked(Variable variable) {
        try {
            return !variable.packing().isIdentity();
        } catch (InvalidMetadataException _) {
            // Then the stored numbers are all that can be had.
            return false;
        }
    }
}
