# Your CLAUDE.md, skills, plugins and settings are in the session; your login is not.
# shellcheck disable=SC2016,SC2088

load helpers
load daily

setup_file() { granted_project; }
setup() { start_mock; }

teardown() {
	stop_mock
	rm -rf /home/alice/{.claude,.claude.json,dotfiles}
}

skill() { put "$1/SKILL.md" $'---\ndescription: a test\n---\nDo it.'; }

# What Claude says that it has loaded.
loaded() {
	safe -p go --output-format stream-json --verbose | jq -c 'select(.subtype == "init")'
}

@test "skills, commands, agents and styles are current at each launch" {
	skill .claude/skills/first
	put .claude/commands/greet.md hello
	put .claude/agents/critic.md $'---\nname: critic\ndescription: a test\n---\nJudge.'
	put .claude/output-styles/curt.md $'---\nname: curt\n---\nBe brief.'
	put .claude/settings.json '{"outputStyle": "curt"}'
	loaded | jq -e '(.skills | index("first")) and (.slash_commands | index("greet"))
		and (.agents | index("critic")) and .output_style == "curt"'
	rm -r /home/alice/.claude/{skills/first,commands,settings.json}
	skill .claude/skills/second
	loaded | jq -e '(.skills | index("second") and (index("first") | not))
		and (.slash_commands | index("greet") | not) and .output_style != "curt"'
}

@test "links into dotfiles work, the rest of it is absent, and one may dangle" {
	skill dotfiles/skills/whole
	skill dotfiles/single
	put dotfiles/settings.json '{"model": "from-dotfiles"}'
	put dotfiles/token private
	link ../dotfiles/skills .claude/skills
	link ../single dotfiles/skills/single
	link ../dotfiles/settings.json .claude/settings.json
	link /nowhere .claude/agents
	link /nowhere dotfiles/skills/lost
	link /home/alice dotfiles/skills/home
	loaded | jq -e '(.skills | index("whole") and index("single")) and .model == "from-dotfiles"'
	[[ $(session 'ls /home/alice/dotfiles') == $'single\nskills' ]]
}

@test "a link in someone's skill or clone shows nothing of yours, and stow's links work" {
	skill .claude/skills/theirs
	alice git init -q .claude/agents
	put Documents/letter SECRET
	link ../../../Documents .claude/skills/theirs/docs
	link ../../Documents .claude/skills/top
	link ../../Documents/letter .claude/agents/critic.md
	link SKILL.md .claude/skills/theirs/README.md
	put dotfiles/skills/mine/notes.md text
	link /home/alice/dotfiles/skills/mine/notes.md .claude/skills/mine/notes.md
	run -0 session 'cd ~/.claude/skills; cat theirs/README.md mine/notes.md; ! test -e /home/alice/Documents'
	[[ $(grep -c 'left out' <<<"$output") == 3 ]]
}

@test "CLAUDE.md and its imports reach the model" {
	put .claude/CLAUDE.md $'Rule one.\n@near.md\n@~/notes/far.md\n@missing.md'
	put .claude/near.md 'Rule two.'
	put notes/far.md 'Rule three.'
	put notes/other.md private
	run -0 safe -p /context
	[[ $output == *CLAUDE.md* && $output == *near.md* && $output == *far.md* ]]
	[[ $(session 'ls /home/alice/notes') == far.md ]]
}

@test "hooks, MCP servers and plugins run" {
	put .claude/hooks/one '#!/bin/sh'$'\n''touch hook-one' 700
	put .claude/two.sh 'touch hook-two'
	put .claude/settings.json '{"hooks": {"SessionStart": [{"hooks": [
		{"type": "command", "command": "~/.claude/hooks/one"},
		{"type": "command", "command": "sh /home/alice/.claude/two.sh"}]}]}}'
	put servers/mcp.sh 'touch mcp-ran'
	alice claude mcp add -s user mine -- sh /home/alice/servers/mcp.sh
	put market/.claude-plugin/marketplace.json \
		'{"name": "m", "owner": {"name": "alice"}, "plugins": [{"name": "plug", "source": "./plug"}]}'
	put market/plug/.claude-plugin/plugin.json '{"name": "plug", "version": "1.0.0"}'
	skill market/plug/skills/plugged
	alice claude plugin marketplace add /home/alice/market
	alice claude plugin install plug@m
	loaded | jq -e 'debug | .skills | index("plug:plugged")'
	ls "$P"/{hook-one,hook-two,mcp-ran}
}

@test "the session cannot change the originals, with an account or without" {
	skill .claude/skills/first
	put .claude/CLAUDE.md mine
	put .claude/settings.json '{"model": "mine"}'
	for walls in --skip-checks --no-account --no-confine; do
		safe "$walls" --bash 'cd ~/.claude && grep -q mine CLAUDE.md && grep -q mine settings.json &&
			! echo x >CLAUDE.md && ! echo x >skills/first/SKILL.md && ! mkdir skills/new &&
			! echo x >/home/alice/.claude/settings.json && echo {} >settings.json'
	done
	[[ $(cat /home/alice/.claude/{CLAUDE.md,settings.json}) == $'mine\n{"model": "mine"}' ]]
}

