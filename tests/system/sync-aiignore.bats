#!/usr/bin/env bats
# sync-aiignore keeps its block in the editors' ignore files.
# shellcheck disable=SC2088

load helpers
load sync

setup() { fresh_home; }
rules_in() { grep -v '^#' "$P/$1" | without_shipped | paste -sd ' '; }

@test "rules are spelled as in .gitignore, without those that name this machine" {
	list ./config-private config/ '**/*.db' '!a.db' /srv/t/key '~/x/' 'bash: npm *'
	alice sync-aiignore --dir p --conf "$LIST"
	for file in .aiignore .cursorignore .codeiumignore; do
		[[ $(rules_in "$file") == '/config-private config/ *.db !a.db' ]]
	done
	[[ $(find "$P" -type f | wc -l) == 3 && ! -e /home/alice/.local ]]
}

@test "two people get the same files, from any folder of the repository" {
	list only-alice
	make_project "$P"
	make_project /home/bob/q bob
	put_lines "$P/deny-paths.conf" ./shared
	cp "$P/deny-paths.conf" /home/bob/q
	alice mkdir p/sub
	alice_in "$P/sub" sync-aiignore
	bob_in /home/bob/q sync-aiignore
	cmp "$P/.aiignore" /home/bob/q/.aiignore
	[[ $(rules_in .aiignore) == /shared ]]
	grep -Fx '*.env' "$P/.aiignore"
}

@test "other files are kept where they exist or are asked for" {
	list '!x'
	alice touch p/.rooignore
	alice_in "$P" sync-aiignore --conf "$LIST" --for aiexclude --for gemini
	[[ $(rules_in .rooignore) == '!x' && $(rules_in .geminiignore) == '!x' ]]
	[[ $(<"$P/.aiexclude") == *'*.env'* && $(<"$P/.aiexclude") != *'!'* && ! -e $P/.aiderignore ]]
	run -2 alice_in "$P" sync-aiignore --for nobody
}

@test "safe-assistant's block is taken over, with CRLF and your lines kept" {
	list new
	put_lines "$P/.aiignore" $'above \r' $'# >>> safe-assistant managed block >>>\r' $'old\r' \
		$'# <<< safe-assistant managed block <<<\r' $'below\r'
	alice_in "$P" sync-aiignore --conf "$LIST"
	[[ $(rules_in .aiignore) == $'above \r new\r below\r' ]]
	run ! grep -e safe-assistant -e $'[^\r]$' "$P/.aiignore"
}

@test "--check and --dry-run write nothing" {
	run -1 alice_in "$P" sync-aiignore --check
	run -0 alice_in "$P" sync-aiignore --dry-run
	[[ $output == *'+*.env'* && ! -e $P/.aiignore ]]
	alice_in "$P" sync-aiignore
	alice_in "$P" sync-aiignore --check
}

@test "a marker without its partner stops everything" {
	for marker in '# >>> claude-safe managed block >>>' '# <<< claude-safe managed block <<<'; do
		put_lines "$P/.codeiumignore" mine "$marker" 'mine too'
		fails_saying .codeiumignore:2: sync-aiignore
		[[ $(rules_in .codeiumignore) == 'mine mine too' && ! -e $P/.aiignore ]]
	done
}

@test "a link may lead only to another ignore file in the project" {
	put_lines /home/alice/dotfiles/ignore mine
	put_lines "$P/.envrc" mine
	alice ln -s ../dotfiles/ignore p/.cursorignore
	fails_saying 'outside the project' sync-aiignore
	alice ln -sf .envrc p/.cursorignore
	fails_saying 'not an ignore file' sync-aiignore
	[[ $(cat /home/alice/dotfiles/ignore "$P/.envrc") == $'mine\nmine' ]]
	put_lines "$P/.aiignore" mine
	alice ln -sf .aiignore p/.cursorignore
	alice_in "$P" sync-aiignore
	[[ -L $P/.cursorignore && $(<"$P/.cursorignore") == *'*.env'*mine ]]
}
