#!/usr/bin/env bats
# What a launch saves for undo, who can reach it, and when it is deleted.
# shellcheck disable=SC2016

load undo

copies() { find "$SAVES"/*/files -type f -printf '%i %C@\n' | sort; }

@test "a save is plain files, made before the session starts" {
	you 'echo UNTRACKED >notes'
	open_session
	grep -rqx UNTRACKED "$SAVES"/*/files
	grep -q notes "$SAVES"/*/list
}

@test "no session and nobody else can read or change the saves" {
	you 'echo SECRET >.env'
	session 'rm README'
	copy=$(grep -rlx SECRET "$SAVES")
	[[ $(alice cat "$copy") == SECRET ]]
	for wall in --skip-checks --no-account --no-confine; do
		session "$wall" "if cat $copy || ls $SAVES || mv $SAVES $SAVES.x; then exit 1; fi"
		run safe "$wall" --allow "$SAVES" --bash "cat $copy"
		[[ $status != 0 && $output != *SECRET* ]]
	done
	refused as_runner cat "$copy"
	refused bob cat "$copy"
	run ! grant "$SAVES"
}

@test "no session can run the undo on you" {
	session 'rm README'
	for wall in --skip-checks --no-account --no-confine; do
		run ! session "$wall" 'HOME=/home/alice claude-safe-undo --yes'
		[[ $output == *claude-safe-undo:* && ! -e $P/README ]]
	done
	undo --yes
	has README hello
}

@test "a save that takes long shows its progress at a terminal" {
	local slowly='strace -f -b execve -u alice -o /dev/null -e inject=ioctl,copy_file_range:delay_enter=20ms'

	start_terminal "$P"
	terminal pipe-pane "cat >/tmp/shown"
	type_line "sudo -E $slowly claude-safe --bash true; echo 'ended'-"
	wait_for_text ended-
	stop_terminal
	grep -a 'saving.*[0-9] files' /tmp/shown
}

@test "a link is saved as a link, and nothing is read through it" {
	session 'ln -s /home/alice/diary file; ln -s /home/alice folder; echo THEIRS >plain'
	is_saved THEIRS
	run ! is_saved DIARY
}

@test "a later launch copies only what has changed" {
	you 'for i in {1..100}; do seq $i 3000 >file$i; done'
	session true
	before=$(copies)
	for i in {1..10}; do session "echo more >>file$i"; done
	[[ -z $(comm -23 <(echo "$before") <(copies)) ]]
	(($(copies | wc -l) <= $(wc -l <<<"$before") + 20))
	(($(du -sk "$SAVES"/*/files | cut -f1) * 10 <= $(du -sk "$P" | cut -f1) * 12))
}

@test "--no-undo saves nothing, and its session is not taken for an earlier one" {
	session --no-undo 'echo first >first'
	run ! is_saved hello
	session 'rm README'
	session --no-undo 'echo later >later'
	undo --yes
	has README hello
	has later later
}

@test "a 5 GB file is named at launch as not covered, and an undo leaves it alone" {
	you 'truncate -s 5G data.bin'
	run -0 session 'echo started; echo more >>data.bin; rm README'
	[[ $output == *'not cover'*--undo-max-file*data.bin*started* ]]
	(($(du -sm "$SAVES" | cut -f1) < 10))
	run undo --yes
	[[ $output == *data.bin* && $(stat -c %s "$P/data.bin") == $((5 * 2 ** 30 + 5)) ]]
	has README hello
}

@test "--undo-max-file sets that size, but not for git's packs" {
	you 'head -c 300k /dev/urandom >big; git add big; git commit -qm Big; git gc -q; head -c 100k big >small'
	run -0 session --undo-max-file 200K 'rm -rf big small .git/objects'
	says 'not cover.*big'
	run undo --yes
	[[ $output == *big* && -f $P/small ]]
	repository_is_sound
}

@test "an undo never removes or replaces what it could not save" {
	session --undo-max-file 100K 'head -c 200k /dev/zero | tee README >made; touch small'
	run undo --yes
	[[ ! -e $P/small ]]
	for name in README made; do
		if [[ $(stat -c %s "$P/$name") == 204800 ]]; then says "^keep +$name"; else lost=1; fi
	done
	[[ -z ${lost:-} ]] || undo --yes
	[[ $(stat -c %s "$P"/{README,made} | xargs) == '204800 204800' ]]
}

@test "a file that you cannot read is named at launch, and an undo leaves it alone" {
	install -m 600 /etc/hostname "$P/roots"
	run -0 session 'rm README'
	says 'not cover.*roots'
	undo --yes
	has README hello
	[[ $(stat -c %U "$P/roots") == root ]]
}

