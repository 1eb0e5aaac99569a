# --allow and --ro-allow: access that ends with the session.
load helpers
load access

setup_file() { install_runner; }

setup() {
	new_project
	grant "$P"
	L=/home/alice/area$BATS_TEST_NUMBER/lib
	you "mkdir -p $L/sub $L/../beside; echo text >$L/file; echo TOPSECRET >$L/.env
		echo {} >$L/.mcp.json; chmod 640 $L/file; setfacl -m u:bob:r $L/sub"
	session true
	BEFORE=$(snapshot "${L%/*}")
}

teardown() {
	close_session
	stop_mock
	pkill -u alice -x socat || true
}

as_before() { diff <(echo "$BEFORE") - <<<"$(snapshot "${L%/*}")"; }

@test "--allow opens a folder under the deny list and guards, and leaves no trace" {
	for wall in --skip-checks --no-account; do
		open_session "$wall" --allow "$L"
		inside "cd $L; echo more >>file; mkdir -m 700 made; echo new >made/new"
		covered inside "$L/.env"
		refused inside "echo x >$L/.mcp.json"
		refused inside "touch $L/../x"
		run -2 inside "ls $L/../beside"
		inside "echo x >$L/sub/.mcp.json"
		close_session
		[[ $(stat -c %U "$L/made/new") == alice ]]
		refused you "cat $L/sub/.mcp.json"
		review --reject "$L"
		run -1 names_runner "$L"
		you "rm -r $L/made"
		as_before
		run -1 session "$wall" "cat $L/file"
	done
	refused as_runner cat "$L/file"
}

@test "--ro-allow only reads, even where there is a lasting grant, which stays" {
	for wall in --skip-checks --no-account --no-confine; do
		[[ $(session "$wall" --ro-allow "$L" "cat $L/file") == text ]]
		refused session "$wall" --ro-allow "$L" "echo x >$L/file"
		session "$wall" --ro-allow "$L" "test -e $L/.env; ! grep TOPSECRET $L/.env"
		as_before
	done
	grant "$L"
	BEFORE=$(snapshot "${L%/*}")
	open_session --ro-allow "$L"
	refused inside "echo x >$L/file"
	refused inside "chmod +x $L/file"
	as_runner test -w "$L/file"
	close_session
	as_before
	session --ro-allow . 'touch still-writable'
}

@test "Claude reads there without asking, and its own sandbox lets it write" {
	start_mock "$(call Read file_path "$L/file")" "$(call Bash command "echo more >>$L/file")"
	alice_in "$P" claude-safe --inner-sandbox --allow "$L" \
		-p go --permission-mode default --allowedTools Bash </dev/null
	[[ $(call_result 0) == *text* && $(<"$L/file") == *more ]]
}

@test "a read-only grant is writable for one session, and read-only again" {
	grant --read-only "$L"
	BEFORE=$(snapshot "${L%/*}")
	session --allow "$L" "echo more >>$L/file"
	as_before
}

@test "one file, a relative path, a link, and what is not yours" {
	you "ln -s $L ../link"
	mkdir /srv/public && echo open >/srv/public/file
	run -0 session --allow "../${L#/home/alice/}/file" --ro-allow /srv/public \
		"echo more >>$L/file; cat /srv/public/file; ls $L"
	[[ $output == *$'\nopen\nfile'* && $output != *sub* ]]
	session '--ro-allow=~/link' 'grep more /home/alice/link/file'
	as_before
}

@test "a dot folder is in the session's home, however its path is spelled" {
	you "ln -s $L ../.linked; mkdir ../.plain; touch ../.plain/file"
	session --allow ../.linked/. --allow ./../.plain 'cat ~/.linked/file ~/.plain/file'
}

@test "a folder around the project" {
	P=$L/sub
	grant "$P"
	BEFORE=$(snapshot "${L%/*}")
	session --ro-allow "$L" 'cat ../file; touch new; rm new'
	session --allow "$L" 'echo more >>../file'
	as_before
}

@test "overlapping sessions each keep what they have" {
	open_session --allow "$L"
	inside "echo one >$L/one"
	session --allow "$L" "echo two >$L/two"
	session --ro-allow "$L/sub" true
	session --ro-allow "${L%/*}" "cat $L/one"
	run -1 session "cat $L/file"
	inside "cd $L; echo more >>file; echo more >>two; touch sub/x; rm sub/x"
	close_session
	run -1 names_runner "$L"
	you "rm $L/one $L/two"
	as_before
}

@test "it makes no project, and status shows it while it lasts" {
	open_session --allow "$L"
	run -125 alice_in "$L" claude-safe --bash true </dev/null
	[[ $output == *'not granted'* ]]
	alice claude-safe-access-status "$L" | grep "$L .*session"
}

crash() {
	open_session --allow "$L"
	inside "echo new >$L/new"
	pkill -STOP -u alice -x claude-safe
	pkill -KILL -u alice -x claude-safe
	close_session
	eventually none_running -u claude-runner
	names_runner "$L"
}

@test "after a crash, the next launch takes it back before it starts" {
	crash
	refused session --no-confine "cat $L/file"
	[[ $(stat -c %U "$L/new") == alice ]]
	rm "$L/new"
	as_before
}

@test "refusals change nothing" {
	you "mkdir -p ~/.ssh ~/.aws/sso ~/.local/share; ln -s $L planted"
	alice claude-safe-restrict-access "$L/sub"
	BEFORE=$(snapshot "${L%/*}")
	while read -r path words; do
		run -125 session --ro-allow "$L" --allow "$path" true
		[[ $output == *"$words"* ]]
	done <<-END
		/home/alice whole home
		/ whole home
		/home/alice/.ssh kept out
		/home/alice/.local kept out
		/home/alice/.config/claude-safe kept out
		/home/alice/.aws/sso denied by the rule ~/.aws
		$L/.env denied by the rule
		$L/sub restricted
		/tmp belongs to the system
		/usr/share not yours
		/nowhere No such file
		planted a session could have made
	END
	as_before
}

@test "without the account, a server's socket in the folder is out of reach" {
	alice socat "UNIX-LISTEN:$L/socket,fork" 'SYSTEM:echo served' 3>&- &
	eventually test -S "$L/socket"
	[[ $(alice socat -u "UNIX:$L/socket" -) == served ]]
	run -1 session --no-account --ro-allow "$L" "cat $L/file; socat -u UNIX:$L/socket -"
	[[ $output == *text* && $output != *served* ]]
}

@test "after a crash, uninstall takes it back too" {
	crash
	alice claude-safe-uninstall --yes </dev/null
	[[ $(stat -c %U "$L/new") == alice && -z $(getfacl -sp "$L" "${L%/*}" "$L/file") ]]
}
