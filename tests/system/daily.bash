# For the tests of Claude's set-up, toolchains and editors: `load daily`.

# put FILE TEXT [MODE]: a file of alice's, relative to her home.
put() {
	alice sh -ec 'mkdir -p "$(dirname "$1")"; printf "%s\n" "$2" >"$1"
		[ -z "$3" ] || chmod "$3" "$1"' sh "$1" "$2" "${3:-}"
}

# program FILE TEXT: one that prints the text.
program() { put "$1" "#!/bin/sh"$'\n'"echo $2" u+x; }

# link TARGET NAME
link() { alice sh -ec 'mkdir -p "$(dirname "$2")"; ln -sfn "$1" "$2"' sh "$1" "$2"; }
