/// The `bench` commands, which time the engine. Imports no other package of commands.
package io.zarrjet.cli.bench;
