package main

import (
	"math"
	"math/rand/v2"

	"github.com/gokernel/gokernel/kernel"
)

type vec struct{ x, y, z float32 }

func (a vec) add(b vec) vec       { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) times(b vec) vec     { return vec{a.x * b.x, a.y * b.y, a.z * b.z} }
func (a vec) scale(k float32) vec { return vec{a.x * k, a.y * k, a.z * k} }
func (a vec) dot(b vec) float32   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vec) unit() vec           { return a.scale(1 / kernel.Sqrt(a.dot(a))) }
func (a vec) mirror(n vec) vec    { return a.add(n.scale(-2 * a.dot(n))) }

// inBall returns a random point within the unit sphere.
func inBall(r *rand.Rand) vec {
	for {
		if v := (vec{2*r.Float32() - 1, 2*r.Float32() - 1, 2*r.Float32() - 1}); v.dot(v) < 1 && v.dot(v) > 1e-6 {
			return v
		}
	}
}

// A material says where a ray goes next, given its direction and the outward normal.
type material interface {
	bounce(in, normal vec, r *rand.Rand) vec
}

type (
	matte struct{}
	metal struct{ roughness float32 }
	glass struct{ index float32 }
)

func (matte) bounce(_, normal vec, r *rand.Rand) vec {
	return normal.add(inBall(r).unit().scale(0.999))
}

func (m metal) bounce(in, normal vec, r *rand.Rand) vec {
	return in.mirror(normal).add(inBall(r).scale(m.roughness))
}

func (g glass) bounce(in, normal vec, r *rand.Rand) vec {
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

// A sphere holds numbers only, since a kernel cannot call an interface that is an argument. It makes its own.
type sphere struct {
	center, color       vec
	radius              float32
	roughness, refracts float32
}

func (s *sphere) material() material {
	switch {
	case s.refracts > 0:
		return glass{s.refracts}
	case s.roughness < 1:
		return metal{s.roughness}
	}
	return matte{}
}

// distance returns how far along a ray the sphere is, or infinity.
func (s *sphere) distance(from, direction vec) float32 {
	const clearance = 0.002 // of the surface that the ray has just left
	offset := from.add(s.center.scale(-1))
	middle := -offset.dot(direction)
	if square := middle*middle - offset.dot(offset) + s.radius*s.radius; square > 0 {
		for _, d := range [2]float32{middle - kernel.Sqrt(square), middle + kernel.Sqrt(square)} {
			if d > clearance {
				return d
			}
		}
	}
	return float32(math.Inf(1))
}

// light follows a ray back to the sky.
func light(scene []sphere, from, direction vec, r *rand.Rand) vec {
	tint := vec{1, 1, 1}
	for range 12 {
		hit, nearest := -1, float32(math.MaxFloat32)
		for i := range scene {
			if d := scene[i].distance(from, direction); d < nearest {
				hit, nearest = i, d
			}
		}
		if hit < 0 {
			up := min(max(direction.y, 0)*3, 1)
			return tint.times(vec{1 - 0.4*up, 0.95 - 0.2*up, 0.85 + 0.15*up})
		}
		s := &scene[hit]
		from = from.add(direction.scale(nearest))
		direction = s.material().bounce(direction, from.add(s.center.scale(-1)).unit(), r).unit()
		tint = tint.times(s.color)
	}
	return vec{}
}

var spheres = []sphere{
	{center: vec{0, -100, 0}, radius: 100, color: vec{0.5, 0.5, 0.5}, roughness: 1},
	{center: vec{-2.1, 0.97, -0.5}, radius: 1, color: vec{0.8, 0.2, 0.15}, roughness: 1},
	{center: vec{0, 1, 0}, radius: 1, color: vec{1, 1, 1}, refracts: 1.5},
	{center: vec{2.1, 0.97, -0.5}, radius: 1, color: vec{0.9, 0.75, 0.4}, roughness: 0.03},
	{center: vec{-1, 0.28, 1.5}, radius: 0.3, color: vec{0.8, 0.8, 0.85}, roughness: 0.3},
	{center: vec{1.1, 0.28, 1.6}, radius: 0.3, color: vec{0.1, 0.4, 0.7}, roughness: 1},
}
