/// Names for what is made, and lists of names for messages. It imports nothing. Not exported.
package io.zarrjet.io.names;
