package endpoint

import (
	"encoding/csv"
	"net/url"
	"strings"
	"testing"
)

// spellings maps an input to its normal form, or to a part of its error.
var spellings = map[string]string{
	" HTTPS://Etcd.Example.Test:2379/\n": "https://etcd.example.test:2379",
	"http://[2001:DB8:0::10]:02379":      "http://[2001:db8::10]:2379",
	"https://etcd_0.example.test.:2379":  "https://etcd_0.example.test.:2379",
	"https://192.0.2.1:2379/v3?a=b#c":    "https://192.0.2.1:2379",

	" ":                              "is empty",
	"etcd:2379":                      "has no scheme",
	"https:/etcd:2379":               "has no scheme",
	"unix:///run/etcd":               "not supported",
	"https://etcd":                   "has no port",
	"https://etcd:":                  "has no port",
	"https://[::1]":                  "has no port",
	"https://:2379":                  "has no host",
	"https://etcd:0":                 "bad port",
	"https://etcd:99999":             "bad port",
	"https://etcd:+1":                "bad port",
	"https://root:hunter2":           "bad port",
	"https://2001:db8::10:2379":      "brackets",
	"https://[etcd]:2379":            "brackets",
	"https://[fe80::1%25eth0]:2379":  "zone",
	"https://192.0.2.256:2379":       "bad IP address",
	"https://192.0.02.1:2379":        "bad IP address",
	"https://a..b:2379":              "bad host",
	"https://*.example.test:2379":    "bad host",
	"https://$(HOST):2379":           "bad host",
	"https://\u212a.test:2379":       "bad host",
	"https://a:2379,":                "comma",
	"https://a:2379/;https://b:2379": "second URL",
	"https://a\n.test:2379":          "control character",
	`"https://a:2379"`:               "quote",
	"https://root:hunter2@etcd:2379": "password",
	"https://root:hun/ter2%@etcd":    "password",
}

func TestParse(t *testing.T) {
	for text, want := range spellings {
		u, hadPath, err := Parse(text)
		if valid := strings.HasPrefix(want, "http"); valid && (err != nil || u.String() != want || hadPath != strings.Contains(text, "v3")) ||
			!valid && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q gave %v, %v, %v; want %s", text, u, hadPath, err, want)
		}
	}
}

func TestSAN(t *testing.T) {
	for text, want := range map[string]string{
		" API.Example.Test. ": "api.example.test", "*.example.test": "*.example.test", "::ffff:192.0.2.1": "192.0.2.1",
		"2001:DB8::1": "2001:db8::1",

		"": "", "*": "", "a.*.test": "", "*.192.0.2.1": "", "api:5443": "", "[::1]": "", "https://api": "", "192.0.2.0/24": "", "a b": "",
	} {
		if got, err := SAN(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
}

// FuzzParse checks that the flag parser and the client read an accepted URL as we do.
func FuzzParse(f *testing.F) {
	for text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		u, _, err := Parse(text)
		if err != nil {
			if strings.Contains(err.Error(), "hunter2") {
				t.Fatal(err)
			}
			return
		}
		normal := u.String()
		again, hadPath, _ := Parse(normal)
		fields, _ := csv.NewReader(strings.NewReader(normal)).Read()
		standard, err := url.Parse(normal)
		if again != u || hadPath || len(fields) != 1 || err != nil || standard.Hostname() != u.Host || strings.Contains(normal, "$") {
			t.Fatalf("%q became %q, which reads as %v, %q and %v", text, normal, again, fields, standard)
		}
	})
}
