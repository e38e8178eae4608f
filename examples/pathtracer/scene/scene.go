// Package scene traces rays through a tree of interface values, by recursion, as any Go program would.
package scene

import (
	"image"
	"math"
	"math/rand/v2"

	"github.com/gokernel/gokernel/kernel"
)

//go:generate go tool gokernel generate

// New returns three large balls among some hundreds of small ones.
func New() Shape {
	const radius, ground = 0.15, 1000
	r := rand.New(rand.NewPCG(1, 2))
	shapes := []Shape{
		&ball{Vec{-2.1, 1, -0.5}, Vec{0.8, 0.2, 0.15}, 1, matte{}},
		&ball{Vec{0, 1, 0}, Vec{1, 1, 1}, 1, glass{1.5}},
		&ball{Vec{2.1, 1, -0.5}, Vec{0.9, 0.75, 0.4}, 1, metal{0.03}},
	}
	for i := range 400 {
		at := Vec{0.8*float32(i%20) - 8 + r.Float32()/2, radius, 0.8*float32(i/20) - 12.5 + r.Float32()/2}
		surface := [...]material{matte{}, matte{}, metal{r.Float32() / 2}, glass{1.5}}[r.IntN(4)]
		shapes = append(shapes, &ball{at, Vec{r.Float32(), r.Float32(), r.Float32()}.scale(0.7).add(Vec{0.25, 0.25, 0.25}), radius, surface})
	}
	return join(&ball{Vec{0, -ground, 0}, Vec{0.5, 0.5, 0.5}, ground, matte{}}, tree(shapes, true))
}

// light follows a ray back to the sky.
func light(world Shape, r ray, bounces int, random *rand.Rand) Vec {
	b, distance := world.hit(r, math.MaxFloat32)
	if b == nil {
		up := min(max(r.direction.Y, 0)*3, 1)
		return Vec{1 - 0.4*up, 0.95 - 0.2*up, 0.85 + 0.15*up}
	} else if bounces == 0 {
		return Vec{}
	}
	at := r.from.add(r.direction.scale(distance))
	onward := b.surface.bounce(r.direction, at.add(b.center.scale(-1)).unit(), random).unit()
	return b.color.times(light(world, ray{at, onward}, bounces-1, random))
}

// Sample adds the light of one random ray to a pixel. Each pixel and pass has its own random numbers.
func Sample(sums []Vec, world Shape, x, y int, size image.Point, pass int) {
	const spread = 0x9e3779b97f4a7c15 // neighbors' seeds should differ in many bits
	r := rand.New(rand.NewPCG(uint64(y*size.X+x)*spread, uint64(pass)*spread))
	right := (float32(x-size.X/2) + r.Float32()) / float32(size.X)
	down := (float32(y-size.Y/2) + r.Float32()) / float32(size.X)
	sum := &sums[y*size.X+x]
	*sum = sum.add(light(world, ray{Vec{0, 1.6, 7}, Vec{right, -0.11 - down, -1}.unit()}, 12, r))
}

// Trace samples each pixel once.
//
//gokernel:kernel
func Trace(it kernel.Item, sums []Vec, world Shape, pass int) {
	Sample(sums, world, it.X(), it.Y(), image.Pt(it.Size().X, it.Size().Y), pass)
}
