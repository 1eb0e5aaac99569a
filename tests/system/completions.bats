#!/usr/bin/env bats
# Each shell loads our completions, and offers every option of every --help.

load helpers

SHARE=/usr/local/share

teardown() { stop_terminal; }

# offers SHELL LINE WORD...
offers() {
	local word offered

	offered=$("in_$1" "$2")
	for word in "${@:3}"; do
		grep -qE -- "(^|\s)$word(\s|/|$)" <<<"$offered" ||
			{ echo "$1 lacks $word after '$2': $offered" >&2 && return 1; }
	done
}

# Types the line and Tab, and shows what came of it.
on_terminal() {
	# shellcheck disable=SC2016
	terminal send-keys -R \; clear-history \; send-keys "$1" Tab C-a C-k 'echo end-$((6 * 7))' Enter
	wait_for_text $'end-42\nready$'
	screen_text
}
screen_is_clear() { [[ $(terminal capture-pane -p | tr -d ' \n') == 'ready$' ]]; }

in_bash() { on_terminal "$1"; }
in_zsh() { on_terminal "$1"; }
in_fish() { alice fish -c "complete -C '$1'"; }

covers_everything() {
	local command options

	for command in /usr/local/bin/{claude-safe*,sync-*}; do
		mapfile -t options < <(alice "$command" --help | grep -o -- '--[a-z][a-z-]*')
		offers "$1" "${command##*/} --" --help --version "${options[@]}"
	done
	offers "$1" 'claude-safe --profile ' browser-config emacs-config
	offers "$1" 'claude-safe-env ' create root-shell list remove
	offers "$1" 'claude-safe --allow /etc/sudoers' '(/etc/)?sudoers.d'
	offers "$1" 'claude-safe-grant-access /home/' '(/home/)?bob'
}

@test "bash" {
	start_terminal
	type_line "bind 'set show-all-if-ambiguous on'; for f in $SHARE/bash-completion/completions/*; do . \$f; done; clear"
	eventually screen_is_clear
	covers_everything bash
}

@test "zsh" {
	start_terminal
	alice tee .zshrc <<<'PS1="ready$ "; bindkey -e; autoload compinit; compinit -u -D
		setopt no_always_last_prompt no_list_ambiguous'
	type_line 'clear; exec zsh'
	eventually screen_is_clear
	covers_everything zsh
}

@test "fish" { covers_everything fish; }
