package endpoint

import (
	"cmp"
	"errors"
	"net/url"
	"strconv"
	"strings"
)

// Server checks an API server's outside address, and returns it tidied, with its host. The error does not quote it.
func Server(text string) (server, host string, err error) {
	const want = "must be a URL such as https://karmada.example.com:5443, with no credentials or query"
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || u.Scheme != "https" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return "", "", errors.New(want)
	}
	host, err = SAN(u.Hostname())
	port, portErr := strconv.ParseUint(cmp.Or(u.Port(), "443"), 10, 16)
	if err != nil || portErr != nil || port == 0 || strings.HasPrefix(host, "*") || strings.Contains(host, ":") && u.Host[0] != '[' {
		return "", "", errors.New(want)
	}
	return strings.TrimSuffix(u.String(), "/"), host, nil
}
