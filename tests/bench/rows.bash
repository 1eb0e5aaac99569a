# The rows of tests/bench/run. Each can run alone.
# shellcheck disable=SC2016,SC2034,SC2154

H=/home/alice
MKTREE=$PWD/tests/bench/mktree
LAUNCH='claude-safe --bash true'
FIND="find . -name '*.env'"

size() { echo $((QUICK ? $1 / 100 : $1)); }
let_in() { quietly alice claude-safe-grant-access "$@"; }

# tree FOLDER FILES: made once.
tree() { [[ -d $1 ]] || alice "$MKTREE" "$1" "$(size "$2")"; }

# A launch trusts only time stamps that are two seconds old.
at_rest() {
	let_in "$1"
	sleep 2.1
	quietly alice_in "$1" sh -c "$LAUNCH"
	sync
}

small_project() {
	[[ -d $H/small ]] || make_project $H/small
	at_rest $H/small
}

row_launch() {
	small_project
	for _ in $(turns 5); do
		measure ours $H/small 20 "$LAUNCH"
		measure peer / 20 'sudo -u claude-runner bwrap --unshare-all --ro-bind / / --dev /dev --proc /proc bash -c true'
	done
	compare 'Launch to exit, small project' '`sudo bwrap bash`'
}

measure_launch() { at_rest "$2" && measure "$1" "$2" "$3" "$LAUNCH"; }
measure_status() { at_rest "$2" && measure "$1" "$2" "$3" 'claude-safe-access-status .'; }
measure_grant() {
	let_in "$2"
	measure "$1" "$2" "$3" 'claude-safe-grant-access .' 'claude-safe-grant-access --revoke .; sync'
}

# The second peer does with stock tools what a launch and its exit must ask of the kernel.
row_launch_large() {
	local work stock="sh -c 'find . -cnewer /tmp
		find . -type d -exec setfacl -dm u:alice:rwx,u:claude-runner:rwx {} +
		find . -type d -exec setfacl -k {} +'"

	tree $H/large 100000
	at_rest $H/large
	for _ in $(turns 5); do
		measure ours $H/large 5 "$LAUNCH"
		measure peer $H/large 5 "$FIND"
		measure stock $H/large 1 "$stock"
	done
	work="Launch to exit, $(size 100000) files"
	compare "$work" '`find -cnewer`, `setfacl -d` and `-k`' stock
	compare "$work" '`find -name`'
}

# The whole first launch, less one that saves nothing.
row_undo_first() {
	local saves=$H/.local/state/claude-safe/undo

	tree $H/large 100000
	at_rest $H/large
	for _ in $(turns 3); do
		measure ours $H/large 1 "$LAUNCH" "rm -rf $saves; sync"
		measure rest $H/large 1 'claude-safe --no-undo --bash true' sync
		measure peer $H/large 1 'cp -a . ../copy' 'rm -rf ../copy; sync'
	done
	alice rm -rf $H/copy
	seconds[ours]=$(jq -n "$(median ours) - $(median rest)")
	compare "The first save, $(size 100000) files" '`cp -a`'
}

# Each session changes another file in every tenth folder.
row_undo_disk() {
	local n saves

	tree $H/changing 100000
	let_in $H/changing
	for n in {0..9}; do
		quietly alice_in $H/changing claude-safe --bash \
			"for file in */*/*/*/d$n/f$n.c; do echo >>\$file; done"
	done
	[[ $(alice_in $H/changing claude-safe-undo --list | wc -l) == 10 ]]
	saves=$(find $H/.local/state/claude-safe/undo -lname $H/changing -printf %h)
	du -sk "$saves" $H/changing | awk '{ size[NR] = $1 / 1024 } END {
		printf "| Disk for ten sessions that each change 1%% | %.0f MB | one copy | %.0f MB | %.2f× | |\n",
			size[1], size[2], size[1] / size[2] }'
}

