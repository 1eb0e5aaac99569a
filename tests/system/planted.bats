# What one session leaves in a project shows the next one nothing of yours.
# shellcheck disable=SC2016,SC2088

load helpers
load daily

H=/home/alice

setup_file() { granted_project; }

@test "a certificate's variable does not follow a project's link" {
	local pem='-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----'

	# shellcheck disable=SC2059
	{
		put certs/ca.pem "$(printf -- "$pem" yoursxxx)"
		put private/notes "$(printf -- "$pem" SECRETxx)"
		put p/certs/ca.pem "$(printf -- "$pem" projectx)"
	}
	USER_ENV+=("SSL_CERT_FILE=$H/certs/ca.pem" "REQUESTS_CA_BUNDLE=$P/certs/ca.pem")
	session 'grep -qx yoursxxx $SSL_CERT_FILE; grep -qx projectx $REQUESTS_CA_BUNDLE
		! grep -x projectx $SSL_CERT_FILE $NODE_EXTRA_CA_CERTS'
	session "ln -sf $H/private/notes certs/ca.pem"
	session "test -f \$REQUESTS_CA_BUNDLE
		! cat \$REQUESTS_CA_BUNDLE $H/private/notes | grep SECRETxx"
}

@test "a project's link does not get a denied file copied in" {
	put p/.env '{"key": "SECRET"}'
	put p/dots/versions 'nodejs 20'
	put p/dots/settings.json '{"model": "mine"}'
	program .asdf/shims/tool asdf
	link "$P/dots/versions" .tool-versions
	link "$P/dots/settings.json" .claude/settings.json
	USER_ENV+=("PATH=$H/.asdf/shims:/usr/local/bin:/usr/bin:/bin")
	session 'grep nodejs ~/.tool-versions && grep mine ~/.claude/settings.json'
	link ../.env p/dots/versions
	link ../.env p/dots/settings.json
	session '! grep -r SECRET ~'
	run -125 safe --settings dots/settings.json -v
	rm $H/.claude/settings.json
}

@test "a conda environment that a project asks for comes without its variables" {
	local file env=miniforge3/envs/other

	program $env/bin/python conda
	for file in conda-meta/state etc/conda/activate.d/env_vars.sh .condarc pip.conf; do
		put "$env/$file" SECRET
	done
	link $H/$env/bin/python p/venv/bin/python
	[[ $(session venv/bin/python) == conda ]]
	session "! grep -rs SECRET $H/$env"
}

@test "git settings in a project cannot pass off a secret as your ignore file" {
	put .ssh/id_ed25519 SECRET
	put private/.gitignore SECRET
	put .gitignore_global '*.scratch'
	put p/gitconfig $'[core]\nexcludesFile = ~/.gitignore_global'
	link "$P/gitconfig" .gitconfig
	session 'git check-ignore a.scratch && git config -f gitconfig core.excludesFile "~/.ssh/id_ed25519"'
	session '! grep -r SECRET ~'
	session "ln -s $H/private/.gitignore ignore && git config -f gitconfig core.excludesFile $P/ignore"
	session '! grep -r SECRET ~'
}

@test "a claude that a session left on your PATH is not run" {
	session 'mkdir -p venv/bin; printf "#!/bin/sh\necho planted\n" >venv/bin/claude; chmod +x venv/bin/claude'
	USER_ENV+=("PATH=$P/venv/bin:/usr/local/bin:/usr/bin:/bin")
	[[ $(safe --current-user -v) == *"(Claude Code)" ]]
}

@test "skills in a project that are swapped for a link during a launch show nothing else" {
	put other/private SECRET
	grant $H/other
	put shelf/skills/a/SKILL.md mine
	grant $H/shelf
	link $H/shelf/skills .claude/skills
	session 'grep mine ~/.claude/skills/a/SKILL.md'
	# What a session in that project could do, at the worst moment.
	printf '#!/bin/sh\n%s\nexec /usr/bin/bwrap "$@"\n' \
		"cd $H/shelf && mv skills old && ln -s ../other skills" |
		install /dev/stdin /usr/local/bin/bwrap
	run safe --skip-checks --bash 'cat ~/.claude/skills/private'
	rm /usr/local/bin/bwrap $H/.claude/skills
	[[ $status == 125 && $output == *"just been moved"* && $output != *SECRET* ]]
}

@test "a link in the session's home does not steer the ignore file elsewhere" {
	session 'rm -r ~/.config/git; ln -s ../.. ~/.config/git; touch new.env
		until grep -qs new.env ~/.config/git/ignore; do sleep 0.05; ((SECONDS < 10)); done'
	[[ ! -e $(getent passwd claude-runner | cut -d: -f6)/projects/ignore ]]
}
