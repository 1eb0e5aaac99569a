#!/usr/bin/env bats
# What install.sh plans on a Mac. Only uname, brew and pkg-config are pretended.

load helpers

pretend() {
	printf '#!/bin/sh\n%s\n' "$2" >"/tmp/mac/$1"
	chmod 755 "/tmp/mac/$1"
}

setup() {
	rm -rf /tmp/mac
	mkdir -m 755 /tmp/mac
	install -m 755 "$BATS_TEST_DIRNAME/../../install.sh" /tmp/mac
	pretend uname 'echo Darwin'
	pretend brew false
	pretend pkg-config false
	plan=(env PATH=/tmp/mac:/usr/bin:/bin /tmp/mac/install.sh --dry-run)
}

@test "Homebrew runs as you, however the script is started" {
	run -0 alice "${plan[@]}"
	[[ $output == *$'\n  brew install autoconf automake pkgconf jansson\n'* ]]
	[[ $output == *--sysconfdir=/private/etc* && $output != *apt-get* ]]
	run -0 env SUDO_UID=501 "${plan[@]}"
	[[ $output == *'sudo -u \#501 brew install'* ]]
	run -1 env -u SUDO_UID "${plan[@]}"
	[[ $output == *"Homebrew does not run as root"* ]]
}

@test "Homebrew is needed only for what is missing" {
	rm /tmp/mac/brew
	run -1 alice "${plan[@]}"
	[[ $output == *"install Homebrew"* ]]
	pretend pkg-config 'test "$*" = "--exists jansson"'
	run -0 alice "${plan[@]}"
	[[ $output == *"make -s install"* && $output != *brew* ]]
}
