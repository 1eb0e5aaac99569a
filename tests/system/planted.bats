# What one session leaves in a project shows the next one nothing of yours.
# shellcheck disable=SC2016,SC2088

load helpers
load daily

H=/home/alice

setup_file() { start_daily; }

@test "a certificate's variable does not follow a project's link" {
	put certs/ca.pem yours
	put private/notes SECRET
	put p/certs/ca.pem project
	USER_ENV+=("SSL_CERT_FILE=$H/certs/ca.pem" "REQUESTS_CA_BUNDLE=$P/certs/ca.pem")
	[[ $(inside 'cat $SSL_CERT_FILE $REQUESTS_CA_BUNDLE') == $'yours\nproject' ]]
	inside "ln -sf $H/private certs/ca.pem"
	inside "test -f \$SSL_CERT_FILE && ! cat $H/private/notes"
}
