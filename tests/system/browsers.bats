# Headless browsers in a session, with their default options.
load helpers
load access

PLAYWRIGHT=/opt/claude-safe-tests/node_modules/playwright-core
# These only keep the browser from calling its maker's hosts.
OFFLINE=(--no-proxy-server '--host-resolver-rules=MAP * ~NOTFOUND')

setup_file() {
	granted_project
	you 'echo "<button onclick=\"this.textContent = 6 * 7\">press</button>
		<script>document.write(\"drawn\" + 2 * 4)</script>" >page.html'
}

@test "headless Chromium runs a page's script" {
	session "timeout 60 chromium --headless ${OFFLINE[*]@Q} --dump-dom page.html | grep drawn8"
}

@test "Playwright finds your cached browser, but not the profiles beside it" {
	local cache=/home/alice/.cache/ms-playwright program browser

	# Playwright's own download is out of reach, so Debian's build takes its place.
	program=$(alice node -p "require('$PLAYWRIGHT').chromium.executablePath()")
	browser=${program%/*/*}
	you "umask 077; mkdir -p ${program%/*} $cache/mcp-chrome; echo cookie >$cache/mcp-chrome/Cookies
		printf '#!/bin/sh\nexec /usr/bin/chromium \"\$@\"\n' >$program
		chmod u+x $program; touch $browser/INSTALLATION_COMPLETE"
	cat >"$BATS_TEST_TMPDIR/click.js" <<-END
		(async () => {
			const browser = await require("$PLAYWRIGHT").chromium.launch({
				channel: "chromium", args: ["${OFFLINE[0]}", "${OFFLINE[1]}"] });
			const page = await browser.newPage();
			await page.goto("file://$P/page.html");
			await page.click("button");
			await page.screenshot({ path: "page.png" });
			console.log(await page.textContent("button"));
			await browser.close();
		})();
	END
	install -o alice "$BATS_TEST_TMPDIR/click.js" "$P"
	open_session
	[[ $(inside 'timeout 60 node click.js') == 42 && -s $P/page.png ]]
	refused inside "echo x >>$program"
	inside "test ! -e $cache/mcp-chrome; mkdir ~/.cache/ms-playwright/firefox-1"
	close_session
}
