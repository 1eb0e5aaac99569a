# For the tests of environments: `load environments`, after helpers.

# shellcheck disable=SC2034
DEBIAN=/opt/claude-safe-tests/base.tar
SHELF=/var/lib/claude-runner/environments
TINY=/srv/tiny.tar

envs() { alice claude-safe-env "$@" </dev/null; }
# in_root NAME [OPTION...] SCRIPT
in_root() { envs root-shell "${@:1:$#-1}" -- sh -ec "${*: -1}"; }

# A system with no C library: one static bash.
make_tiny() {
	mkdir -p /srv/tiny/{bin,etc,'a b'}
	cp /bin/bash-static /srv/tiny/bin/bash
	ln -s bash /srv/tiny/bin/sh
	tar -C /srv/tiny -cf "$TINY" .
}

# serve_tiny PORT: as localhost:PORT/tiny, from a registry of static files.
serve_tiny() {
	local folder=/srv/registry/v2/tiny file

	mkdir -p "$folder"/{blobs,manifests}
	jq -n --arg layer "$(digest "$TINY")" '{os: "linux",
		config: {Env: ["PATH=/pulled:/bin", "ANTHROPIC_MODEL=planted"]},
		rootfs: {type: "layers", diff_ids: [$layer]}}' >/srv/registry/config
	for file in /srv/registry/config "$TINY"; do
		cp "$file" "$folder/blobs/$(digest "$file")"
		jq -n --arg digest "$(digest "$file")" "{\$digest, size: $(stat -c %s "$file")}"
	done | jq -s '"application/vnd.oci.image." as $type | {schemaVersion: 2,
		config: (.[0] + {mediaType: ($type + "config.v1+json")}),
		layers: [.[1] + {mediaType: ($type + "layer.v1.tar")}]}' >"$folder/manifests/latest"
	printf '[[registry]]\nlocation = "localhost:%s"\ninsecure = true\n' "$1" \
		>/etc/containers/registries.conf.d/test.conf
	env -C /srv/registry python3 -c 'import http.server as h, sys
files = h.SimpleHTTPRequestHandler
files.extensions_map[""] = "application/vnd.oci.image.manifest.v1+json"
h.test(files, port=int(sys.argv[1]), bind="127.0.0.1")' "$1" &>/dev/null 3>&- &
	echo $! >/run/registry.pid
	eventually curl -sfo /dev/null "http://127.0.0.1:$1/v2/"
}
digest() { echo "sha256:$(sha256sum <"$1" | cut -d' ' -f1)"; }

# Nothing runs, and every tree has a name.
is_tidy() {
	none_running -u claude-runner &&
		[[ $(find "$SHELF" -mindepth 1 -maxdepth 1 -type d | wc -l) == $(
			find "$SHELF" -maxdepth 1 -type l | wc -l) ]]
}
