package v1alpha1

import (
	"slices"
	"strings"
	"unicode"
)

// oldSpellings are names from early releases of the operator, in lower case.
var oldSpellings = map[string]string{"karmadaaggregratedapiserver": "karmadaAggregatedAPIServer"}

// meantField finds the field that an unknown key stands for. It is certain of
// another case or an old spelling, and guesses at a typo.
func meantField(key string, fields []string) (meant string, certain bool) {
	folded := strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
	if now := oldSpellings[folded]; slices.Contains(fields, now) {
		return now, true
	}
	best := min(3, len(folded)/3+1)
	for _, name := range fields {
		if lengths := len(folded) - len(name); max(lengths, -lengths) >= best {
			continue
		}
		if distance := editDistance(folded, strings.ToLower(name)); distance < best {
			meant, best = name, distance
		}
	}
	return meant, best == 0
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal = row[j+1]
			row[j+1] = min(replace, row[j]+1, diagonal+1)
		}
	}
	return row[len(b)]
}
