# The options file and profiles.
# shellcheck disable=SC2016,SC2088
load helpers
load access

CONFIG=/home/alice/.config/claude-safe

setup_file() {
	install_runner
	alice bash -ec 'mkdir -p .emacs.d .config/tool .mozilla/firefox/a.default/chrome notes
		echo "(mine)" >.emacs.d/init.el; echo colour >.config/tool/rc; echo note >notes/n
		mac="Library/Application Support/Chromium/Default"; mkdir -p "$mac"; echo on-a-mac >"$mac/Preferences"
		cd .mozilla/firefox/a.default; echo pref >prefs.js; echo TOPSECRET >cookies.sqlite'
}

setup() {
	new_project
	grant "$P"
}

teardown() {
	close_session
	rm -rf "$CONFIG/config" "$CONFIG/profiles"
}

@test "emacs-config is under the session's own home, for that session" {
	for wall in --skip-checks --no-account; do
		session "$wall" 'mkdir ~/.emacs.d; echo own >~/.emacs.d/own'
		open_session "$wall" --profile emacs-config
		session "$wall" --profile emacs-config true
		session "$wall" true
		inside "grep mine ~/.emacs.d/init.el; echo x >~/.emacs.d/new$wall"
		close_session
		[[ $(stat -c %U "/home/alice/.emacs.d/new$wall") == alice ]]
		[[ $(session "$wall" 'ls ~/.emacs.d') == own ]]
	done
	run -1 names_runner /home/alice/.emacs.d/*
}

@test "browser-config has no cookies" {
	run -0 session --profile browser-config 'cd ~/.mozilla/firefox/a.default
		cat prefs.js /home/alice/Library/*/Chromium/Default/Preferences; touch chrome/userChrome.css
		ls . /home/alice/.mozilla/firefox/a.default'
	[[ $output == *pref*on-a-mac* && $output != *cookies* ]]
	[[ -e /home/alice/.mozilla/firefox/a.default/chrome/userChrome.css ]]
}

@test "full-config-access leaves claude-safe's own folder closed" {
	for wall in --skip-checks --no-account; do
		open_session "$wall" --profile full-config-access
		inside 'grep colour ~/.config/tool/rc; echo more >>~/.config/tool/rc; git config user.name'
		refused inside "cat $CONFIG/deny-paths.conf"
		refused inside "echo current-user >$CONFIG/config"
		refused inside "mv $CONFIG $CONFIG.old"
		close_session
	done
	[[ $(grep -c more /home/alice/.config/tool/rc) == 2 ]]
}

@test "also if it does not exist yet, or ~/.config is a link" {
	make_project /home/bob/p bob
	bob sh -c 'mkdir -p dotfiles/config; ln -s dotfiles/config .config'
	refused bob_in /home/bob/p claude-safe --no-account --network-unrestricted \
		--profile full-config-access --bash \
		'cd /home/bob/.config; touch other; mkdir claude-safe || echo current-user >claude-safe/config'
	[[ -e /home/bob/.config/other && ! -e /home/bob/.config/claude-safe/config ]]
}

@test "your own profile, named in the options file; the command line has the last word" {
	you "mkdir $CONFIG/profiles; cd $CONFIG; echo 'profile notes' >config
		printf '# My notes.\nro-allow ~/notes\nallow ~/missing\nmax-open-files 100\nprofile notes\n' >profiles/notes"
	[[ $(session 'cat /home/alice/notes/n; ulimit -n') == $'note\n100' ]]
	[[ $(session --max-open-files 200 'ulimit -n') == 200 ]]
}

@test "--list-profiles shows the shipped profiles, and yours" {
	you "mkdir -p $CONFIG/profiles; printf '# My notes.\nro-allow ~/notes\n' >$CONFIG/profiles/notes"
	run -0 alice claude-safe --list-profiles
	[[ $output == browser-config*emacs-config*'allow ~/.emacs.d'*full-config-access*'My notes.'* ]]
}

@test "mistakes are named" {
	for name in nonesuch ../deny-paths.conf; do
		run -125 session --profile "$name" true
		[[ $output == *"no profile $name"*--list-profiles* ]]
	done
	you "printf 'strict\nallow notes\n' >$CONFIG/config"
	run -125 session true
	[[ $output == *"$CONFIG/config:2: allow needs a path that starts with"* ]]
	alice claude-safe --help
}

@test "options never come from a project" {
	you 'mkdir -p .config/claude-safe profiles
		echo "ro-allow ~/notes" | tee config .config/claude-safe/config profiles/x'
	run -1 session 'cat /home/alice/notes/n'
	run -125 session --profile x true
	you "mkdir $CONFIG/profiles; ln -s $P/profiles/x $CONFIG/profiles/x"
	run -125 session true
	[[ $output == *'could give itself more access'* ]]
}
