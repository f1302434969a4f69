// This is all that an importer needs to pin a control plane. After a deliberate
// change, or an upgrade of the library, run it with UPDATE_GOLDEN=1 and review
// the difference in testdata.
package golden_test

import (
	"testing"

	"github.com/karmadagen/karmadagen/golden"
)

func TestPlane(t *testing.T) {
	golden.Spec(t, "testdata/plane.yaml", "testdata/plane.golden.yaml")
}
