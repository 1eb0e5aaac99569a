# Your PATH works in a session. The managers here are their folders, with
# stand-ins for the programs.
# shellcheck disable=SC2016

load helpers
load daily

H=/home/alice

setup_file() { granted_project; }

# path FOLDER...: puts folders of her home at the front of alice's PATH.
path() { USER_ENV+=("PATH=$(printf "$H/%s:" "$@")/usr/local/bin:/usr/bin:/bin"); }

# no_secret: with an account or without, none is in sight.
no_secret() {
	session "! grep -Rs SECRET $H"
	safe --no-account --bash "! grep -Rs SECRET $H"
}

@test "each manager's programs run, in the order of the PATH, and stay read-only" {
	local folder folders=(.nvm/versions/node/v20/bin .nodenv/shims .volta/bin .bun/bin
		.local/share/fnm/node-versions/v18/installation/bin .pyenv/shims .rbenv/shims
		.cargo/bin go/bin sdk/go1.22/bin .sdkman/candidates/java/21/bin .asdf/shims
		.local/share/mise/shims .linuxbrew/bin miniforge3/bin .deno/bin .local/bin bin
		.local/share/pnpm .npm-global/bin .goenv/shims .virtualenvs/a/bin .conda/envs/a/bin
		.cache/pypoetry/virtualenvs/a/bin .local/share/pipx/venvs/a/bin)

	for folder in "${folders[@]}"; do program "$folder/tool" "$folder"; done
	path "${folders[@]}"
	[[ $(session 'for tool in $(type -ap tool); do $tool; done') == "$(printf '%s\n' "${folders[@]}")" ]]
	session 'for tool in $(type -ap tool); do ! touch $tool $tool.new 2>/dev/null || exit; done'
	[[ $(safe --no-confine --bash tool) == "${folders[0]}" ]]
	[[ $(session 'echo "$PYENV_ROOT $RBENV_ROOT $ASDF_DATA_DIR [$CARGO_HOME]"') == "$H/.pyenv $H/.rbenv $H/.asdf []" ]]
}

@test "credentials beside a toolchain are absent" {
	local file

	for file in .cargo/{credentials.toml,config.toml} .nvm/.npmrc .rbenv/vars go/src/mine/x.go \
		.nvm/versions/node/v20/etc/npmrc .nodenv/versions/20/etc/npmrc bin/tokens.txt \
		.local/share/uv/credentials/x .linuxbrew/var/db; do
		put "$file" SECRET
	done
	program go/bin/deploy SECRET
	alice sh -c "echo '~/go/bin/deploy' >>.config/claude-safe/deny-paths.conf"
	put .config/mise/config.toml $'[env]\nKEY = "SECRET"\n[tools]\nnode = "20"'
	path .cargo/bin .nvm/versions/node/v20/bin .nodenv/shims .rbenv/shims go/bin bin \
		.linuxbrew/bin .local/share/mise/shims
	[[ $(session 'type -ap tool | wc -l') == 8 ]]
	no_secret
	[[ $(session 'cat ~/.config/mise/config.toml') == $'[tools]\nnode = "20"' ]]
	safe --no-confine --bash "tool && ! cat $H/.cargo/credentials.toml && ! cat $H/.nvm/versions/node/v20/etc/npmrc"
}

@test "a PATH entry shows no home, project or document" {
	make_project $H/granted
	make_project $H/ungranted
	for file in x Documents/x .ssh/bin/x granted/bin/x ungranted/bin/x; do program "$file" SECRET; done
	alice claude-safe-grant-access granted
	link $H tools/bin
	link $H/.cargo/bin p/bin
	link $H/Documents .local/bin/documents
	program .local/bin/mine works
	path . .. Documents .ssh/bin granted/bin ungranted/bin tools/bin p/bin .local/bin
	[[ $(session mine) == works ]]
	no_secret
	session "! test -e $H/.cargo"
}

@test "links on the PATH lead to their programs" {
	program .local/share/uv/python/cpython-3/bin/python3 python
	put .local/share/uv/tools/ruff/bin/ruff "#!/bin/sh"$'\n'"$H/.local/share/uv/tools/ruff/bin/python" u+x
	link $H/.local/share/uv/python/cpython-3/bin/python3 .local/share/uv/tools/ruff/bin/python
	link $H/.local/share/uv/tools/ruff/bin/ruff .local/bin/ruff
	program dotfiles/script script
	put dotfiles/token SECRET
	link ../../dotfiles/script .local/bin/script
	link $H/.local/share/fnm/node-versions/v18/installation .local/state/fnm_multishells/1
	path .local/state/fnm_multishells/1/bin .local/bin
	[[ $(session 'ruff; script; tool') == $'python\nscript\n'*fnm* ]]
	no_secret
}

@test "a virtual environment finds its Python, and can ask for nothing else" {
	program .pyenv/versions/3.12/bin/python3 pyenv
	program private/bin/python SECRET
	link $H/.pyenv/versions/3.12/bin/python3 p/.venv/bin/python
	link $H/private/bin/python p/a/bin/python
	link $H/.pyenv/versions/../../private/bin/python p/b/bin/python
	link $H/.cargo/bin/tool p/c/bin/python
	[[ $(session .venv/bin/python) == pyenv ]]
	session "! test -e $H/private && ! test -e $H/.cargo"
}

# claude_is TEXT: as the program of a session, and on the PATH inside one.
claude_is() { [[ $(safe) == "$1" && $(session claude) == "$1" ]]; }

@test "Claude in ~/.local is reached under umask 077, also after an update" {
	umask 077
	for version in 1 2; do
		program ".local/share/claude/versions/$version" "version $version"
		link "$H/.local/share/claude/versions/$version" .local/bin/claude
		path .local/bin
		claude_is "version $version"
		rm "$H/.local/share/claude/versions/$version"
	done
	rm $H/.local/bin/claude
}

@test "so is Claude in nvm" {
	local prefix=.nvm/versions/node/v22 package=lib/node_modules/@anthropic-ai/claude-code

	umask 077
	for version in 1 2; do
		rm -rf "${H:?}/$prefix/$package"
		program "$prefix/$package/bin/claude.exe" "version $version"
		link "../$package/bin/claude.exe" $prefix/bin/claude
		path $prefix/bin
		claude_is "version $version"
	done
}

@test "so is Claude behind a shim, or behind a link of its name to us" {
	put .volta/bin/volta-shim '#!/bin/sh'$'\n''exec "$VOLTA_HOME/tools/image/${0##*/}"' u+x
	program .volta/tools/image/claude volta
	link volta-shim .volta/bin/claude
	link /usr/local/bin/claude-safe bin/claude
	path bin .volta/bin
	claude_is volta
}

@test "a project's folder on the PATH cannot pass off a file of yours as Claude" {
	program private/backup SECRET
	link $H/private/backup p/node_modules/.bin/claude
	path p/node_modules/.bin
	[[ $(safe -v) == *"(Claude Code)" ]]
	session "test ! -e $H/private/backup"
	rm "$P"/node_modules/.bin/claude
}
