package rollout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/internal/live"
)

// CheckNames refuses to render over someone else's object, and warns of those that another manager wrote.
func CheckNames(held *live.Snapshot, host []live.Object, adopt bool) (warnings []string, err error) {
	others := map[string][]string{}
	for _, wanted := range host {
		ref := live.RefOf(wanted)
		current := held.Get(ref)
		if current == nil || ref.Kind == "Secret" { // pki has judged those.
			continue
		}
		switch held.Owner(current) {
		case live.Foreign:
			return nil, live.NotOwned(ref)
		case live.OtherManager:
			others[live.ManagerOf(current)] = append(others[live.ManagerOf(current)], ref.String())
		}
	}
	for _, manager := range slices.Sorted(maps.Keys(others)) {
		if !adopt {
			warnings = append(warnings, fmt.Sprintf("metadata.name: %s manages the live %s, which this render would overwrite",
				cmp.Or(manager, "another controller"), strings.Join(others[manager], ", ")))
		}
	}
	return warnings, nil
}