row_grant() {
	tree $H/large 100000
	for _ in $(turns 3); do
		measure_grant ours $H/large 2
		let_in --revoke $H/large
		measure peer $H/large 2 'setfacl -R -m u:claude-runner:rwX,d:u:claude-runner:rwX .' 'setfacl -Rb .; sync'
		alice setfacl -Rb $H/large
	done
	compare "Grant, $(size 100000) files" '`setfacl -R`'
}

row_status() {
	tree $H/large 100000
	measure_status ours $H/large 10
	measure peer $H/large 3 'getfacl -R .'
	compare "Status, $(size 100000) files" '`getfacl -R`'
}

# From the end of a session that made the files, which are on the disk by then,
# until the launcher returns. Its memory is that of a revoke, which does the same.
# Saving them for undo is the work of row_undo_first.
row_handback() {
	local peak

	"$MKTREE" /usr/local/share/made "$(size 30000)"
	alice mkdir -p $H/handback
	let_in $H/handback
	quietly sudo -u claude-runner cp -r /usr/local/share/made $H/handback
	quietly alice time -f %M -o /tmp/peak claude-safe-grant-access --revoke $H/handback
	peak=$(</tmp/peak)
	let_in $H/handback
	measure ours $H/handback 3 "sh -c '>go; flock .. true'" 'rm -rf made go; mkfifo -m 666 ready go;
		flock .. claude-safe --no-undo --bash "cp -r /usr/local/share/made .; >ready; <go" >/dev/null 2>&1 &
		cat ready; rm ready; sleep 2; sync'
	[[ -z $(find $H/handback ! -user alice) ]]
	memory[ours]=$peak
	measure peer $H/handback 3 'cp -a made copy' 'rm -rf copy; sync'
	compare "Hand-back, $(size 30000) files" '`cp -a`'
}

# in_and_out TURNS FOLDER RUNS COMMAND [PREPARE]: in two copies, of which one is granted.
in_and_out() {
	alice cp -a "$2" "$2-inside"
	alice cp -a "$2" "$2-outside"
	at_rest "$2-inside"
	for _ in $(turns "$1"); do
		measure peer "$2-outside" "${@:3}"
		measure_inside ours "$2-inside" "${@:3}"
	done
}

row_git() {
	make_project $H/git
	tree $H/git/src 10000
	alice_in $H/git sh -ec 'git add .; git -c gc.auto=0 commit -qm "Add a tree"; sleep 1'
	in_and_out 10 $H/git 10 'git status'
	compare "\`git status\`, $(size 10000) files" outside
}

row_build() {
	alice mkdir $H/build
	alice cp -r "$PWD"/{base,policy} $H/build
	alice tee $H/build/Makefile >/dev/null <<-EOF
		CFLAGS = -O2 -I. -I$PWD -D_GNU_SOURCE -include base/linux/platform.h -include config.h \\
			-DSYSCONFDIR='""' -DPKGDATADIR='""' -DLOCALSTATEDIR='""'
		all: \$(patsubst %.c,%.o,\$(wildcard $( ((QUICK)) && echo base/path.c || echo '*/*.c')))
	EOF
	alice cp "$PWD/build-tests/plain/config.h" $H/build
	in_and_out 3 $H/build 2 'make -sB -j2'
	compare 'A C build' outside
}

