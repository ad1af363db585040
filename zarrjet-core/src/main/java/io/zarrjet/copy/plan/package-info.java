/// Turns a copy's options into new metadata and numbered tasks, by arithmetic alone. Not exported.
package io.zarrjet.copy.plan;
