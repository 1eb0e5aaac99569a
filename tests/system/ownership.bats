#!/usr/bin/env bats
# Tools that need to own a file work on yours, and say nothing about it.
# shellcheck disable=SC2016

load git

# quietly [OPTION...] SCRIPT: in a session, with nothing on stderr.
quietly() {
	run -0 session "${@:1:$#-1}" "exec 2>>/tmp/errors.\$\$; trap 'cat /tmp/errors.\$\$' EXIT; ${*: -1}"
	run -1 grep -v '^claude-safe: \(/home/alice\|.*claude-safe-undo$\)' <<<"$output"
}

# shellcheck disable=SC2053 # It is a pattern.
mode_is() { [[ $(alice stat -c %A "$P/$1") == $2 ]]; }

@test "chmod and touch" {
	for wall in "" --no-confine; do
		you 'rm -rf run locked old tree; echo true | tee run locked >old; mkdir -p tree/a; echo x >tree/a/f'
		grant .
		quietly ${wall:+"$wall"} 'chmod +x run; ./run
			chmod 444 locked; if [ -w locked ]; then false; fi; chmod +w locked; echo x >>locked
			touch -d 2001-02-03 old; touch -r old run; chmod -R go-rwx tree; cat tree/a/f >/dev/null'
		mode_is run '-rwx*'
		mode_is tree/a/f '-rw-???---'
		[[ $(date -r "$P/old" +%F) == 2001-02-03 && $(date -r "$P/run" +%F) == 2001-02-03 ]]
	done
}

@test "copying over, editing in place and unpacking" {
	for wall in "" --no-confine; do
		you 'rm -rf src dst; mkdir -p src/d; echo new >src/d/f; chmod 755 src/d/f; ln -s d/f src/link
			touch -hd 2001-02-03 src/link src/d/f; cp -r src dst; tar cf src.tar src
			for name in cp sed node python python2 install perl; do echo old >$name.txt; done'
		grant .
		quietly ${wall:+"$wall"} 'cp -a src/. dst; cp -a src "copy$RANDOM"; cp -p src/d/f cp.txt; cp -a src /tmp/src.$$
			sed -i s/old/new/ sed.txt; perl -pi -e s/old/new/ perl.txt; install -p src/d/f install.txt
			tar xf src.tar; mv /tmp/src.$$ "moved$RANDOM"; gzip -k src.tar; gunzip -f src.tar.gz
			node -e "fs.copyFileSync(\"src/d/f\", \"node.txt\"); fs.cpSync(\"src/d\", \"dst/d\", {recursive: true, preserveTimestamps: true})"
			python3 -c "from shutil import *; copy(\"src/d/f\", \"python.txt\"); copy2(\"src/d/f\", \"python2.txt\"); copytree(\"src/d\", \"dst/d\", dirs_exist_ok=True)"'
		[[ $(you 'sort -u *.txt') == new && $(date -r "$P/dst/d/f" +%F) == 2001-02-03 ]]
	done
}

@test "what a session makes is yours afterwards, as it was" {
	you 'printf "out: in\n\tcp in out\n" >Makefile'
	grant .
	session 'echo x >in; make -s; (umask 077; echo x >private; mkdir closed; echo x >closed/f)
		chmod 600 private; chmod 700 closed; ln in linked
		git init -q nested; git -C nested commit -q --allow-empty -m x'
	you 'make -q; test in -ef linked; git -C nested log; cat closed/f'
	mode_is private '-rw-???---'
	mode_is closed 'drwx???---'
}

@test "you edit what a session makes while it runs" {
	grant .
	you 'mkdir .held'
	session 'mkdir made; echo theirs >made/f; sed -i s/hello/edited/ README; touch .held/made
		until grep -q yours made/f; do sleep 0.05; ((SECONDS < 40)); done' 3>&- &
	eventually test -e "$P/.held/made"
	you 'echo yours >>README; touch made/new; echo yours >>made/f'
	wait $!
	[[ -z $(find "$P" ! -user alice) && $(<"$P/README") == $'edited\nyours' ]]
}

@test "a session edits what you copy, move or unpack in, before or meanwhile" {
	local bring='bring() {
		mkdir -p ~/from/$1/d; echo x | tee ~/from/$1/{copied,kept,moved,d/f} >$1.mode
		chmod 600 ~/from/$1/kept; chmod 644 $1.mode; mkdir $1; tar cf ~/from/$1.tar -C ~/from/$1 d
		cp ~/from/$1/copied $1; cp -a ~/from/$1/kept $1; mv ~/from/$1/{moved,d} $1
		mkdir $1/tar; tar xf ~/from/$1.tar -C $1/tar
	}; bring'

	grant .
	you "$bring before"
	hold one 'for file in {before,during}{.mode,/{copied,kept,moved,d/f,tar/d/f}}; do
			until [ -w $file ]; do sleep 0.05; ((SECONDS < 20)); done
			echo edited >>$file; touch ${file}2
		done'
	you "$bring during"
	release one
	[[ $(grep -rl edited "$P"/{before,during}* | wc -l) == 12 ]]
}

@test "a program that saves by rename may give the new file the old owner" {
	grant .
	quietly 'echo new >saved; chown --reference README saved; chgrp --reference README saved
		mv saved README; ! chown 0 README 2>/dev/null'
	[[ $(stat -c %U "$P/README") == alice ]]
}

@test "a chown that changes nothing succeeds, and one to a stranger is not permitted" {
	grant .
	for wall in "" --no-confine; do
		session ${wall:+"$wall"} 'touch made; ln -sf nowhere link; node -e "
			const { uid, gid } = fs.statSync(\"README\");
			for (const name of [\"README\", \"made\"]) {
				for (const ids of [[-1, -1], [process.getuid(), process.getgid()], [process.getuid(), -1]]) {
					fs.chownSync(name, ...ids);
					fs.fchownSync(fs.openSync(name), ...ids);
					fs.lchownSync(\"link\", ...ids);
				}
				assert.throws(() => fs.chownSync(name, 0, 0), { code: \"EPERM\" });
			}
			fs.chownSync(\"README\", uid, gid);
			assert.throws(() => process.setuid(0), { code: \"EPERM\" });
			assert.throws(() => process.setegid(0), { code: \"EPERM\" });
			fs.copyFileSync(\"README\", \"made\");
			assert.equal(fs.statSync(\"made\").mode, fs.statSync(\"README\").mode);
			assert.throws(() => fs.chownSync(\"missing\", uid, gid), { code: \"ENOENT\" })"'
	done
	session --inner-sandbox 'touch inner; unshare -r chown 0:0 inner'
}
