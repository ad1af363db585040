/// The commands that describe: `info`, `explain` and `log`. Imports no other package of commands.
package io.zarrjet.cli.info;
