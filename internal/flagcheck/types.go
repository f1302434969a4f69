package flagcheck

import (
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/release"
)

// format is what a value must be, and the words for that after "must be".
type format struct {
	words string
	holds func(value string) bool
}

func parses[Value any](words string, parse func(string) (Value, error)) format {
	return format{words: words, holds: func(value string) bool {
		_, err := parse(value)
		return err == nil
	}}
}

func matches(words, pattern string) format {
	return format{words: words, holds: regexp.MustCompile(`^(` + pattern + `)$`).MatchString}
}

func signed(bits int) format {
	words := "a whole number with no unit, that fits in " + strconv.Itoa(bits) + " bits"
	return parses(words, func(value string) (int64, error) { return strconv.ParseInt(value, 0, bits) })
}

func unsigned(base, bits int) format {
	words := "a whole number with no unit and no sign, that fits in " + strconv.Itoa(bits) + " bits"
	return parses(words, func(value string) (uint64, error) { return strconv.ParseUint(value, base, bits) })
}

func decimal(bits int) format {
	return parses("a number, such as 0.5", func(value string) (float64, error) { return strconv.ParseFloat(value, bits) })
}

// types maps the words of --help to what the programs' parsers take. Other types take anything.
var types = map[string]format{
	"bool":     parses("true or false", strconv.ParseBool),
	"int":      signed(64),
	"int32":    signed(32),
	"uint":     unsigned(0, 64),
	"uint32":   unsigned(0, 32),
	"Level":    unsigned(10, 31),
	"float":    decimal(64),
	"float32":  decimal(32),
	"duration": parses("a duration with its unit, such as 30s or 1h30m; h is the largest unit", time.ParseDuration),
	"quantity": parses("a quantity, such as 64Ki", resource.ParseQuantity),
	"strings":  parses("a comma-separated list, with no stray double quote", flags.Split),
	"ip": {words: "an IP address", holds: func(value string) bool {
		return value == "" || net.ParseIP(strings.TrimSpace(value)) != nil
	}},
	"portRange":      parses("a range of ports, such as 30000-32767", utilnet.ParsePortRange),
	"pattern=N,...":  matches("a list of PATTERN=LEVEL", `(([^=,]+=\d+)?(,|$))*`),
	"stringToString": matches("a list of KEY=VALUE", `(?s).*=.*`),
	"namedCertKey":   matches("CERT,KEY or CERT,KEY:NAME,NAME", `[^,:]+,[^,:]+(:\s*\S.*)?`),
	"urls":           {words: "a list of URLs such as https://0.0.0.0:2379, each with a port and no path", holds: areEtcdURLs},
}

func areEtcdURLs(list string) bool {
	return list == "" || list == "*" || !slices.ContainsFunc(strings.Split(list, ","), func(text string) bool {
		address, err := url.Parse(strings.TrimSpace(text))
		if err != nil || address.Scheme == "unix" || address.Scheme == "unixs" {
			return err != nil
		}
		_, _, err = net.SplitHostPort(address.Host)
		return err != nil || address.Path != "" || address.Scheme != "http" && address.Scheme != "https"
	})
}

// repeatable are the types that add up when a flag is given again.
var repeatable = []string{
	"strings", "stringArray", "stringToString", "int32Slice", "cidrs", "namedCertKey", "pattern=N,...",
	"mapStringBool", "mapStringString", "colonSeparatedMultimapStringString",
}

func (c *command) checkType(name string) {
	if !c.knows(release.Flag, name, name) {
		c.unread[name] = true
		return
	}
	kind, _ := c.Lookup(release.Flag, name)
	values, involved := c.values[name], []string{name}
	if len(values) > 1 && !slices.Contains(repeatable, kind) {
		c.add(Fault{Flags: involved, Text: "takes one value, so the program would keep only the last: give one", Grade: Refused})
	}
	if c.unread[name] {
		return
	}
	for _, value := range values {
		switch wanted, typed := types[kind]; {
		case typed && !wanted.holds(value):
			c.add(Fault{Flags: involved, Text: "must be " + wanted.words, Grade: Malformed})
			c.unread[name] = true
			return
		case kind == "stringArray" && strings.Contains(value, ","):
			c.add(Fault{Flags: involved, Text: "is not split at its commas, so this is one value: list several under repeatedArgs"})
		case kind == "strings" && (strings.Contains(value, ", ") || strings.Contains(value, " ,")):
			c.add(Fault{Flags: involved, Text: "has a space beside a comma, which becomes part of an item: remove it"})
		}
	}
}
