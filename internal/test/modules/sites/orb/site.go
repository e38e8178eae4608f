// Package orb calls `planar.PolygonContains` on the host's polygon.
package orb

import (
	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

var Inputs = []orb.Point{{1, 1}, {5, 5}, {10, 3}, {11, 3}, {-1, 0}}

var fence = orb.Polygon{{{0, 0}, {10, 0}, {10, 10}, {0, 10}, {0, 0}}, {{4, 4}, {4, 6}, {6, 6}, {6, 4}, {4, 4}}}

//gokernel:foreach
func Site(p orb.Point) bool { return planar.PolygonContains(fence, p) }
