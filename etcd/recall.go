package etcd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/internal/plane"
)

// The notes can be lost, be an old copy, or outlive the UIDs that they list. So the two facts in them
// that protect data are repeated on the members' claims, which go wherever the data goes.

// oldDataAnnotation marks a claim that holds data from before a restore.
const oldDataAnnotation = "karmadagen/etcd-old-data"

func (s seat) restores() []string {
	if s.claim == nil {
		return nil
	}
	return strings.Fields(s.claim.Annotations[plane.EtcdRestoresAnnotation])
}

// holdsOldData reports whether a seat's claim, which must exist, has data from before a restore.
func (c *cluster) holdsOldData(s seat) bool {
	return s.claim.Annotations[oldDataAnnotation] != "" || slices.Contains(c.notes.kept, string(s.claim.UID))
}

func (c *cluster) isMarked(s seat) bool { return slices.Equal(s.restores(), c.notes.restores) }

// recall writes the notes again if the claims or the StatefulSet show a later state. Acting on
// old notes would repeat a restore, or start on the data from before one.
func (c *cluster) recall() (step Step, behind bool, err error) {
	restores, err := c.witnessedRestores()
	if err != nil {
		return Step{}, true, err
	}
	if !slices.Equal(restores, c.notes.restores) {
		reason := "etcd's data is that of the restore " + restores[len(restores)-1] + ", and the note of that is lost: write it again"
		return c.note(c.restored(restores, c.startedWith()), reason), true, nil
	}
	// Once one claim is marked, any other that the notes do not list is younger than the restore.
	known := func(s seat) bool {
		return s.claim != nil && (c.isMarked(s) || slices.Contains(c.notes.kept, string(s.claim.UID)))
	}
	if len(restores) == 0 || c.first(known) != nil || c.first(func(s seat) bool { return s.claim != nil }) == nil {
		return Step{}, false, nil
	}
	changed := c.notes
	changed.kept = c.restored(restores, nil).kept
	return c.note(changed, "the claims were made again, as by a backup tool: "+
		"note that each may hold data from before a restore"), true, nil
}

// witnessedRestores lists the restores in the notes, and any later ones that the claims, the StatefulSet or a ready pod show.
func (c *cluster) witnessedRestores() ([]string, error) {
	restores, running := slices.Clone(c.notes.restores), []string{c.set.Annotations[restoredAnnotation]}
	for _, s := range c.seats {
		switch listed := s.restores(); {
		case len(listed) == 0, slices.Contains(restores, listed[len(listed)-1]):
		case len(restores) == 0, slices.Contains(listed, restores[len(restores)-1]):
			restores = listed
		default:
			return nil, fmt.Errorf("the claim %s is marked with the restores %s, and the ConfigMap %s or another claim with %s: "+
				"one of them is from another control plane of this name, so check which claims hold the data that you want",
				s.claim.Name, listed, c.plane.EtcdStateName(), restores)
		}
		if s.ready() {
			running = append(running, restoreOf(&s.pod.Spec))
		}
	}
	for _, id := range running {
		if id != "" && !slices.Contains(restores, id) {
			restores = append(restores, id)
		}
	}
	return restores, nil
}

// markClaim repeats the notes on a claim that lacks them.
func (c *cluster) markClaim() (step Step, needed bool) {
	s := c.first(func(s seat) bool { return s.claim != nil && s.claim.DeletionTimestamp == nil && !c.isMarked(s) })
	if s == nil {
		return Step{}, false
	}
	marks := map[string]string{plane.EtcdRestoresAnnotation: strings.Join(c.notes.restores, " ")}
	if c.holdsOldData(*s) {
		marks[oldDataAnnotation] = "true"
	}
	reason := "note on the claim " + s.claim.Name + " which of its folders is in use, in case the ConfigMap is lost"
	return patchClaim(s.claim, setAnnotations(s.claim, marks), reason), true
}
