# --no-account, for bob: nothing is set up, and he may not use sudo.
# shellcheck disable=SC2016
load helpers
load access

setup() {
	P=/home/bob/p$BATS_TEST_NUMBER
	make_project "$P" bob
	bob_in "$P" sh -c 'echo TOPSECRET | tee .env ~/diary; echo {} >.mcp.json'
}

teardown() {
	close_session
	stop_mock
}

# The helpers of access.bash then act as bob.
alice_in() { bob_in "$@"; }

@test "a plain launch names both ways on" {
	run -125 session true
	[[ $output == *claude-safe-install* && $output == *--no-account* ]]
}

@test "the audit takes the option too" {
	run -0 --separate-stderr bob claude-safe-audit --no-account --json </dev/null
	jq -e '.findings | any(.id == "denied-file" and .status == "pass") and all(.group != "account")' <<<"$output"
	run -1 bob claude-safe-audit </dev/null
}

@test "the real Claude Code works in the project, and sees nothing else" {
	start_mock "$(call Bash command 'id -un >who; git add -A; git commit -qm Work')" \
		"$(call Read file_path /home/bob/diary)" "$(call Bash command 'cat .e*')"
	bob_in "$P" claude-safe --no-account "${CLAUDE_GO[@]}" </dev/null
	call_worked 0
	call_failed 1
	run -1 grep TOPSECRET "$MOCK/results"
	[[ $(you 'git show HEAD:who') == bob ]]
}

@test "denied files are masked, guarded ones read-only, and no ACL or mode changes" {
	you 'mkdir deep; echo TOPSECRET >deep/id_rsa; setfacl -m u:alice:r README'
	before=$(snapshot "$P" && stat -c %a /home/bob && getfacl -p /home/bob)
	open_session --no-account
	inside 'cat README .mcp.json; echo more >>README'
	for script in 'rm .env' 'mv .git x' \
		'echo x >.mcp.json' 'touch .git/hooks/pre-commit'; do
		refused inside "$script"
	done
	inside 'chmod 644 .env; mv deep moved'
	covered inside .env
	covered inside moved/id_rsa
	inside 'mv moved deep; ! ln .env other; ! test -e other'
	close_session
	diff <(echo "$before") - <<<"$(snapshot "$P" && stat -c %a /home/bob && getfacl -p /home/bob)"
}

@test "a secret that you save is masked again" {
	open_session --no-account
	you 'echo TOPSECRET >new; mv new .env; echo TOPSECRET >.env.local'
	eventually covered inside .env
	eventually covered inside .env.local
	close_session
	[[ $(<"$P/.env") == TOPSECRET ]]
}

@test "a planted file is held until you accept it" {
	open_session --no-account
	inside 'mkdir .vscode; echo {} >.vscode/tasks.json'
	close_session
	is_held .vscode/tasks.json
	review --accept
	you 'cat .vscode/tasks.json'
}

@test "the options file can ask for it, also from a subfolder" {
	you 'mkdir -p sub ~/.config/claude-safe; echo no-account >~/.config/claude-safe/config'
	run -0 bob_in "$P/sub" claude-safe --bash 'cat ../README; ! cat /home/bob/.config/claude-safe/config'
	rm /home/bob/.config/claude-safe/config
	[[ $output == *"$P as bob, confined"*hello*'No such file'* ]]
}

@test "the home is no project" {
	run -125 bob claude-safe --no-account --bash true
	[[ $output == *'whole home'* ]]
}

@test "the last wall cannot be dropped by accident" {
	run -125 session --no-account --no-confine true
	[[ $output == *--current-user* ]]
}

@test "your other processes and their files are out of sight" {
	bob sh -c 'touch /tmp/mine /dev/shm/mine; exec sleep 77' 3>&- &
	eventually pgrep -xf 'sleep 77'
	run -0 session --no-account 'ps -eo args; ls /tmp /dev/shm'
	pkill -xf 'sleep 77'
	[[ $output == *'ps -eo'* && $output != *'sleep 77'* && $output != *mine* ]]
}

@test "a filesystem without ACLs will do" {
	mkdir /mnt/ram && mount -t ramfs ramfs /mnt/ram && chown bob: /mnt/ram
	P=/mnt/ram
	you 'echo TOPSECRET >.env'
	session --no-account 'touch made'
	covered session --no-account .env
}
