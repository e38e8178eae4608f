// Package orbproject calls `project.WGS84.ToMercator`.
package orbproject

import (
	"github.com/paulmach/orb"
	"github.com/paulmach/orb/project"
)

var Inputs = []orb.Point{{2.35, 48.85}, {-122.4, 37.8}, {151.2, -33.9}}

//gokernel:foreach
func Site(p orb.Point) float64 { return project.WGS84.ToMercator(p)[1] }
