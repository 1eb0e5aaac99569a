#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/say.h"
#include "base/user.h"
#include "network/target.h"
#include "policy/clouds.h"
#include "runner/plan/network/aws.h"
#include "runner/plan/network/files.h"
#include "runner/plan/network/hosts.h"

#define GOOGLE_LOGIN "application_default_credentials.json"

static const char *const endpoints[] = { "ANTHROPIC_BEDROCK_BASE_URL",
	"ANTHROPIC_BEDROCK_MANTLE_BASE_URL", "ANTHROPIC_VERTEX_BASE_URL",
	"ANTHROPIC_FOUNDRY_BASE_URL", "ANTHROPIC_AWS_BASE_URL",
	"ANTHROPIC_GOOGLE_CLOUD_BASE_URL" };

/* `label' is a region or a resource, and must not turn into anything more. */
static void
add_host(struct strings *rules, const char *before, const char *label,
    const char *domain)
{
	AUTO_FREE char *host = format("%s%s%s", before, label, domain);
	struct target target;

	if (strchr(label, '.') != NULL || !target_parse(host, 443, &target))
		die("\"%s\" is not the name of a region or resource", label);
	strings_add_once(rules, host);
}

static void
aws_region(struct strings *rules, const char *region)
{
	if (uses_cloud(BEDROCK)) {
		add_host(rules, "bedrock-runtime.", region, ".amazonaws.com");
		add_host(rules, "bedrock.", region, ".amazonaws.com");
		add_host(rules, "bedrock-mantle.", region, ".api.aws");
	}
	if (uses_cloud(ANTHROPIC_ON_AWS))
		add_host(rules, "aws-external-anthropic.", region, ".api.aws");
	add_host(rules, "sts.", region, ".amazonaws.com");
}

static void
aws_hosts(const struct plan *plan, struct strings *rules)
{
	AUTO_STRINGS struct strings regions = { 0 }, logins = { 0 };

	aws_regions(plan, &regions, &logins);
	for (size_t i = 0; i < regions.count; i++)
		aws_region(rules, regions.items[i]);
	for (size_t i = 0; i < logins.count; i++) {
		add_host(rules, "oidc.", logins.items[i], ".amazonaws.com");
		add_host(
		    rules, "portal.sso.", logins.items[i], ".amazonaws.com");
	}
}

static void
vertex_region(struct strings *rules, const char *region)
{
	if (equal(region, "global"))
		strings_add_once(rules, "aiplatform.googleapis.com");
	else if (equal(region, "us") || equal(region, "eu"))
		add_host(rules, "aiplatform.", region, ".rep.googleapis.com");
	else if (*region != '\0')
		add_host(rules, "", region, "-aiplatform.googleapis.com");
}

static void
vertex_hosts(struct strings *rules)
{
	const char *region = env("CLOUD_ML_REGION");

	vertex_region(rules, region != NULL ? region : "us-east5");
	for (char **variable = environ; *variable != NULL; variable++) {
		const char *value = strchr(*variable, '=');

		if (value != NULL && after(*variable, "VERTEX_REGION_") != NULL)
			vertex_region(rules, value + 1);
	}
}

static void
foundry_hosts(struct strings *rules)
{
	const char *resource = env("ANTHROPIC_FOUNDRY_RESOURCE");

	strings_add_once(rules, "login.microsoftonline.com");
	if (resource != NULL)
		add_host(rules, "", resource, ".services.ai.azure.com");
}

static void
endpoint_host(struct strings *rules, const char *variable)
{
	struct url url;

	if (env(variable) != NULL && url_parse(env(variable), &url))
		strings_take(rules, target_text(&url.target));
}

void
claude_hosts(const struct plan *plan, struct strings *rules)
{
	strings_add_all(rules,
	    WORDS("api.anthropic.com:443", "platform.claude.com:443",
		"claude.ai:443"));
	endpoint_host(rules, "ANTHROPIC_BASE_URL");
	for (size_t i = 0; i < COUNT(endpoints); i++)
		endpoint_host(rules, endpoints[i]);
	if (uses_cloud(ANY_AWS))
		aws_hosts(plan, rules);
	if (uses_cloud(ANY_GOOGLE))
		strings_add_once(rules, "oauth2.googleapis.com");
	if (uses_cloud(ANTHROPIC_ON_GOOGLE))
		strings_add_once(rules, "claude.googleapis.com");
	if (uses_cloud(VERTEX))
		vertex_hosts(rules);
	if (uses_cloud(FOUNDRY))
		foundry_hosts(rules);
}

void
provider_ports(struct strings *ports)
{
	struct url url;

	for (size_t i = 0; i < COUNT(endpoints); i++)
		if (env(endpoints[i]) != NULL &&
		    url_parse(env(endpoints[i]), &url) &&
		    target_is_loopback(&url.target))
			strings_addf(ports, "%u", url.target.port);
}

static void
google_credentials(struct plan *plan)
{
	const char *named = env("GOOGLE_APPLICATION_CREDENTIALS");
	const char *folder = env("CLOUDSDK_CONFIG");
	AUTO_FREE char *usual = folder != NULL
	    ? path_join(folder, GOOGLE_LOGIN)
	    : path_join(you()->home, ".config/gcloud/" GOOGLE_LOGIN);
	AUTO_FREE char *text =
	    read_if_there(plan, named != NULL ? named : usual);

	request_setenv(&plan->request, "GOOGLE_APPLICATION_CREDENTIALS", named);
	if (text != NULL)
		give_file(plan, "GOOGLE_APPLICATION_CREDENTIALS", "google.json",
		    text);
}

void
provider_credentials(struct plan *plan)
{
	if (uses_cloud(ANY_AWS))
		aws_credentials(plan);
	if (uses_cloud(ANY_GOOGLE))
		google_credentials(plan);
	if (uses_cloud(FOUNDRY))
		for (const char *const *name = WORDS("AZURE_TENANT_ID",
			 "AZURE_CLIENT_ID", "AZURE_CLIENT_SECRET");
		     *name != NULL; name++)
			request_setenv(&plan->request, *name, env(*name));
}
