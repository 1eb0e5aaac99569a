#!/usr/bin/env bats
# The installed manual pages show the paths of their build, and every option.

load helpers

MAN=/usr/local/share/man

text_of() { mandoc -Tutf8 -Owidth=200 "$@" | sed 's/.\x08//g; s/\xc2\xa0/ /g'; }

@test "the installed pages show the paths of this build" {
	run -0 text_of "$MAN"/man1/claude-safe* "$MAN"/man5/deny-paths*
	[[ $output == *' /etc/claude-safe/deny-paths.conf'* && $output == *' /var/lib/claude-safe/'* ]]
	[[ $output == *' /usr/local/share/claude-safe/Containerfile'* ]]
	[[ $output == *' /usr/local/libexec/claude-safe/'* && $output == *' /usr/local/bin/claude-safe'* ]]
	run -1 grep -E '@[a-z]+@' "$MAN"/man1/{claude-safe*,sync-*} "$MAN"/man5/deny-paths*
}

@test "a path with odd characters stays text" {
	# shellcheck disable=SC2016
	local odd='/a No b&c|d\fBe"f`id`@localstatedir@;é' source=$PWD

	cd "$BATS_TEST_TMPDIR"
	make -s -f "$source/man/local.am" -o Makefile srcdir="$source" VPATH="$source" \
		sysconfdir="$odd" man/deny-paths.conf.5
	[[ $(text_of man/deny-paths.conf.5) == *" $odd/claude-safe/deny-paths.conf"$'\n'* ]]
}

@test "each command's page has every option of its --help" {
	for command in /usr/local/bin/{claude-safe*,sync-*}; do
		page=$(text_of "$MAN/man1/${command##*/}.1")
		for option in --help --version $(alice "$command" --help | grep -o -- '--[a-z][a-z-]*'); do
			[[ $page == *"$option"[^a-z-]* ]] || { echo "$command: $option" && false; }
		done
	done
}
