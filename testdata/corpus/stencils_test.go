package corpus

import (
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

// Their slices are just long enough, so each guard must also learn from the tests at the border.
func TestFusedStencils(t *testing.T) {
	var lines, squares, cubes []layout
	for _, n := range []int{1, 10, 12} {
		lines = append(lines, layout{runtime.Range(n * n), n, n * n, n * n})
		squares = append(squares, layout{runtime.Range(n, n), n, n * n, n * n})
		cubes = append(cubes, layout{runtime.Range(n, n, n), n, n * n * n, n * n * n})
	}
	runsAs(t, "fused", "diffuseCube", launchDiffuseCube, cubes...)
	runsAs(t, "fused", "diffuseFlat", launchDiffuseFlat, lines...)
	runsAs(t, "fused", "sumPresentNeighbours", launchSumPresentNeighbours, squares...)
	runsAs(t, "fused", "sumClampedNeighbours", launchSumClampedNeighbours, squares...)
	runsAs(t, "fused", "weighWindow", launchWeighWindow, lines...)
	runsAs(t, "fused", "hashWindow", launchHashWindow, squares...)
	runsAs(t, "fused", "hashClampedWindow", launchHashClampedWindow, squares...)
}
