#!/usr/bin/env bats
# shellcheck disable=SC2016
# What the session made becomes yours, whole.

load helpers
load access
load faults

setup_file() { install_runner; }
setup() {
	new_project
	grant .
}
teardown() { close_session; }

all_yours() { [ -z "$(find "$P" ! -user alice -o ! -group alice)" ]; }
owner() { stat -c %U "$P/$1"; }
listing() { find "$P/made" -printf '%P %y %i %s %n %T@ %l\n' | sort; }

@test "inodes, content, times, modes and links are kept" {
	open_session
	inside 'mkdir made; cd made; mkdir -m 700 private; install -m 600 ../README private/file
		echo x >one; ln one two; ln one private/three; ln -s one soft; mkfifo fifo
		truncate -s 1G sparse; echo end >>sparse; install -m 4755 one tool
		mkdir -p fixed/in; echo x >fixed/in/f; chmod -R a-w fixed; mkdir -m 1777 sticky
		echo x >sticky/f; echo x >shut; chmod 0 shut; touch -d 2001-01-01 one private'
	local before
	before=$(listing)
	close_session
	all_yours
	diff <(echo "$before") <(listing)
	grant --revoke .
	cd "$P/made"
	[ "$(stat -c %a private private/file tool fixed fixed/in/f sticky shut | xargs)" = "700 600 755 550 440 1777 0" ]
	[ "$(date -r private +%Y) $(cat private/file)" = "2001 hello" ]
	(($(stat -c %b sparse) < 1000))
}

@test "while it runs you can edit what it did not make private" {
	open_session
	inside 'install -m 644 README plain; mkdir -m 755 folder; install -m 600 README private'
	eventually you 'echo >>plain; touch folder/f'
	refused you 'cat private'
}

@test "your descriptors stay good, on a file and on a folder" {
	open_session
	inside 'mkdir folder; touch log folder/f'
	exec 9>>"$P/log" 6<"$P/folder"
	close_session
	all_yours
	echo late | tee /proc/self/fd/6/f >&9
	[ "$(cat "$P/log" "$P/folder/f" | xargs)" = "late late" ]
}

@test "extended attributes are kept" {
	open_session
	inside 'touch made'
	you 'setfattr -n user.note -v mine made'
	close_session
	all_yours
	[ "$(getfattr --only-values -n user.note "$P/made")" = mine ]
}

@test "no program ends up setuid or setgid" {
	session 'for mode in 4755 2755 2700; do install -m $mode /bin/true tool$mode; done'
	all_yours
	[ -x "$P/tool2700" ]
	[ -z "$(find "$P" -type f -perm /6000)" ]
}

@test "in a setgid folder the group stays" {
	groupadd team
	usermod -aG team alice
	you 'mkdir shared; chgrp team shared; chmod 2775 shared'
	session 'mkdir shared/d; touch shared/f shared/d/f; ln -s f shared/link'
	[ "$(find "$P/shared" -printf '%u:%g\n' | uniq)" = alice:team ]
	[ -g "$P/shared/d" ]
}

@test "a link is not followed, and another's file is not taken" {
	as_runner touch /tmp/runners
	open_session
	inside 'mkdir made; ln -s /tmp/runners made/file; ln -s /tmp made/folder'
	install -o bob /dev/null "$P/made/his"
	close_session
	[ "$(stat -c %U "$P"/made/{file,folder,his} /tmp/runners | xargs)" = "alice alice bob claude-runner" ]
}

@test "a name like those of 0.2.0's copies is a name like any other" {
	session 'echo mine >.claude-safe-copy.1'
	session true
	[ "$(<"$P/.claude-safe-copy.1")" = mine ]
}

@test "a folder that 0.2.0 stranded is named once, and stays" {
	you 'mkdir .claude-safe-copy.77; touch .claude-safe-copy.77/{log,one}'
	run -0 session true
	[[ $output == *"left 2 files in $P/.claude-safe-copy.77 (log, one)"* ]]
	run -0 session true
	[[ $output != *claude-safe-copy* ]]
	grant --revoke .
	[ -e "$P/.claude-safe-copy.77/log" ]
}

