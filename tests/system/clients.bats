# Real clients find the home, the proxy, your authorities and your registries.
# The registry is a server of the test's, behind a certificate of its own.
# shellcheck disable=SC2016

load helpers
load network
load daily

H=/home/alice
R=https://a.ok.test/files
LOGIN=https://me:SECRET@a.ok.test/files
TOOLS=/opt/claude-safe-tests/node_modules/.bin

publish() {
	mkdir -p "$(dirname "$LOGS/web.d/files/$1")"
	cat >"$LOGS/web.d/files/$1"
}

publish_npm() {
	mkdir -p /srv/package
	printf '{"name": "%s", "version": "1.0.0"}' "$1" >/srv/package/package.json
	echo "module.exports = '$1'" >/srv/package/index.js
	tar -C /srv -cz package | publish "$1.tgz"
	jq -n --arg name "$1" --arg tarball "$R/$1.tgz" \
		--arg shasum "$(sha1sum <"$LOGS/web.d/files/$1.tgz" | cut -d' ' -f1)" \
		'{$name, "dist-tags": {latest: "1.0.0"},
		versions: {"1.0.0": {$name, version: "1.0.0", dist: {$tarball, $shasum}}}}' |
		publish "npm/$1"
}

setup_file() {
	prepare_wall
	set_options 'network-allow a.ok.test'
	make_certificate a.ok.test
	serve web web "$FAR" 443 /srv/server.pem
	# As some are handed out: with its key, and saved on Windows.
	put certs/corp.pem "$(sed 's/$/\r/' /srv/key.pem /srv/ca.pem)" 600
	echo hello | publish hello
	for name in one two three; do publish_npm "$name"; done
	put p/.npmrc fetch-retries=0
	put p/.yarnrc 'disable-self-update-check true'
	ln -s "$TOOLS"/{pnpm,yarn} /usr/local/bin
}

setup() {
	USER_ENV=("SSL_CERT_FILE=$H/certs/corp.pem")
	: >"$LOGS/web"
}