@test "what would pass --undo-max-total is named at launch" {
	you 'for name in a b c d; do head -c 400k /dev/urandom >$name.bin; done'
	run -0 session --undo-max-total 1M 'rm README'
	says 'not cover.*--undo-max-total.*\.bin'
	(($(du -sk --apparent-size "$SAVES"/*/files | cut -f1) <= 1100))
}

@test "old sessions make room within --undo-max-total" {
	for i in {1..5}; do
		run -0 session --undo-max-total 1M "{ echo VERSION$i; head -c 300k /dev/urandom; } >data"
		[[ $output != *'not cover'* ]]
	done
	run ! is_saved VERSION1
	undo --yes
	[[ $(head -n 1 "$P/data") == VERSION4 ]]
}

@test "only the last --undo-max-sessions are kept, with their files" {
	for i in {1..5}; do session --undo-max-sessions 2 "echo VERSION$i >README"; done
	[[ $(numbers) == '4 5' ]]
	run ! is_saved VERSION1
	undo --yes --session 5
	undo --yes --session 4
	has README VERSION3
}

@test "the saves of a project that has been left for 90 days are deleted" {
	local days

	session 'echo FORGOTTEN >README'
	old=$(echo "$SAVES"/*)
	P=$P.other
	make_project "$P"
	grant .
	for days in 89 91; do
		is_saved FORGOTTEN
		touch -d "$days days ago" "$old"
		session "touch $days"
	done
	run ! is_saved FORGOTTEN
}

@test "a limit that is no size or number is refused by name" {
	for option in --undo-max-{file,total,sessions}; do
		for value in '' lots -1 1.5.G 99999999999999999999G; do
			run ! session "$option" "$value" 'touch ran'
			[[ $output == *"${option#--}"* && ! -e $P/ran ]]
		done
	done
}

@test "folders that can be made again are not saved, and an undo leaves them alone" {
	local folders='node_modules/x a/__pycache__ .venv/lib target/debug'

	you "touch Cargo.toml; for folder in $folders; do mkdir -p \$folder; echo REMADE >\$folder/old; done
		touch .venv/pyvenv.cfg"
	session "for folder in $folders; do echo REMADE >\$folder/new; done; rm README"
	run ! is_saved REMADE
	undo --yes
	has README hello
	for folder in $folders; do has "$folder/new" REMADE; done
}

@test "100,000 files in node_modules cost no room" {
	mkdir /mnt/memory
	mount -t tmpfs -o uid=alice tmpfs /mnt/memory
	P=/mnt/memory/p
	make_project "$P"
	you 'mkdir -p node_modules/{1..100}; for i in {1..100}; do (cd node_modules/$i; touch {1..1000}); done'
	grant .
	session 'rm README'
	(($(du -sk "$SAVES" | cut -f1) < 1000))
	undo --yes
	has README hello
}

@test "a folder with such a name is saved if git tracks a file in it, or if nothing builds it" {
	you 'mkdir -p node_modules/patched target .venv; echo mine | tee node_modules/patched/index.js target/plan .venv/notes
		git add node_modules; git commit -qm Patch; echo edited >>node_modules/patched/index.js'
	remember_tree
	session 'rm -r node_modules target .venv'
	undo --yes
	tree_is_as_before
}

@test "a session cannot hide your work from the undo under such a name" {
	you 'mkdir src target; echo mine | tee src/main.c target/plan'
	session 'mv src node_modules; touch Cargo.toml; echo theirs >target/plan'
	undo --yes
	has src/main.c mine
	has target/plan mine
}

@test "a revoke with no terminal keeps the saves and says where, and the undo grants nothing" {
	session 'rm README'
	run -0 grant --revoke . </dev/null
	[[ $output == *claude-safe/undo* ]]
	undo --yes
	has README hello
	run ! names_runner "$P/README"
	refused as_runner cat "$P/README"
}

@test "a revoke at a terminal asks before it deletes the saves, and the default is no" {
	session 'rm README'
	start_terminal "$P"
	for answer in '' y; do
		is_saved hello
		grant .
		type_line 'clear; claude-safe-grant-access --revoke .; echo "ended"-'"$answer"
		eventually eval 'screen_has "[y/N]" && ! screen_has ended-'
		type_line "$answer"
		wait_for_text "ended-$answer"
	done
	stop_terminal
	run ! is_saved hello
}

@test "an uninstall asks too, and keeps the saves if you say no" {
	session 'rm README'
	start_terminal
	type_line claude-safe-uninstall
	wait_for_text 'Go ahead?'
	type_line y
	wait_for_text "Delete Claude's history"
	type_line y
	wait_for_text 'Delete the saves'
	press Enter
	wait_for_text Done.
	stop_terminal
	install_runner
	alice grep -rqx hello claude-safe-saves
	refused bob ls /home/alice/claude-safe-saves
	rm -r /home/alice/claude-safe-saves
}

@test "an uninstall keeps the saves with --keep-history" {
	session 'rm README'
	run -0 alice claude-safe-uninstall --yes --keep-history </dev/null
	install_runner
	says claude-safe-saves
	alice grep -rqx hello claude-safe-saves
	rm -r /home/alice/claude-safe-saves
}

@test "an uninstall deletes the saves with --yes alone" {
	session 'rm README'
	is_saved hello
	alice claude-safe-uninstall --yes </dev/null
	[[ ! -e $SAVES && ! -e /home/alice/claude-safe-saves ]]
}
