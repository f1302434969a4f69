// Package suggest finds the name that a mistyped one was meant to be.
package suggest

import (
	"strings"
	"unicode"
)

// Nearest returns the known name that is closest to typed, or "" if none is
// close: a long name may be two edits away, a short one fewer. The first of
// equally close names wins. Case, dashes, underscores and invisible characters
// do not count, and same reports that nothing else differs.
func Nearest(typed string, known []string) (name string, same bool) {
	typed = fold(typed)
	best := min(3, len(typed)/3+1)
	for _, candidate := range known {
		folded := fold(candidate)
		if gap := len(typed) - len(folded); max(gap, -gap) >= best {
			continue
		}
		if distance := editDistance(typed, folded); distance < best {
			name, best = candidate, distance
		}
	}
	return name, best == 0
}

func fold(name string) string {
	return strings.Map(func(letter rune) rune {
		if letter == '_' || letter == '-' || unicode.IsSpace(letter) || unicode.Is(unicode.Cf, letter) {
			return -1
		}
		return unicode.ToLower(letter)
	}, name)
}

// editDistance counts the bytes to add, remove, replace or swap with their neighbour to turn a into b.
func editDistance(a, b string) int {
	// Three rows of the usual table are enough: the one being filled and the two above it.
	older, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range len(b) {
			replace := above[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, row[j]+1, above[j+1]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