# This times the launch and the exit too.
row_npm() {
	local install='npm install --offline --no-audit --no-fund --no-update-notifier'
	local clear='rm -rf node_modules package-lock.json; sync'

	tree /tmp/package 20000
	alice mkdir $H/npm
	alice_in $H/npm sh -ec 'for folder in $(find /tmp/package -mindepth 3 -maxdepth 3); do
			name=p$((n += 1))
			echo "#!/bin/sh" >$folder/tool
			jq -n --arg name $name "{\$name, version: \"1.0.0\", bin: \"tool\"}" >$folder/package.json
			tar -C $folder/.. -czf $name.tgz ${folder##*/}
			jq -n --arg name $name "{(\$name): \"file:\(\$name).tgz\"}"
		done | jq -s "{dependencies: add}" >package.json'
	alice cp -a $H/npm $H/npm-inside
	at_rest $H/npm-inside
	for _ in $(turns 3); do
		measure peer $H/npm 2 "$install" "$clear"
		measure ours $H/npm-inside 2 "claude-safe --bash '$install'" "$clear"
	done
	[[ -x $H/npm-inside/node_modules/.bin/p1 ]]
	compare "Offline \`npm install\` and the exit, $(size 20000) files" outside
}

row_sync() {
	alice sh -c 'seq -f "secret-%g.*" 1000 >rules.conf'
	for _ in $(turns 5); do
		measure ours $H 10 'sync-deny-paths --conf rules.conf --settings rules.json' 'echo {} >rules.json'
		measure peer $H 10 'jq . rules.json'
	done
	compare 'Sync, 1000 rules' '`jq .`'
}

row_proxy() {
	local load=/usr/local/bin/proxy-load servers=() kind
	local -A work=([bulk]='Proxy, 1 GiB' [tunnels]='Proxy, 2000 connections in turn'
		[crowd]='The same, 8 at a time')

	small_project
	cc -O2 -D_GNU_SOURCE -I. -o $load tests/bench/proxy_load.c build-tests/plain/{network,channel,base}/lib.a -ljansson
	printf '%s\n' 'Port 8888' 'Listen 127.0.0.1' 'ConnectPort 9000' 'LogLevel Critical' >/tmp/tinyproxy.conf
	tinyproxy -d -c /tmp/tinyproxy.conf >/dev/null &
	servers+=($!)
	$load serve 9000 &
	servers+=($!)
	eventually listening 8888
	eventually listening 9000
	for kind in bulk tunnels crowd; do
		for _ in $(turns 4); do
			measure_inside ours $H/small 2 "$load $kind 31280 9000" true --network-allow 127.0.0.1:9000
			measure peer $H 2 "$load $kind 8888 9000"
		done
		compare "${work[$kind]}" tinyproxy
	done
	kill "${servers[@]}"
}

listening() { [[ -n $(ss -Hltn "sport = $1") ]]; }

# total FIELD FILE: its sum over the processes that run a program of ours.
total() {
	find /proc/[0-9]*/exe -lname '*/claude-safe*' -printf '%h\n' 2>/dev/null |
		xargs -I{} sh -c "cat {}/$2" |
		awk -v field="$1" '$1 ~ field { sum += $2 } END { print sum }'
}

row_idle() {
	local session before

	small_project
	alice_in $H/small claude-safe --bash 'sleep 9' </dev/null 2>/dev/null &
	session=$!
	eventually pgrep -u claude-runner -x sleep >/dev/null
	sleep 2
	before=$(total ctxt_switches 'task/*/status')
	sleep 5
	printf '| An idle session | %s wake-ups in 5 s | | | | together %s MB (PSS), %s MB (RSS) |\n' \
		$(($(total ctxt_switches 'task/*/status') - before)) \
		$(($(total ^Pss: smaps_rollup) / 1024)) $(($(total ^Rss: smaps_rollup) / 1024))
	wait "$session"
}

# From creating a secret, in a folder that held none, until its ACL denies it.
row_window() {
	local session

	alice sh -ec 'mkdir window; cd window; seq 200 | xargs mkdir'
	let_in $H/window
	alice_in $H/window claude-safe --bash 'sleep 600' </dev/null 2>/dev/null &
	session=$!
	eventually pgrep -u claude-runner -x sleep >/dev/null
	alice_in $H/window python3 -c 'import os, time
times = []
for folder in os.listdir():
    start = time.perf_counter()
    with open(folder + "/.env", "w") as file:
        while os.fstat(file.fileno()).st_mode & 0o020:
            pass
    times.append((time.perf_counter() - start) * 1000)
    time.sleep(0.02)
times.sort()
print(f"| A new secret is open for | {times[100]:.1f} ms; at most {times[-1]:.1f} ms | | | | |")'
	pkill -u claude-runner -x sleep
	wait "$session" || true
}

row_million() {
	local work

	tree $H/large 100000
	tree $H/million 1000000
	for work in grant launch status; do
		"measure_$work" ours $H/million 2
		"measure_$work" peer $H/large 3
		compare "${work^}, $(size 1000000) files" 'a tenth of them'
	done
}
