# The second layer: what the mounts alone would let by.
load helpers

setup_file() { granted_project; }

@test "a folder given as stdin does not lead out of the view" {
	alice sh -c 'mkdir out; echo TOPSECRET >out/file'
	run -1 alice_in "$P" sh -c \
		'claude-safe --no-account --bash "cat README /dev/stdin/file" <../out'
	[[ $output == *hello*'Permission denied'* && $output != *TOPSECRET* ]]
}

@test "a file given as stdin can be opened again, but only to read" {
	alice sh -c 'echo kept >input'
	run -1 alice_in "$P" sh -c \
		'claude-safe --no-account --bash "cat /dev/stdin; echo lost >/dev/stdin" <../input'
	[[ $output == *kept*'Permission denied'* && $(</home/alice/input) == kept ]]
}

@test "/dev/stdout works for a file outside, and for a pipe" {
	alice_in "$P" sh -c 'claude-safe --no-account --bash "echo one >/dev/stdout" >../output'
	[[ $(</home/alice/output) == one ]]
	for wall in --no-account --skip-checks; do
		[[ $(alice_in "$P" sh -c "echo two |
			claude-safe $wall --bash 'cat /dev/stdin >/dev/stdout' | cat") == two ]]
	done
}

@test "renames, links, sockets, terminals and shared memory work" {
	safe --bash 'set -e; mkdir a b; touch a/f; ln a/f b/g; mkfifo a/pipe
		echo x >/dev/shm/x; echo name >/proc/self/comm; ls / /etc/ >/dev/null
		python3 -c "if True:
			import os, pty, socket
			os.rename(\"a/f\", \"b/f\")
			os.get_terminal_size(pty.openpty()[1])
			server = socket.create_server(\"\0own\", family=socket.AF_UNIX)
			socket.socket(socket.AF_UNIX).connect(\"\0own\")"
		sleep 9 & kill $!; rm -r a b'
}
