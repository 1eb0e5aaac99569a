#!/usr/bin/env bats
# --paste, with a real clipboard under Xvfb.
# shellcheck disable=SC2016,SC2034

load errands

# One red pixel.
IMAGE=iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC
PASTE='xclip -selection clipboard -o -t image/png'

setup_file() {
	granted_project
	keep_running Xvfb :7 -nolisten tcp -noreset
	eventually test -S /tmp/.X11-unix/X7
}

setup() { USER_ENV=(DISPLAY=:7); }

teardown() {
	close_session
	stop_terminal
	stop_mock
}

# copy TYPE: puts its input on the clipboard.
copy() {
	cat >/srv/copied
	alice xclip -selection clipboard -t "$1" /srv/copied >/dev/null 2>&1
	eventually eval "alice xclip -selection clipboard -o -t $1 | cmp -s - /srv/copied"
}

@test "Ctrl+V gives the real Claude Code the clipboard's image" {
	base64 -d <<<"$IMAGE" | copy image/png
	alice sh -c 'echo "$1" >.claude.json' sh \
		"{\"projects\": {\"$P\": {\"hasTrustDialogAccepted\": true}}}"
	start_mock
	start_terminal "$P"
	type_line 'claude-safe --paste hello'
	wait_for_text 'done'
	press C-v
	wait_for_text '[Image #1]'
	press Enter
	eventually grep -qF "$IMAGE" "$MOCK/prompt"
	type_line /exit
	wait_for_text '1 image pasted'
	logged 'paste +an image of 69 bytes'
}

@test "text never crosses, either way, and no display enters" {
	open_session --paste
	copy UTF8_STRING <<<SECRET
	for command in "$PASTE" 'xclip -selection clipboard -o' 'xclip -selection clipboard -o -t TARGETS' \
		'xclip -selection clipboard <<<planted' 'DISPLAY=:7 xclip -selection clipboard -o'; do
		run ! inside "$command"
		[[ $output != *SECRET* ]]
	done
	[[ $(alice xclip -selection clipboard -o) == SECRET ]]
	inside '[[ -z $DISPLAY && ! -e /tmp/.X11-unix ]]'
	copy image/png <<<SECRET
	run ! inside "$PASTE"
	base64 -d <<<"$IMAGE" | copy image/png
	[[ $(inside "$PASTE | base64 -w0") == "$IMAGE" ]]
}

@test "when it is off, the failure and the exit name the command, which works at once" {
	base64 -d <<<"$IMAGE" | copy image/png
	run -1 session "$PASTE"
	[[ $output == *'claude-safe-allow --paste'*'no image pasted'*'claude-safe-allow --paste'* ]]
	open_session
	allow --paste
	[[ $(inside "$PASTE | base64 -w0") == "$IMAGE" ]]
}

@test "with no clipboard outside, it says what is missing" {
	USER_ENV=()
	run -1 session --paste "$PASTE"
	[[ $output == *'needs a display, and xclip or wl-clipboard'* ]]
}
