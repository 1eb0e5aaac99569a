#!/usr/bin/env bats
# shellcheck disable=SC2016
# Twenty sessions start together, all run at one time, and end together.

load helpers
load access

all_arrived() { (($(find /home/alice/{one,two} -name 'arrived.*' | wc -l) == 20)); }

@test "ten in each of two projects" {
	local sessions=() n

	install_runner
	for P in /home/alice/{one,two}; do
		make_project "$P"
		you 'echo SECRET >.env; touch gate'
		grant .
	done
	exec 7</home/alice/one/gate 8</home/alice/two/gate
	flock 7
	flock 8
	for n in {1..10}; do
		for P in /home/alice/{one,two}; do
			session "mkdir d$n; echo $n >d$n/f; chmod +x README; touch arrived.$n
				flock -s gate true; test -r .env -a ! -s .env
				[ \$(cat d*/f | wc -l) = 10 ]" 7<&- 8<&- &
			sessions+=($!)
		done
	done
	eventually all_arrived
	exec 7<&- 8<&-
	for n in "${sessions[@]}"; do wait "$n"; done
	[[ $(cat /home/alice/{one,two}/d*/f | wc -l) == 20 ]]
	[[ -z $(find /home/alice ! -user alice) ]]
	[[ -z $(ls /home/alice/.local/state/claude-safe/sessions) ]]
	none_running -u claude-runner
}