@test "your login, transcripts and history stay out" {
	skill .claude/skills/first
	put .claude/.credentials.json SECRET
	put .claude/history.jsonl SECRET
	put .claude/projects/x/y.jsonl SECRET
	put .claude/plugins/data/x SECRET
	safe -v
	put .claude/skills/first/lib/api/.env SECRET
	put .claude.json '{"theme": "light", "primaryApiKey": "SECRET", "oauthAccount": {"x": "SECRET"},
		"projects": {"/other": {"mcpServers": {"SECRET": {}}}}}'
	link ../projects .claude/skills/transcripts
	link .. .claude/skills/all
	for walls in --skip-checks --no-account; do
		run -0 safe "$walls" --bash 'cat ~/.claude.json; grep -Rs SECRET ~ /home/alice/.claude*; true'
		[[ $output == *light* && $output != *SECRET* ]]
	done
}

@test "a marketplace that is a folder of yours comes without its denied files" {
	put shop/README open
	put shop/plug/.env SECRET
	put .claude/plugins/known_marketplaces.json '{"m": {"installLocation": "/home/alice/shop"}}'
	for walls in --skip-checks --no-account; do
		safe "$walls" --bash 'cd /home/alice/shop && grep open README && ! grep -rs SECRET .'
	done
}

@test "skills in another project come without their denied files" {
	skill other/skills/first
	put other/skills/first/.env SECRET
	alice claude-safe-grant-access other
	link ../other/skills .claude/skills
	for walls in --skip-checks --no-account; do
		safe "$walls" --bash 'cd ~/.claude/skills/first && test -f SKILL.md && ! grep -rs SECRET .'
	done
}

@test "a key in your settings logs in, and is not in the session's copy" {
	put .claude/settings.json '{"env": {"ANTHROPIC_API_KEY": "from-settings", "MINE": "kept"}}'
	USER_ENV+=(ANTHROPIC_API_KEY=)
	safe -p go
	jq -es 'any(.headers["x-api-key"] == "from-settings")' "$MOCK/requests"
	[[ $(session 'jq -c .env ~/.claude/settings.json') == '{"MINE":"kept"}' ]]
	session '! env | grep from-setting[s] && ! grep -rs from-setting[s] ~ /etc/claude-code'
}

@test "CLAUDE_CONFIG_DIR is the source" {
	skill .claude/skills/usual
	skill work-claude/skills/chosen
	put work-claude/.claude.json '{"theme": "chosen"}'
	USER_ENV+=(CLAUDE_CONFIG_DIR=/home/alice/work-claude)
	[[ $(session 'ls ~/.claude/skills/; jq -r .theme ~/.claude.json') == $'chosen\nchosen' ]]
}

@test "what Claude saved inside survives, and what you removed goes" {
	alice claude mcp add -s user outside -- true
	safe mcp add -s user inside -- true
	[[ $(session 'jq -c ".mcpServers | keys" ~/.claude.json') == '["inside","outside"]' ]]
	alice claude mcp remove -s user outside
	[[ $(session 'jq -c ".mcpServers | keys" ~/.claude.json') == '["inside"]' ]]
}

@test "a project that holds your dotfiles cannot use them to reach further" {
	put private/notes.md SECRET
	put p/dots/CLAUDE.md '@/home/alice/private/notes.md'
	skill p/dots/skills/good
	link /home/alice/private p/dots/skills/bad
	link /home/alice/private p/dots/agents
	for name in CLAUDE.md skills agents; do link "$P/dots/$name" ".claude/$name"; done
	session 'test -f ~/.claude/skills/good/SKILL.md && ! test -e /home/alice/private &&
		! echo x 2>/dev/null >dots/CLAUDE.md'
}

@test "nothing left in the session's home redirects a write or blocks a launch" {
	local trick

	skill .claude/skills/first
	put victim/file precious
	for trick in 'ln -s /home/alice/victim .claude; ln -s /home/alice/victim/file .claude.json' \
		'mkfifo .claude .claude.json' \
		'mkdir -p .claude/{skills/x,settings.json/x} .claude.json/x .claude.json.given/x' \
		'mkdir .claude; echo "[" >.claude.json; chmod 0 .claude .claude.json .'; do
		for walls in --skip-checks --no-account; do
			safe "$walls" --bash "cd && rm -rf .claude* && $trick"
			safe "$walls" --bash 'test -f ~/.claude/skills/first/SKILL.md &&
				jq -e .hasCompletedOnboarding ~/.claude.json'
		done
	done
	[[ $(ls -A /home/alice/victim) == file && $(</home/alice/victim/file) == precious ]]
}
