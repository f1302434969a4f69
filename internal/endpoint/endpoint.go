// Package endpoint parses etcd URLs and host names. net/url accepts much that
// etcd's client cannot dial, and its errors quote passwords, so this parser is
// stricter and its errors quote nothing.
package endpoint

import (
	"errors"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"unicode"
)

// URL is an endpoint in its normal form.
type URL struct {
	TLS  bool
	Host string // lower case; an IPv6 address has no brackets
	Port uint16
}

// Scheme is http or https.
func (u URL) Scheme() string {
	if u.TLS {
		return "https"
	}
	return "http"
}

func (u URL) String() string {
	return u.Scheme() + "://" + net.JoinHostPort(u.Host, strconv.Itoa(int(u.Port)))
}

// Loopback reports whether a pod that dials u reaches only itself.
func (u URL) Loopback() bool {
	if address, err := netip.ParseAddr(u.Host); err == nil {
		return address.Unmap().IsLoopback() || address.IsUnspecified()
	}
	return strings.HasSuffix("."+strings.TrimSuffix(u.Host, "."), ".localhost")
}

// Parse reads one endpoint. hadPath reports a path, query or fragment, which
// the client ignores and the result leaves out.
func Parse(text string) (u URL, hadPath bool, err error) {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return URL{}, false, errors.New("is empty: write a URL such as https://etcd.example.com:2379, or remove it")
	case strings.Contains(text, "@"):
		return URL{}, false, errors.New("holds a user name or password, which the etcd client drops and the command line would show: " +
			"remove it and use a client certificate")
	case strings.Contains(text, ",") || strings.Count(text, "://") > 1:
		return URL{}, false, errors.New("holds a comma or a second URL: give each endpoint its own list entry")
	case strings.ContainsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '"' }):
		return URL{}, false, errors.New("holds a space, a quote or a control character: remove it")
	}
	scheme, rest, hasScheme := strings.Cut(text, "://")
	if !hasScheme {
		return URL{}, false, errors.New("has no scheme: start it with https:// or http://")
	}
	if scheme = strings.ToLower(scheme); scheme != "http" && scheme != "https" {
		return URL{}, false, errors.New("has a scheme that is not supported: start it with https:// or http://")
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest, hadPath = rest[:end], strings.Trim(rest[end:], "/") != ""
	}
	u.TLS = scheme == "https"
	if u.Host, u.Port, err = hostPort(rest); err != nil {
		return URL{}, false, err
	}
	return u, hadPath, nil
}

func hostPort(text string) (string, uint16, error) {
	bracketed := strings.HasPrefix(text, "[")
	if !bracketed && strings.Count(text, ":") > 1 {
		return "", 0, errors.New("has too many colons: put an IPv6 address in brackets, as in https://[2001:db8::1]:2379")
	}
	host, port, err := net.SplitHostPort(text)
	if err != nil || port == "" {
		return "", 0, errors.New("has no port, and the etcd client assumes none: add one, usually :2379")
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 {
		return "", 0, errors.New("has a bad port: use a number from 1 to 65535")
	}
	if host, err = Host(host); err != nil {
		return "", 0, err
	}
	if bracketed != strings.Contains(host, ":") {
		return "", 0, errors.New("has brackets around something other than an IPv6 address: remove them")
	}
	return host, uint16(number), nil
}

// List parses endpoints, leaving out repeats and those that do not parse.
func List(texts []string) []URL {
	var urls []URL
	seen := make(map[URL]bool, len(texts))
	for _, text := range texts {
		if u, _, err := Parse(text); err == nil && !seen[u] {
			seen[u] = true
			urls = append(urls, u)
		}
	}
	return urls
}