teardown() {
	stop_mock
	rm -rf "$H"/{.npmrc,.yarnrc*,.m2,.gradle,.cargo,.config/{pip,uv,go}} "${P:?}"/*
}

# Nothing that a session has, or that the registry was sent, holds a token.
no_token() {
	session '! { env; find -L ~ ~/../../given -type f ! -path "*/.cache/*" -exec cat {} +; } | grep -a SECRET'
	run ! grep -i authorization "$LOGS/web"
}

@test "the passwd entry names the session's home" {
	local check='[[ $(getent passwd "$USER" "$(id -u)" | cut -d: -f6 | uniq) == "$HOME" ]]
		[[ $(id -un) == "$USER" && $(id -u root) == 0 ]]'

	session "$check"
	session --no-account "$check"
}

@test "Maven starts, and fetches from your mirror" {
	local parent='<groupId>t</groupId><artifactId>parent</artifactId><version>1</version>'

	echo "<project><modelVersion>4.0.0</modelVersion>$parent<packaging>pom</packaging></project>" |
		publish maven/t/parent/1/parent-1.pom
	put p/pom.xml "<project><modelVersion>4.0.0</modelVersion><parent>$parent</parent>
		<artifactId>child</artifactId></project>"
	put .m2/settings.xml "<?xml version='1.0'?><settings xmlns='x'><!-- <mirrors> SECRET -->
		<servers><server><id>m</id><password>SECRET</password></server></servers><offline/>
		<mirrors><mirror><id>m</id><mirrorOf>*,!x</mirrorOf>
			<url> $LOGIN/maven </url></mirror></mirrors></settings>"
	session 'mvn -q validate; mvn -q -o validate; test -f ~/.m2/repository/t/parent/1/parent-1.pom'
	no_token
}

@test "a JVM fetches from an allowed host, and from no other" {
	put p/Get.java 'class Get { public static void main(String[] urls) throws Exception {
		for (String url : urls) new java.net.URL(url).openStream().transferTo(System.out); } }'
	run -1 session "java Get.java $R/hello https://bad.test/"
	[[ $output == *$'\nhello\n'*403* ]]
}

@test "either variable makes every client trust your authority, and its key stays out" {
	local variable

	publish empty/info/refs </dev/null
	for variable in SSL_CERT_FILE NODE_EXTRA_CA_CERTS; do
		USER_ENV=("$variable=$H/certs/corp.pem")
		session "curl -fsS $R/hello
			python3 -c 'import urllib.request as r; r.urlopen(\"$R/hello\")'
			git ls-remote $R/empty
			grep -c BEGIN \$SSL_CERT_FILE | grep -q ..
			test ! -e $H/certs
			! cat ~/../../given/* | grep -F -e 'PRIVATE KEY' -e '$(sed -n 2p /srv/key.pem)'"
	done
	USER_ENV=()
	run -60 session "curl -fsS $R/hello"
}

@test "so do a folder of authorities, and a file that a tool's settings name" {
	USER_ENV=("SSL_CERT_DIR=$H/certs")
	session "curl -fsS $R/hello; test ! -e $H/certs"
	USER_ENV=()
	put .npmrc 'cafile = ~/certs/corp.pem'
	session "curl -fsS $R/hello"
	put .npmrc "cafile=$H/.gitconfig"
	run -60 session "curl -fsS $R/hello"
	[[ $output == *".gitconfig holds no certificate"* ]]
}

@test "Claude trusts your authority" {
	start_mock "$(call Bash command 'echo reached')"
	ip netns exec far socat OPENSSL-LISTEN:8443,fork,reuseaddr,cert=/srv/server.pem,verify=0 \
		"EXEC:nsenter --net=/proc/$$/ns/net socat - TCP\\:127.0.0.1\\:$MOCK_PORT" 3>&- &
	echo $! >>"$LOGS/pids"
	eventually far sh -c 'ss -ltn | grep -q :8443'
	# With a key in a variable, the proxy would make the connection for it.
	put .claude/settings.json '{"apiKeyHelper": "echo dummy"}'
	USER_ENV+=(ANTHROPIC_API_KEY= ANTHROPIC_BASE_URL=https://a.ok.test:8443 CLAUDE_CODE_MAX_RETRIES=0)
	safe "${CLAUDE_GO[@]}"
	rm "$H/.claude/settings.json"
	[[ $(call_result 0) == reached ]]
}

@test "a client certificate and its key arrive, whatever their names, and gain no ACL" {
	local wall

	put certs/me.pem certificate 600
	put certs/me.key key 600
	USER_ENV=("CLAUDE_CODE_CLIENT_CERT=$H/certs/me.pem" "CLAUDE_CODE_CLIENT_KEY=$H/certs/me.key")
	for wall in --skip-checks --no-account; do
		session "$wall" 'grep -x certificate "$CLAUDE_CODE_CLIENT_CERT"; grep -x key "$CLAUDE_CODE_CLIENT_KEY"'
	done
	[[ $(getfacl -p "$H"/certs/me.*) != *claude-runner:r* ]]
}

@test "a client certificate's key stays out when the proxy presents it" {
	put certs/identity "$(</srv/server.pem)" 600
	USER_ENV=(CLAUDE_CODE_CLIENT_{CERT,KEY}"=$H/certs/identity" ANTHROPIC_API_KEY=dummy
		CLAUDE_CODE_CLIENT_KEY_PASSPHRASE=SECRET)
	session "test ! -e $H/certs/identity; ! env | grep CLAUDE_CODE_CLIENT"
	session --pass-env CLAUDE_CODE_CLIENT_KEY 'grep -q "PRIVATE KEY" "$CLAUDE_CODE_CLIENT_KEY"'
}

@test "npm and Yarn use your registry, without its token" {
	put .npmrc $'\xef\xbb\xbf'"registry = $LOGIN/npm/ ; SECRET"$'\r\n//a.ok.test/:_authToken=SECRET\r\n_auth=SECRET'
	put .yarnrc "registry \"$LOGIN/npm/\""
	put p/package.json '{"license": "MIT"}'
	session 'npm install --no-audit --no-update-notifier one; rm package-lock.json
		yarn add two; node -e "require(\"one\"), require(\"two\")"'
	no_token
}

@test "pip uses your indexes, without their passwords" {
	echo '<!DOCTYPE html><a href="one-1.2.tar.gz">one</a>' | publish pip/one
	put .config/pip/pip.conf "[global]
index-url: $R/none
extra-index-url =
    $R/other?key=SECRET
    $LOGIN/pip
proxy = me:SECRET@proxy.test"
	[[ $(session 'pip index versions --disable-pip-version-check one') == "one (1.2)"* ]]
	no_token
}

@test "Go uses your proxy, from a variable or from its file" {
	echo v1.2.3 | publish go/corp.test/one/@v/list
	echo '{"Version": "v1.2.3"}' | publish go/corp.test/one/@v/v1.2.3.info
	echo 'module corp.test/one' | publish go/corp.test/one/@v/v1.2.3.mod
	put .config/go/env "GOPROXY=$LOGIN/go,off"$'\nGONOSUMDB=corp.test\nGOAUTH=SECRET'
	[[ $(session 'go list -m -versions corp.test/one') == *v1.2.3 ]]
	rm -r "$H/.config/go"
	USER_ENV+=("GOPROXY=$LOGIN/none|$LOGIN/go" GONOSUMDB=corp.test)
	[[ $(session 'test ! -e ~/.config/go/env; go list -m -versions corp.test/one') == *v1.2.3 ]]
	no_token
}

@test "cargo uses your registry, without its token" {
	echo "{\"dl\": \"$R/crates\"}" | publish cargo/config.json
	printf '{"name": "one", "vers": "1.2.3", "deps": [], "features": {}, "cksum": "%064d"}\n' 0 |
		publish cargo/3/o/one
	put .cargo/config.toml "[env]
KEY = 'SECRET'
[source.crates-io]
replace-with = 'corp' # SECRET
[source]
corp = { registry = \"sparse+$LOGIN/cargo/\", token = \"SECRET\" }"
	put p/Cargo.toml $'[package]\nname = "p"\nversion = "0.1.0"\n[dependencies]\none = "1"'
	put p/src/lib.rs ''
	session 'RUSTC_BOOTSTRAP=1 cargo -Z sparse-registry generate-lockfile; grep 1.2.3 Cargo.lock'
	no_token
}

@test "a Gradle script that names repositories is copied, and any other is named" {
	put .gradle/init.d/a.gradle "allprojects { repositories { maven { url '$R/maven'
		credentials { password 'SECRET' } } } }"
	put .gradle/init.d/b.gradle "ext.key = 'SECRET'; allprojects { repositories { google() } }"
	run -0 session 'cat ~/.gradle/init.d/*'
	[[ $output == *"left out $H/.gradle/init.d/b.gradle"*"url \"$R/maven\""* && $output != *SECRET* ]]
}

@test "a file or a variable that you let in comes whole, and the session's own file comes back" {
	session 'echo fund=false >~/.npmrc'
	put .npmrc "registry=$R/npm/"
	put .config/pip/pip.conf $'[global]\ntimeout = 7\nindex-url = '"$R/pip"
	USER_ENV+=("GOPROXY=$LOGIN/go")
	session --pass-env GOPROXY --ro-allow "$H/.config/pip" \
		'grep registry ~/.npmrc; grep timeout ~/.config/pip/pip.conf; [[ $GOPROXY == *SECRET* ]]'
	rm "$H/.npmrc"
	[[ $(session 'cat ~/.npmrc; rm ~/.npmrc') == fund=false ]]
}

store_state() { find "$H/.local/share/pnpm/store" -type f -exec sha256sum {} + | sort; }

@test "pnpm works inside after outside, and the reverse, and cannot alter your store" {
	local before

	USER_ENV=("NPM_CONFIG_CAFILE=/srv/ca.pem" CI=1)
	put .npmrc "registry=$R/npm/"
	put p/package.json '{}'
	you 'pnpm add one; [[ $(stat -c %h node_modules/one/index.js) == 2 ]]'
	before=$(store_state)
	session 'pnpm add two; echo // >>node_modules/two/index.js
		chmod a+w node_modules/one/index.js || true
		! echo poison >>node_modules/one/index.js'
	[[ $(store_state) == "$before" ]]
	you 'pnpm add three; node -e "for (const name of [\"one\", \"two\", \"three\"]) require(name)"'
}

@test "pnpm works outside after a first install inside, with a store that you have moved" {
	USER_ENV=("NPM_CONFIG_CAFILE=/srv/ca.pem" CI=1)
	put .npmrc "registry=$R/npm/"$'\nstore-dir=~/stores/pnpm'
	put p/package.json '{}'
	session 'pnpm add one'
	[[ ! -e $H/stores && ! -e $P/.pnpm-store ]]
	you 'pnpm add two; node -e "require(\"one\"), require(\"two\")"'
}

@test "pnpm's store may be spelled with dots" {
	put .npmrc 'store-dir=~/stores/./pnpm/.'
	put p/pnpm-lock.yaml ''
	session "touch $H/stores/pnpm/file; test -e ~/.pnpm-store/file"
}
