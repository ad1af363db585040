/// The commands that write: `copy`, `pyramid`, `refs`, `put`, `attrs` and `compact`. Imports no other package of
/// commands.
package io.zarrjet.cli.write;
