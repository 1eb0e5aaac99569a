#!/bin/sh
# Builds claude-safe, installs it in /usr/local, and sets it up.
set -eu
cd "$(dirname "$0")"
usage="usage: ./install.sh [--yes] [--dry-run]"
yes='' dry_run='' sudo='sudo ' you=''
for word; do
	case $word in
	--yes) yes=$word ;;
	--dry-run) dry_run=$word ;;
	-h | --help) echo "$usage" && exit ;;
	*) echo "install.sh: unknown option $word; $usage" >&2 && exit 2 ;;
	esac
done
if [ "$(id -u)" = 0 ]; then
	sudo=''
	# Through sudo, the build must still leave only your files here.
	[ -z "${SUDO_UID:-}" ] || you="sudo -u \\#$((SUDO_UID)) "
fi

libraries='libacl jansson libcurl libseccomp' top='' mac=''
# /etc and /var are links there.
[ "$(uname -s)" != Darwin ] || libraries=jansson top=/private mac=yes

have() { command -v "$1" >/dev/null; }
fail() { echo "install.sh: $*" >&2 && exit 1; }

can_build() {
	have cc && have make && have autoreconf && have automake && have pkg-config &&
		pkg-config --exists "$libraries"
}

# Prints the commands that install what the build needs.
package_commands() {
	tools="autoconf automake gcc make"
	if [ -n "$mac" ]; then
		have brew || fail "install Homebrew, or autoconf, automake, pkgconf and jansson; then run this again"
		[ -n "$sudo$you" ] || fail "Homebrew does not run as root; run this as yourself"
		echo "${you}brew install autoconf automake pkgconf jansson"
	elif have apt-get; then
		echo "${sudo}apt-get -qq update"
		echo "${sudo}env DEBIAN_FRONTEND=noninteractive apt-get -qq install" \
			"--no-install-recommends $tools pkgconf libc6-dev libacl1-dev" \
			"libjansson-dev libcurl4-openssl-dev libseccomp-dev"
	elif have dnf; then
		echo "${sudo}dnf -y install $tools pkgconf-pkg-config libacl-devel" \
			"jansson-devel libcurl-devel libseccomp-devel"
	elif have pacman; then
		echo "${sudo}pacman -S --needed --noconfirm $tools pkgconf acl jansson curl libseccomp"
	elif have zypper; then
		echo "${sudo}zypper --non-interactive install $tools pkgconf-pkg-config" \
			"libacl-devel libjansson-devel libcurl-devel libseccomp-devel"
	elif have apk; then
		echo "${sudo}apk add $tools pkgconf musl-dev linux-headers acl-dev" \
			"jansson-dev curl-dev libseccomp-dev"
	else
		fail "install $tools, pkg-config, and the headers of libacl," \
			"jansson, libcurl and libseccomp; then run this again"
	fi
}

commands() {
	can_build || package_commands
	[ -x configure ] || echo "${you}./autogen.sh"
	echo "${you}mkdir -p build-install"
	echo "cd build-install"
	echo "${you}../configure -q --sysconfdir=$top/etc --localstatedir=$top/var"
	echo "${you}make -s -j$(getconf _NPROCESSORS_ONLN) >/dev/null"
	echo "${sudo}make -s install >/dev/null"
	echo "/usr/local/bin/claude-safe-install $yes"
}

[ -z "$sudo" ] || have sudo || fail "sudo is not installed; install it as root, and let yourself use it"
plan=$(commands)
echo "install.sh will run:"
echo "$plan" | sed 's/^/  /'
[ -z "$dry_run" ] || exit 0
if [ -z "$yes" ]; then
	[ -t 0 ] || fail "there is no terminal to ask on; use --yes"
	printf 'Go ahead? [Y/n] '
	read -r answer || answer=no
	case $answer in
	'' | [Yy] | [Yy][Ee][Ss]) ;;
	*) fail "nothing was changed" ;;
	esac
fi
echo "Building takes a minute or two."
exec sh -ec "$plan"
