# shellcheck shell=bash
# What the checks of a release share. Source it from the project's root.
source scripts/jdk.sh
find_jdk
use_utf8

# libraries TREE: the folders of its modules that have a jar, one a line.
libraries() {
  local sources
  for sources in "$1"/zarrjet-*/src/main/java; do
    basename "${sources%/src/main/java}"
  done
}

# build_libraries TREE MAVEN_ARGUMENT...: builds them without checks or tests.
build_libraries() {
  "$1/build" --quiet -Dquick -Dmaven.test.skip --projects "$(libraries "$1" | paste -sd, -)" --also-make "${@:2}" >&2
}

# version_of TREE
version_of() {
  sed -n '/<version>/ { s/.*<version>\([^<]*\)<.*/\1/p; q; }' "$1/pom.xml"
}

# exported JAR: its exported packages, or if it is no module, all of them but those named "internal".
exported() {
  "$JAVA_HOME/bin/jar" -J-XX:TieredStopAtLevel=1 --describe-module --file "$1" |
    awk '/ automatic$/ { all = 1 } $1 == "exports" || all && $1 == "contains" && $2 !~ /\.internal$/ { print $2 }' |
    LC_ALL=C sort
}
