package scene

import (
	"math/rand/v2"

	"github.com/gokernel/gokernel/kernel"
)

// A material says where a ray goes next, given its direction and the outward normal.
type material interface {
	bounce(in, normal Vec, r *rand.Rand) Vec
}

type (
	matte struct{}
	metal struct{ roughness float32 }
	glass struct{ index float32 }
)

func (matte) bounce(_, normal Vec, r *rand.Rand) Vec {
	return normal.add(inBall(r).unit().scale(0.999))
}

func (m metal) bounce(in, normal Vec, r *rand.Rand) Vec {
	return in.mirror(normal).add(inBall(r).scale(m.roughness))
}

func (g glass) bounce(in, normal Vec, r *rand.Rand) Vec {
	ratio, cos := 1/g.index, -in.dot(normal)
	if cos < 0 { // on the way out
		ratio, cos, normal = g.index, -cos, normal.scale(-1)
	}
	cosOut := 1 - ratio*ratio*(1-cos*cos)
	if edge := 1 - cos; cosOut < 0 || r.Float32() < 0.04+0.96*edge*edge*edge*edge*edge {
		return in.mirror(normal)
	}
	return in.scale(ratio).add(normal.scale(ratio*cos - kernel.Sqrt(cosOut)))
}
