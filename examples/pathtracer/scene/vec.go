package scene

import (
	"math/rand/v2"

	"github.com/gokernel/gokernel/kernel"
)

// A Vec is a point, a direction or a color.
type Vec struct{ X, Y, Z float32 }

func (a Vec) add(b Vec) Vec       { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }
func (a Vec) times(b Vec) Vec     { return Vec{a.X * b.X, a.Y * b.Y, a.Z * b.Z} }
func (a Vec) scale(k float32) Vec { return Vec{a.X * k, a.Y * k, a.Z * k} }
func (a Vec) dot(b Vec) float32   { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }
func (a Vec) unit() Vec           { return a.scale(1 / kernel.Sqrt(a.dot(a))) }
func (a Vec) mirror(n Vec) Vec    { return a.add(n.scale(-2 * a.dot(n))) }

// inBall returns a random point within the unit sphere.
func inBall(r *rand.Rand) Vec {
	for {
		if v := (Vec{2*r.Float32() - 1, 2*r.Float32() - 1, 2*r.Float32() - 1}); v.dot(v) < 1 && v.dot(v) > 1e-6 {
			return v
		}
	}
}
