# shellcheck shell=bash disable=SC2154
# The launcher's slow path. It keeps finished builds under .launcher/:
#
#   current                 the name of the build to run; replaced atomically
#   build.XXXXXX/lib/       the jars, never changed once current
#               /inputs     the paths that it was made from; /sum is their checksum, /stamp when that was taken
#               /origins    where in the Maven repository the jars came from
#               /jdk-V/     the native libraries and the ahead-of-time caches, for one JDK
#   picocli-V.jar           picocli in a form that the cache accepts
#
# A rebuild makes a new folder, so a running command keeps its jars. One launcher at a time works here, under a lock
# that the system drops when the holder dies.

prepare() {
  cd "$root" && lock "$state" || return 1
  if ! { load_build && { untouched || same_content; }; }; then
    rebuild || return 1
  fi
  adapt_to_jdk
}

# lock FOLDER: makes the folder, and holds its lock until this shell ends.
lock() {
  mkdir -p "$1" && exec 9>"$1/lock" || return 1
  # macOS has no flock command. The lock belongs to the open file, so it outlives perl.
  if command -v flock >/dev/null; then flock 9; else perl -e 'flock(STDIN, 2) or die $!' <&9; fi
}

adapt_to_jdk() {
  [[ -d $build/jdk-$jdk_version ]] || unpack_libraries
  [[ ${ZARRJET_AOT:-} == 0 || -e $build/jdk-$jdk_version/trained ]] || train
}

# checksums PATH...: one line for each file.
checksums() {
  find "$@" -type f -exec cksum {} + 2>/dev/null | LC_ALL=C sort
}

# same_content: switching branches and back, or an editor's scratch file, changes times but needs no build.
same_content() {
  touch "$state/stamp"
  # shellcheck disable=SC2046
  [[ $(checksums $(<"$build/inputs")) == "$(<"$build/sum")" ]] && mv "$state/stamp" "$build/stamp"
}

rebuild() {
  local previous=${build:-} out=zarrjet-cli/target/launcher before module
  # Both are taken first, so that an edit made during the build causes another.
  touch "$state/stamp"
  before=$(checksums pom.xml .mvn scripts/{compile-kernels,CompileLambdas.java} zarrjet-*/pom.xml zarrjet-*/src/main)
  [[ -t 2 ]] && echo "zarrjet: building..."
  ./build --quiet -Dquick -Dmaven.test.skip -Dbuild.folder=target/launcher -DincludeScope=runtime \
    -Dmdep.outputFile=target/launcher/origins --projects zarrjet-cli --also-make \
    clean package dependency:copy-dependencies dependency:build-classpath 9>&- || return 1

  build=$(mktemp -d "$state/build.XXXXXX") && chmod 755 "$build" && mkdir "$build/lib" &&
    mv "$out"/dependency/*.jar "$out"/zarrjet-cli-*.jar "$build/lib" && mv "$out/origins" "$build" || return 1
  make_cacheable "$build"/lib/picocli-*.jar
  # The AWS SDK's many jars go last on the class path: each one in front of a wanted class would be opened.
  local s3=("$build"/lib/s3-*.jar)
  mkdir "$build/lib/aws" && mv "$build"/lib/*-"${s3[0]##*/s3-}" "$build/lib/aws" || return 1
  {
    printf '%s\n' pom.xml zarrjet-bom/pom.xml .mvn scripts/{compile-kernels,CompileLambdas.java}
    for module in zarrjet-*; do
      compgen -G "$build/lib/$module-[0-9]*.jar" >/dev/null && printf '%s\n' "$module/pom.xml" "$module/src/main"
    done
  } >"$build/inputs"
  set_cloud_jars_aside || return 1
  sed 's/^/ /' "$build/inputs" | grep -F -f /dev/stdin <(echo "$before") >"$build/sum"
  mv "$state/stamp" "$build/stamp" && echo "${build##*/}" >"$state/next" && mv "$state/next" "$state/current" || return 1
  remove_old_builds "$previous"
}