@test "the last of two sessions whose folders overlap hands back for both" {
	local top=$P

	you 'mkdir inner'
	grant inner
	P=$top/inner open_session
	session 'touch outer'
	[ "$(owner outer)" = claude-runner ]
	close_session
	all_yours
	run -1 grep default: <(getfacl -R "$top")
}

@test "the first of two sessions to end disturbs nothing" {
	open_session
	inside 'touch first'
	session 'touch second; cat first'
	[ "$(owner first) $(owner second)" = "claude-runner claude-runner" ]
	inside 'echo >>second; chmod +x README'
	close_session
	all_yours
}

@test "the exit says what changed, and nothing when nothing did" {
	run -0 session 'echo >>README; touch new'
	[[ ${lines[-1]} == "claude-safe: 1 file added, 1 changed (README, new); "* ]]
	run -0 session 'cat README >/dev/null'
	[ "${#lines[@]}" = 1 ]
}

@test "the files are handed back even if the launcher is killed" {
	open_session
	inside 'touch made'
	pkill -9 -o -x claude-safe
	eventually all_yours
}

@test "an interrupted hand-back splits no hard link" {
	local signal

	for signal in INT KILL; do
		grant .
		rm -rf "$P/made"
		as_runner python3 -c 'import os, sys
os.mkdir(sys.argv[1]); os.chdir(sys.argv[1])
for n in range(4000): open(f"a{n}", "w").close(); os.link(f"a{n}", f"b{n}")' "$P/made"
		run ! traced -e trace=sendmsg -e inject="sendmsg:signal=$signal:when=500" \
			claude-safe-grant-access --revoke .
		[[ $(find "$P/made" -type f -printf '%u\n' | sort -u | xargs) == "alice claude-runner" ]]
		grant --revoke .
		all_yours
		[ "$(find "$P/made" -type f -links 2 | wc -l)" = 8000 ]
	done
}

state() { you 'find . | sort; git ls-files -t; getfacl -Rd . | grep -v "^#" | grep . || true'; }

@test "a launch whose helper fails leaves the project as it was" {
	you 'touch .env; git add .env; git commit -qm Secret'
	session true
	local before
	before=$(state)
	printf '#!/bin/sh\nexit 1\n' >/run/failing
	chmod 755 /run/failing
	for program in /usr/local/libexec/claude-safe/session /usr/bin/bwrap; do
		mount --bind /run/failing "$program"
		run session true
		umount "$program"
		[[ $status == 125 && $output == *skip-worktree* ]]
		diff <(echo "$before") <(state)
	done
}

# take NAME...: asks libexec/chown for these names in $P, and prints the errno.
# Root starts it, so no user namespace limits it, and only its own checks do.
take() {
	python3 - "$(id -u claude-runner)" "$(id -g claude-runner)" "$P" "$@" <<-'END'
		import os, re, socket, struct, subprocess, sys
		uid, gid, folder, *names = sys.argv[1:]
		kinds = re.findall(r"^\tMSG_(\w+)", open("channel/message.h").read(), re.M)
		ours, its = socket.socketpair()
		ours.settimeout(30)
		subprocess.Popen(["/usr/local/libexec/claude-safe/chown", uid, gid], stdin=its)
		assert ours.recv(64)[8:] == b"0\0"
		words = "".join(name + "\0" for name in names).encode()
		request = struct.pack("II", kinds.index("TAKE"), len(words)) + words
		socket.send_fds(ours, [request], [os.open(folder, os.O_PATH)])
		print(int(ours.recv(64)[8:-1]))
	END
}

@test "the helper takes the runner's file, and no other" {
	install -o claude-runner /dev/null "$P/made"
	install -o bob /dev/null "$P/his"
	[ "$(take made his)" = 1 ] # EPERM
	[ "$(owner made) $(owner his)" = "root bob" ]
}

@test "the helper takes a link, and not its target" {
	install -o claude-runner /dev/null /tmp/target
	ln -s /tmp/target "$P/link"
	chown -h claude-runner "$P/link"
	[ "$(take link)" = 0 ]
	[ "$(owner link) $(stat -c %U /tmp/target)" = "root claude-runner" ]
}
