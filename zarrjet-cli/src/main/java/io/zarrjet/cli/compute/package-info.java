/// The commands that compute: `stats` and `reduce`. Imports no other package of commands.
package io.zarrjet.cli.compute;
