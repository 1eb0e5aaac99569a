#include <string.h>

#include "base/file.h"
#include "network/trust.h"

#define BUNDLE_MAX ((size_t)16 << 20)

/* trust_prepare() sets these, while files can still be read. */
static char *authorities;
static bool has_folder;

void
trust_prepare(const struct proxy_config *config)
{
	const curl_version_info_data *built =
	    curl_version_info(CURLVERSION_NOW);
	const char *extra = config->settings[PROXY_AUTHORITIES];

	has_folder = built->capath != NULL;
	if (extra == NULL)
		return;

	/* What we pass takes the place of the system's bundle. */
	AUTO_FREE char *bundle = !has_folder && built->cainfo != NULL
	    ? read_file(built->cainfo, BUNDLE_MAX, NULL)
	    : NULL;

	authorities = format("%s\n%s", extra, bundle != NULL ? bundle : "");
}

static bool
set_pem(CURL *easy, CURLoption option, const char *pem)
{
	if (pem == NULL)
		return true;

	struct curl_blob blob = { (void *)pem, strlen(pem), CURL_BLOB_NOCOPY };

	return !curl_easy_setopt(easy, option, &blob);
}

bool
trust_apply(CURL *easy, const struct proxy_config *config, bool api)
{
	const char *const *settings = config->settings;

	/* Parsing the bundle would hold up the loop at every handshake. */
	if (has_folder &&
	    (curl_easy_setopt(easy, CURLOPT_CAINFO, NULL) ||
		curl_easy_setopt(easy, CURLOPT_PROXY_CAINFO, NULL)))
		return false;
	if (!set_pem(easy, CURLOPT_CAINFO_BLOB, authorities) ||
	    !set_pem(easy, CURLOPT_PROXY_CAINFO_BLOB, authorities))
		return false;
	return !api ||
	    (set_pem(easy, CURLOPT_SSLCERT_BLOB, settings[PROXY_CERTIFICATE]) &&
		set_pem(easy, CURLOPT_SSLKEY_BLOB,
		    settings[PROXY_CERTIFICATE_KEY]) &&
		!curl_easy_setopt(easy, CURLOPT_KEYPASSWD,
		    settings[PROXY_CERTIFICATE_PHRASE]));
}
