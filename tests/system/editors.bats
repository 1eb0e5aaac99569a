# As VS Code's process wrapper, and as the Agent SDK's executable.

load helpers
load daily

MODULES=/opt/claude-safe-tests/node_modules

setup_file() { granted_project; }
teardown() { stop_mock; }

@test "VS Code's own Claude is the one that runs, and stdout is its alone" {
	local bundled=.vscode/extensions/anthropic.claude-code-1/resources/native-binary/claude

	put $bundled '#!/bin/sh'$'\n''printf "[%s]" "$@"' u+x
	[[ $(safe /home/alice/$bundled plugin list --json) == '[plugin][list][--json]' ]]
	[[ $(safe /home/alice/$bundled --verbose '' -p hi) == '[--verbose][][-p][hi]' ]]
	alice cp "$(realpath /usr/local/bin/claude)" $bundled
	safe /home/alice/$bundled plugin list --json | jq -es 'length == 1'
}

@test "the Agent SDK drives a session, with its own settings and permission callback" {
	start_mock "$(call Bash command 'echo "$(id -un) $MARK" >sdk')" "$(call Bash command 'uname -s')"
	put p/deny-paths.conf 'bash: uname *'
	put agent.mjs "
		import { query } from '$MODULES/@anthropic-ai/claude-agent-sdk/sdk.mjs';
		const options = {
			pathToClaudeCodeExecutable: '/usr/local/bin/claude-safe',
			settings: { env: { MARK: 'sdk' } },
			settingsDelivery: process.argv[2],
			permissionMode: 'default',
			canUseTool: async (name, input) => {
				console.log(name);
				return { behavior: 'allow', updatedInput: input };
			},
		};
		for await (const message of query({ prompt: 'go', options }))
			if (message.type === 'result') console.log(message.result);"
	for option in '' no-confine; do
		put .config/claude-safe/config "$option"
		for delivery in argv initialize; do
			rm -f "$P/sdk" "$MOCK/results"
			run -0 alice_in "$P" node ../agent.mjs $delivery
			[[ $output == $'Bash\ndone' && $(<"$P/sdk") == 'claude-runner sdk' ]]
			call_failed 1
		done
	done
}
