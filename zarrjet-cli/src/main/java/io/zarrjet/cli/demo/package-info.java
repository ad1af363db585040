/// `zarrjet demo`, and the data that it makes up. It runs other commands by name, and imports none.
package io.zarrjet.cli.demo;