# set_cloud_jars_aside: moves the jars that only gs:// and az:// need off the class path, for CloudStores.java to load.
# Maven has left each module's own dependencies in its build folder.
set_cloud_jars_aside() {
  local jar name module shared
  mkdir "$build/lib/cloud" && mv "$build"/lib/zarrjet-{gcs,azure}-[0-9]*.jar "$build/lib/cloud" || return 1
  for jar in zarrjet-{gcs,azure}/target/launcher/dependency/*.jar; do
    name=${jar##*/} shared=
    for module in zarrjet-*; do
      [[ $module != zarrjet-gcs && $module != zarrjet-azure && -e $module/target/launcher/dependency/$name ]] && shared=1
    done
    # SLF4J stays with the command line's binding.
    [[ $shared || $name == slf4j-* || ! -e $build/lib/$name ]] || mv "$build/lib/$name" "$build/lib/cloud" || return 1
  done
}

# make_cacheable JAR: see AddStackMaps.java. Done once for each version; on a failure the jar stays as it is.
make_cacheable() {
  local kept=$state/${1##*/}
  [[ -e $kept ]] || { brief_java scripts/AddStackMaps.java "$1" "$kept.new" && mv "$kept.new" "$kept"; } &&
    cp "$kept" "$1.new" && mv "$1.new" "$1"
}

# remove_old_builds PREVIOUS: spares builds that a process names, and PREVIOUS, which a launcher may be about to start.
remove_old_builds() {
  local running old
  running=$(ps -A -ww -o args= 2>/dev/null) || return 0
  for old in "$state"/build.*; do
    [[ $old == "$build" || $old == "$1" || $running == *"${old##*/}"* ]] || rm -rf "$old"
  done
}

# unpack_libraries: saves every run from copying them to temporary files, as it does on other platforms.
unpack_libraries() {
  local folder=$build/jdk-$jdk_version platform
  mkdir -p "$folder"
  case $(grep -E '^OS_(ARCH|NAME)=' "$JAVA_HOME/release" | sort | cut -d'"' -f2 | tr '\n' ' ') in
    'x86_64 Linux ') platform=linux-amd64 ;;
    'aarch64 Linux ') platform=linux-aarch64 ;;
    'aarch64 Darwin ') platform=macos-aarch64 ;;
    'x86_64 Darwin ') unpack zstd-jni darwin/x86_64 ;;
  esac
  if [[ ${platform:-} ]]; then
    unpack aircompressor "aircompressor/$platform"
    unpack zarrjet-core "META-INF/native/$platform"
  fi
}

# unpack JAR PATH: moves the files beneath a path in a jar, if there are any, into $folder.
unpack() {
  local scratch=$build/scratch
  mkdir -p "$scratch"
  (cd "$scratch" && "$JAVA_HOME/bin/jar" xf "$build/lib/$1"-*.jar "$2" && mv "$2"/* "$folder") >/dev/null 2>&1
  rm -rf "$scratch"
}

# train: tried once for each build and JDK. Without a cache commands only start slower, so a failure is just logged.
# The cache holds classes but no method profiles, which would have every command compile all that the training ran.
train() {
  local folder=$build/jdk-$jdk_version
  set_flags ''
  train_cache metadata briefly &
  train_cache zarrjet
  wait $!
  touch "$folder/trained"
}

# train_cache NAME [ARGUMENT]
train_cache() {
  (cd "$folder" && unset JDK_JAVA_OPTIONS JAVA_TOOL_OPTIONS &&
    "$JAVA_HOME/bin/java" "${flags[@]}" -XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining \
      -XX:AOTCacheOutput="$1.new" io.zarrjet.cli.Training "${@:2}" &&
    mv "$1.new" "$1.aot") >"$folder/$1.log" 2>&1 9>&-
}
