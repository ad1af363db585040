# shellcheck shell=bash
# Finds a JDK for ./build and ./zarrjet. Only shell builtins are used, because the launcher runs this on every start.

# jdk_at DIR LOWEST HIGHEST: succeeds, and sets JAVA_HOME and jdk_version, if DIR is a JDK in that range of releases.
jdk_at() {
  local line tool=javac
  [[ ${packaged:-} ]] && tool=java
  [[ -x $1/bin/$tool && -r $1/release ]] || return 1
  while IFS= read -r line || [[ $line ]]; do
    [[ $line =~ ^JAVA_VERSION=\"(([0-9]+)[^\"]*) ]] || continue
    ((BASH_REMATCH[2] >= $2 && BASH_REMATCH[2] <= $3)) || return 1
    jdk_version=${BASH_REMATCH[1]}
    export JAVA_HOME=$1
    return 0
  done <"$1/release"
  return 1
}

# jdk_between LOWEST HIGHEST: tries JAVA_HOME, PATH, and the folders that installers use, in that order.
jdk_between() {
  local dir rest=$PATH:
  [[ ${JAVA_HOME:-} ]] && jdk_at "$JAVA_HOME" "$@" && return
  while [[ $rest ]]; do
    dir=${rest%%:*} rest=${rest#*:}
    [[ $dir == /* ]] && jdk_at "${dir%/bin*}" "$@" && return
  done
  for dir in /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    {,"${HOME:-}"}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${SDKMAN_DIR:-${HOME:-}/.sdkman}"/candidates/java/* "${HOME:-}"/.jdks/* "${CONDA_PREFIX:-/usr}"/lib/jvm; do
    jdk_at "$dir" "$@" && return
  done
  # Last, as it costs a process: a link on PATH to a JDK in some other place.
  dir=$(readlink -f "$(command -v javac || command -v java)" 2>/dev/null) && jdk_at "${dir%/bin/java*}" "$@"
}

# find_jdk: prefers a JDK 25, which the checks are known to run on, to a later one.
find_jdk() {
  jdk_between 25 25 || jdk_between 26 999 || {
    echo "zarrjet: needs a JDK 25: get one from https://adoptium.net or with 'sdk install java 25-tem', or set JAVA_HOME to yours" >&2
    return 1
  }
}

# use_utf8: Java takes the encoding of file names from the locale, and in the C locale cannot open a non-ASCII path.
# A UTF-8 locale is replaced too, since one that is named but not installed acts as C. Other encodings are respected.
use_utf8() {
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
    C | POSIX | *[Uu][Tt][Ff]*8*) if [[ $OSTYPE == darwin* ]]; then export LC_ALL=en_US.UTF-8; else export LC_ALL=C.UTF-8; fi ;;
  esac
}

# brief_java ARGUMENT...: runs Java for a job that is over before the optimising compiler would pay.
brief_java() {
  "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData "$@"
}
