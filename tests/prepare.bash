# For tests/run, tests/vm and tests/lint: their tools, and their build folders.

CLAUDE_VERSION=2.1.358
SDK_VERSION=0.3.358
OLD_RELEASE=0.2.0 OLD_COMMIT=c23aab6
HUSKY_VERSION=9.1.7
VITE_VERSION=7.3.8 VITEST_VERSION=3.2.4
PLAYWRIGHT_VERSION=1.64.1
PNPM_VERSION=10.34.10 YARN_VERSION=1.22.22
NPM_FOLDER=/opt/claude-safe-tests
PACKAGES=(
	autoconf automake gcc make pkgconf
	libacl1-dev libcurl4-openssl-dev libjansson-dev libseccomp-dev
	acl bubblewrap git ripgrep socat sudo
	bats libcmocka-dev clang libclang-rt-dev
	clang-format clang-tidy mandoc shellcheck
	attr cmake curl iproute2 jq openssh-client procps python3 python3-venv
	gdb openssh-server openssl patch python3-pip strace tmux
	chromium fish zsh
	gnupg postgresql python3-dotenv vim-tiny
	cargo default-jdk-headless golang-go maven
	xclip xvfb
	cron debian-archive-keyring libnss-extrausers
	bash-static debootstrap podman uidmap
)
JOBS=$(nproc)
BUILD=$PWD/build-tests

