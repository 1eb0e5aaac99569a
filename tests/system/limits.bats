# --max-processes, --max-memory and --max-open-files.
load helpers

setup_file() {
	granted_project
	alice tee "$P/fork.py" <<-'END'
		import os, time
		made = 0
		try:
		    while made < 100:
		        if os.fork() == 0:
		            time.sleep(20)
		            os._exit(0)
		        made += 1
		except BlockingIOError:
		    pass
		print(made, flush=True)
	END
}

teardown() { stop_mock; }

@test "a fork loop stops at the limit, which counts this session alone" {
	for wall in --skip-checks --no-account; do
		safe "$wall" --bash 'python3 fork.py; touch full; sleep 20' 3>&- &
		eventually test -e "$P/full"
		made=$(safe "$wall" --max-processes 40 --bash 'python3 fork.py')
		((made > 30 && made < 40))
		[[ $(safe "$wall" --bash 'python3 fork.py') == 100 ]]
		pkill -xf 'sleep 20'
		wait $! || true
		rm "$P/full"
	done
}

@test "the default leaves half of your share, and cannot be raised inside" {
	[[ $(alice_in "$P" prlimit --nproc=3000 claude-safe --bash 'ulimit -Hu') == 1500 ]]
	(($(safe --bash 'ulimit -Hu') <= 8192))
}

@test "otherwise a session has your limits" {
	mine=(prlimit "--nofile=777:2000" --stack=4194304:)
	show='ulimit -Sn -Ss -Sd; ulimit -Hn'
	for wall in --skip-checks --no-account --no-confine; do
		diff <(alice "${mine[@]}" bash -c "$show") \
			<(alice_in "$P" "${mine[@]}" claude-safe "$wall" --bash "$show")
	done
}

@test "memory and open files are limited" {
	take='python3 -c "import mmap; mmap.mmap(-1, 3 << 30, mmap.MAP_PRIVATE)"'
	safe --max-memory 4G --bash "$take"
	run -1 safe --max-memory 2G --bash "$take"
	[[ $output == *'Cannot allocate memory'* ]]
	[[ $(safe --max-open-files 99 --bash 'ulimit -Sn; ulimit -Hn') == $'99\n99' ]]
}

@test "Claude Code and node work at the lowest limits" {
	start_mock "$(call Bash command 'node -p 6*7')"
	safe --max-memory 1G --max-open-files 64 "${CLAUDE_GO[@]}"
	[[ $(call_result 0) == 42 ]]
}

@test "a limit that is too low, or above your own, is refused" {
	for option in --max-memory=100M --max-open-files=5 --max-processes=2; do
		run -125 safe "$option" --bash true
		[[ $output == *'too low'*'at least'* ]]
	done
	run -125 alice_in "$P" prlimit --nofile=500 claude-safe --max-open-files 501 --bash true
	[[ $output == *'at most 500'* ]]
	alice_in "$P" prlimit --nofile=500 claude-safe --max-open-files 500 --bash true </dev/null
}
