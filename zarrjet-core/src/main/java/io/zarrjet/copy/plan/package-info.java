/// Turns a copy's options into new metadata and numbered tasks, by arithmetic alone. It imports neither
/// `copy` nor `copy.job`. Not exported.
package io.zarrjet.copy.plan;
