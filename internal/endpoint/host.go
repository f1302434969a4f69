package endpoint

import (
	"cmp"
	"errors"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

const maxName = 253

// label allows underscores, as Go's resolver and certificate verifier do.
var label = regexp.MustCompile(`^\w([\w-]{0,61}\w)?$`)

// Host checks an IP address or a DNS name and returns its normal form.
func Host(text string) (string, error) {
	if address, err := netip.ParseAddr(text); err == nil {
		if address.Zone() != "" {
			return "", errors.New("has an IPv6 zone, which means nothing inside a pod: use a routable address")
		}
		return address.String(), nil
	}
	if text == "" {
		return "", errors.New("has no host: add a DNS name or an IP address")
	}
	name, last := strings.TrimSuffix(text, "."), ""
	for last = range strings.SplitSeq(name, ".") {
		if len(name) > maxName || !label.MatchString(last) {
			return "", errors.New("has a bad host: use an IP address, or a DNS name of ASCII letters, digits, hyphens and dots, " +
				"at most 63 to a part and 253 in all")
		}
	}
	if strings.Trim(last, "0123456789") == "" {
		return "", errors.New("has a bad IP address: use four numbers from 0 to 255, with no leading zeros")
	}
	return strings.ToLower(text), nil
}

// SAN checks a subject alternative name and returns its normal form.
func SAN(text string) (string, error) {
	text = strings.TrimSpace(text)
	if address, err := netip.ParseAddr(text); err == nil {
		return Host(address.Unmap().String())
	}
	if strings.ContainsAny(text, ":/[") {
		return "", errors.New("is not a bare name or address: remove any scheme, port, brackets, path or prefix length")
	}
	name, wildcard := strings.CutPrefix(text, "*.")
	name, err := Host(name)
	if err != nil {
		return "", err
	}
	if name = strings.TrimSuffix(name, "."); !wildcard {
		return name, nil
	}
	if _, err := netip.ParseAddr(name); err == nil {
		return "", errors.New("is a wildcard on an IP address: list each address")
	}
	return "*." + name, nil
}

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
