package flags

import (
	"regexp"
	"strings"
)

var pathFlag = regexp.MustCompile(`(file|config|-dir|-path|-manifest|^kubelet-(certificate-authority|client-certificate|client-key))$`)

// NamesPath reports whether a flag of these programs takes a file or a folder.
func NamesPath(flag string) bool { return pathFlag.MatchString(flag) && flag != "runtime-config" }

// NamesFileToRead reports whether a flag takes a file that must exist.
func NamesFileToRead(flag string) bool {
	return NamesPath(flag) && flag != "log-file" && !strings.HasSuffix(flag, "-dir") && !strings.HasSuffix(flag, "-path")
}
