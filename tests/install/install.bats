# Each way of installing gives tools that work elsewhere, with the checkout gone.
# shellcheck disable=SC2016

load ../helper

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    unset BUILD DESTDIR PREFIX
    export CFLAGS=-O0 MAKEFLAGS="-s -j4"
    export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
}

# The tree as it is now, committed to a repository of the test's own and cloned into source/.
clone() {
    local git=(git --git-dir "$PWD/origin.git" --work-tree "$ROOT")
    git init -q --bare origin.git
    "${git[@]}" add --all
    "${git[@]}" -c user.name=test -c user.email=test@localhost commit -q -m test
    git clone -q "file://$PWD/origin.git" source
}

version() {
    sed -n 's/.*PROF_VERSION "\(.*\)"/\1/p' "$ROOT/lib/cli/options.h" | grep .
}

# Every tool of the source tree.
tools() {
    (cd "$ROOT/tools" && printf 'prof-%s\n' *) | sed -E 's/\.(c|sh)$//'
}

# works PREFIX
works() {
    rm -rf source
    mkdir elsewhere
    cp -R "$1/share/prof/demo" elsewhere/run
    cd elsewhere || return
    local PATH=$1/bin:/usr/bin:/bin name

    try 0 'prof-export kernels run | prof-kernels -c type,count -n 1 | prof-table --csv'
    prints type,count FlashAttentionScoreGrad,12
    says_nothing
    agree 'prof-kernels run' 'prof-export kernels run | prof-kernels'
    try 0 'prof-report run --source 910B -o report.html'
    try 0 'grep -c FlashAttentionScoreGrad report.html'
    try 0 'prof-advise run -n 1 -c rule --no-header'
    prints exposed
    try 0 'make -s -f "'"$1"'/share/prof/prof.mk" PROFILES=run PROF_SCALE=host:0 prof-out/run/replay.csv'
    agree 'prof-replay run --scale host:0' 'cat prof-out/run/replay.csv'

    for name in $(tools); do
        same "$("$1/bin/$name" --version)" "$name $(version)"
        compgen -G "$1/share/man/man1/$name.1*"
        bash -c '. "$1" && complete -p "$2"' - "$1/share/bash-completion/completions/$name" "$name"
    done
    ls "$1"/share/{man/man7/prof.7*,prof/prof.mk,prof/devices.csv,zsh/*/_prof}
}

@test "from a clone, into a prefix with a space" {
    clone
    make -C source install PREFIX="$PWD/my tools"
    works "$PWD/my tools"
}

@test "from the tarball; uninstall then leaves only what was there before" {
    make -C "$ROOT" dist BUILD="$PWD"
    mkdir source
    tar -xzf "prof-$(version).tar.gz" -C source --strip-components 1
    put stage/opt/bin/prof-mine "not ours"
    make -C source install DESTDIR="$PWD/stage" PREFIX=/opt
    cp -a stage/opt moved
    rm moved/bin/prof-mine

    make -C source uninstall DESTDIR="$PWD/stage" PREFIX=/opt
    try 0 'find stage ! -type d -o -name "*prof*"'
    prints stage/opt/bin/prof-mine
    works "$PWD/moved"
}

@test "from the Debian package" {
    clone
    (umask 077 && make -C source deb)
    try 0 'dpkg-deb --field source/build/prof_*.deb Package Version Depends'
    prints 'Package: prof' "Version: $(version)" 'Depends: libc6, libcsv3, libjq1, libsqlite3-0, zlib1g'
    try 0 'dpkg-deb --field source/build/prof_*.deb Description | grep -o "prof-[a-z]*" | sort'
    prints "$(tools | sort)"
    dpkg-deb -x source/build/prof_*.deb root
    # The programs need no library beyond those packages'.
    try 0 'objdump -p $(grep -l ELF root/usr/bin/*) | sed -nE "s/ *NEEDED *(lib[^.]*).*/\1/p" | sort -u'
    prints libc libcsv libjq libm libsqlite3 libz
    try 0 'find root/usr ! -perm -o=r'
    prints ""
    works "$PWD/root/usr"
}
