#!/usr/bin/env bats
# However set-up is started, a session works and uninstall leaves nothing.

load helpers
load setup

setup_file() {
	add_carol
	make_project /home/alice/p
	make_project /home/bob/p bob
	make_project /home/carol/p carol
	make_project /root/p root
}

setup() { remember_host; }
teardown() {
	stop_terminal
	rm -f /etc/sudoers.d/bob
}

under_umask() {
	umask "$1"
	install_runner
	session_works alice claude-runner
	[[ $(stat -c %a /etc/sudoers.d/zz-claude-safe-* /var/lib/claude-safe{,/*} | xargs) == '440 755 644' ]]
	[[ -z $(find /home/alice/{.claude,.config,.local} ! -type l -perm /o+w) ]]
	uninstall_runner
	host_is_as_before
}

@test "under umask 077" { under_umask 077; }
@test "under umask 000" { under_umask 000; }

@test "as root" {
	install_runner root
	session_works root claude-runner
	uninstall_runner root
	host_is_as_before
}

@test "through sudo, with one password and no file of root's in the home" {
	as_user carol / sudo -S claude-safe-install --yes <<<sesame
	[[ -z $(find /home/carol ! -user carol) ]]
	session_works carol claude-runner
	as_user carol / sudo -S claude-safe-uninstall --yes <<<sesame
	host_is_as_before
}

@test "through sudo, a claude in the home is found" {
	mv /usr/local/bin/claude /run/claude
	alice mkdir -p .local/bin
	alice ln -s "$(readlink /run/claude)" .local/bin/claude
	run alice sudo claude-safe-install --dry-run
	mv /run/claude /usr/local/bin/claude
	rm -r /home/alice/.local
	[[ $status == 0 && $output == *"create the account"* && $output != *"with npm"* ]]
}

@test "a second person gets a runner of their own, and keeps it when the first goes" {
	second=claude-runner-$(id -u carol)
	install_runner
	as_user carol / sudo -S claude-safe-install --yes <<<sesame
	session_works alice claude-runner
	session_works carol "$second"
	run ! as_user carol / sudo -n -u claude-runner true
	run ! bob sudo -n -u "$second" true
	run ! sudo -u "$second" ls /home/alice/p /var/lib/claude-runner
	uninstall_runner
	session_works carol "$second"
	as_user carol / sudo -S claude-safe-uninstall --yes <<<sesame
	host_is_as_before
}

PREFIX=/home/bob/.local

# Installs this tree in bob's home. The prefix is compiled in, so it is built
# anew, once for this file.
install_in_home() {
	if [[ ! -d /mnt/source ]]; then
		mkdir /mnt/source
		tar -C "$BATS_TEST_DIRNAME/../.." --exclude=./.git --exclude='./build-[!a]*' \
			--exclude=./build -c . | tar -C /mnt/source -x
		chown -R bob: /mnt/source
		bob_in /mnt/source sh -ec 'umask 077; mkdir build; cd build
			../configure -q --prefix="$0" --disable-dependency-tracking CFLAGS=-O0' "$PREFIX"
	fi
	bob_in /mnt/source/build sh -ec 'umask 077; make -s -j2 install'
	USER_ENV+=("PATH=$PREFIX/bin:/usr/local/bin:/usr/bin:/bin")
}

@test "with a prefix inside the home" {
	install_in_home
	chmod 700 "$PREFIX"
	install -m 440 <(echo 'bob ALL=(ALL:ALL) NOPASSWD: ALL') /etc/sudoers.d/bob
	remember_host
	install_runner bob
	[[ -s $PREFIX/var/lib/claude-safe/$(id -u bob).json ]]
	[[ -z $(find /home/bob ! -user bob) ]]
	session_works bob claude-runner
	uninstall_runner bob
	host_is_as_before
	bob_in /mnt/source/build make -s uninstall
	[[ -z $(find "$PREFIX" ! -type d -o -name '*claude*') ]]
}

@test "with ~/.local as the prefix, the history goes and the installed files stay" {
	store=$PREFIX/share/claude-safe
	install_in_home
	installed=$(snapshot "$store")
	run -0 bob claude-safe-uninstall --dry-run
	[[ $output == "There is nothing to undo"* ]]
	bob_in /home/bob/p claude-safe --no-account --bash 'touch ~/talk'
	[[ -n $(find "$store" -name talk) ]]
	bob claude-safe-uninstall --yes
	[[ $(snapshot "$store") == "$installed" ]]
}