as_root() {
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_packages() {
	local wanted=("${PACKAGES[@]}") missing

	command -v npm >/dev/null || wanted+=(npm)
	if ! command -v dpkg-query >/dev/null; then
		echo "No apt here; the tests need the like of: ${wanted[*]}" >&2
		return
	fi
	mapfile -t missing < <(printf '%s\n' "${wanted[@]}" | grep -vxFf <(
		dpkg-query -Wf '${db:Status-Status} ${Package}\n' |
			sed -n 's/^installed //p'))
	((${#missing[@]} > 0)) || return 0
	as_root apt-get -qq update
	as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install \
		-o DPkg::Lock::Timeout=300 --no-install-recommends "${missing[@]}"
}

install_from_npm() {
	local manifest=$NPM_FOLDER/node_modules/$1/package.json

	[[ -f $manifest && $(jq -r .version "$manifest") == "$2" ]] ||
		as_root env "PATH=$PATH" npm install --prefix "$NPM_FOLDER" \
			--save-exact --no-audit --no-fund --loglevel error "$1@$2"
}

# unpack_parser VERSION SUITE: a Debian release's AppArmor parser, with the C
# library that it needs, from the mirror that apt uses. Nothing is installed.
unpack_parser() (
	local folder=$NPM_FOLDER/apparmor/$1 mirror apt package

	[[ ! -x $folder/parser ]] || exit 0
	mirror=$(apt-get indextargets --format "\$(REPO_URI)" 'Label: Debian' | sed -n 1p)
	cd "$(mktemp -d)" || exit
	trap 'rm -r "$PWD"' EXIT
	mkdir -p lists/partial root
	echo "deb ${mirror:?the AppArmor tests need a Debian mirror} $2 main" >sources.list
	apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
		-o "Dir::State::Lists=$PWD/lists" -o Dir::State::status=/dev/null
		-o "Dir::Cache=$PWD" -o APT::Sandbox::User=root)
	"${apt[@]}" update
	"${apt[@]}" download apparmor libc6
	for package in *.deb; do dpkg -x "$package" root; done
	cd root || exit
	printf '#!/bin/sh\ncd %s && exec %s --library-path %s %s "$@"\n' "$folder" \
		"$(find . -type f -name 'ld-linux*')" "$(dirname "$(find . -name libc.so.6)")" \
		"$(find . -type f -name apparmor_parser)" >parser
	chmod +x parser
	cd ..
	as_root mkdir -p "${folder%/*}"
	as_root cp -rT root "$folder"
)

host_suite() (. /etc/os-release && echo "$VERSION_CODENAME")

# bootstrap_debian SUITE FOLDER [OPTION...]: from where apt gets its own packages.
# It may not mount /proc, where its scripts could set the real kernel's sysctls.
bootstrap_debian() {
	local mirror

	mirror=$(apt-get indextargets --format "\$(REPO_URI)" "Release: $(host_suite)" | sed -n 1p)
	as_root rm -rf --one-file-system "$2"
	as_root setpriv --bounding-set -sys_admin env container=lxc \
		debootstrap --variant=minbase "${@:3}" "$1" "$2" "$mirror" >/dev/null
}

# A small Debian, for the tests of environments.
make_base_tarball() {
	local tarball=$NPM_FOLDER/base.tar tree=$NPM_FOLDER/base

	[[ ! -f $tarball ]] && command -v apt-get >/dev/null || return 0
	bootstrap_debian "$(host_suite)" "$tree"
	as_root tar -C "$tree" -cf "$tarball.new" --exclude='*.deb' \
		--exclude='./var/lib/apt/lists/*_*' --exclude='./usr/share/'{doc,locale,man}'/*' .
	as_root mv "$tarball.new" "$tarball"
	as_root rm -rf --one-file-system "$tree"
}

# The lock is on a folder that every checkout and every user can open.
install_tools() (
	exec 9</opt
	flock 9
	umask 022
	install_packages
	install_from_npm @anthropic-ai/claude-code "$CLAUDE_VERSION"
	install_from_npm @anthropic-ai/claude-agent-sdk "$SDK_VERSION"
	install_from_npm husky "$HUSKY_VERSION"
	install_from_npm playwright-core "$PLAYWRIGHT_VERSION"
	install_from_npm pnpm "$PNPM_VERSION"
	install_from_npm yarn "$YARN_VERSION"
	install_from_npm vite "$VITE_VERSION"
	install_from_npm vitest "$VITEST_VERSION"
	unpack_parser 3 bookworm
	unpack_parser 4 trixie
	make_base_tarball
)

# make_in NAME [ARGUMENT...]: make, in a build folder that is configured if it
# is new. One named "sanitized" has ASan, UBSan and coverage for the fuzzers.
make_in() (
	local folder=$BUILD/$1 options=(--sysconfdir=/etc --localstatedir=/var)

	[[ $1 != sanitized ]] || options+=(CC=clang "CFLAGS=-O1 -g \
-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all")
	shift
	mkdir -p "$folder"
	exec 9<"$BUILD"
	flock 9
	[[ -x configure ]] || ./autogen.sh 2>&1 | { grep -v ': installing ' || true; }
	cd "$folder" || exit
	[[ -f Makefile ]] || ../../configure -q --enable-werror "${options[@]}" || exit
	make -s -j"$JOBS" V=0 AM_V_CC=@ AM_V_CCLD=@ AM_V_AR=@ "$@"
)

# For the tests of upgrades: what `make install` made in an earlier release.
stage_old_release() (
	local folder=$BUILD/$OLD_RELEASE

	exec 9<"$BUILD"
	flock 9
	[[ ! -d $folder ]] || exit 0
	if ! git cat-file -e "$OLD_COMMIT"; then
		echo "The tests of upgrades need a clone with its history." >&2
		exit 0
	fi
	umask 022
	rm -rf "$folder.source"
	mkdir "$folder.source"
	git archive "$OLD_COMMIT" | tar -x -C "$folder.source"
	cd "$folder.source" || exit
	./autogen.sh 2>&1 | { grep -v ': installing ' || true; }
	./configure -q --sysconfdir=/etc --localstatedir=/var --disable-dependency-tracking CFLAGS=-O0
	make -s -j"$JOBS" install DESTDIR="$PWD/stage" >/dev/null
	mv stage "$folder"
	rm -rf "$folder.source"
)

# summary FILE: counts the lines of TAP there.
summary() {
	local passed failed

	passed=$(grep -c '^ok' "$1" || true)
	failed=$(grep -c '^not ok' "$1" || true)
	((failed == 0)) || { echo && grep '^not ok' "$1"; }
	echo "$passed passed, $failed failed"
	((failed == 0))
}
