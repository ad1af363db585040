# shellcheck shell=bash disable=SC2154
# What the launcher does in an unpacked archive, which it never changes. The native libraries and the ahead-of-time
# cache go to the user's cache folder, laid out as scripts/prepare.sh describes:
#
#   zarrjet/ID.XXXXXX/lib       a link to the archive's jars, whose checksum is ID
#                    /jdk-V/

# use_cache: sets build to this archive's folder in the cache, or if there can be none, to the archive itself.
use_cache() {
  local caches=${XDG_CACHE_HOME:-${HOME:+$HOME/.cache}} id
  read -r id <"$root/lib/id"
  if [[ $caches == /* ]]; then
    caches=$caches/zarrjet
    find_cache && [[ -e $build/jdk-$jdk_version/trained || ${ZARRJET_AOT:-} == 0 && -d $build/jdk-$jdk_version ]] && return
    (source "$root/scripts/prepare.sh" && fill_cache) </dev/null >/dev/null 2>&1
    find_cache && return
  fi
  build=$root
}

find_cache() {
  for build in "$caches/$id".*; do
    [[ $build/lib -ef $root/lib ]] && return
  done
  return 1
}

fill_cache() {
  lock "$caches" || return 1
  if ! find_cache; then
    # A link to nowhere is what an archive leaves when it is moved or deleted.
    for build in "$caches"/*.??????; do
      [[ -L $build/lib && ! -e $build/lib ]] && rm -rf "$build"
    done
    build=$(mktemp -d "$caches/$id.XXXXXX") && ln -s "$(cd -P "$root" && pwd)/lib" "$build/lib" || return 1
  fi
  adapt_to_jdk
}
