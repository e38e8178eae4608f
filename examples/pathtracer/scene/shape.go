package scene

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/kernel"
)

type ray struct{ from, direction Vec }

// A Shape is a ball, or a tree of them.
type Shape interface {
	// hit returns the first ball that a ray meets within a distance, and how far off it is. It may be nil.
	hit(r ray, within float32) (*ball, float32)
	bounds() box
}

type ball struct {
	center, color Vec
	radius        float32
	surface       material
}

func (b *ball) hit(r ray, within float32) (*ball, float32) {
	const clearance = 0.002 // of the surface that the ray has just left
	offset := r.from.add(b.center.scale(-1))
	middle := -offset.dot(r.direction)
	if square := middle*middle - offset.dot(offset) + b.radius*b.radius; square > 0 {
		for _, d := range [2]float32{middle - kernel.Sqrt(square), middle + kernel.Sqrt(square)} {
			if clearance < d && d < within {
				return b, d
			}
		}
	}
	return nil, within
}

func (b *ball) bounds() box {
	reach := Vec{b.radius, b.radius, b.radius}
	return box{b.center.add(reach.scale(-1)), b.center.add(reach)}
}

// A fork is two shapes in a box. A ray that misses the box needs no look at them.
type fork struct {
	box
	left, right Shape
}

func (f *fork) hit(r ray, within float32) (*ball, float32) {
	if !f.meets(r, within) {
		return nil, within
	}
	left, within := f.left.hit(r, within)
	if right, d := f.right.hit(r, within); right != nil {
		return right, d
	}
	return left, within
}

type box struct{ low, high Vec }

func (b box) bounds() box { return b }

func (b *box) meets(r ray, within float32) bool {
	var near float32
	narrow := func(low, high, from, direction float32) {
		first, last := (low-from)/direction, (high-from)/direction
		if first > last {
			first, last = last, first
		}
		if first > near {
			near = first
		}
		if last < within {
			within = last
		}
	}
	narrow(b.low.X, b.high.X, r.from.X, r.direction.X)
	narrow(b.low.Y, b.high.Y, r.from.Y, r.direction.Y)
	narrow(b.low.Z, b.high.Z, r.from.Z, r.direction.Z)
	return near <= within
}

// tree halves the shapes along X and Z in turn.
func tree(shapes []Shape, alongX bool) Shape {
	if len(shapes) == 1 {
		return shapes[0]
	}
	slices.SortFunc(shapes, func(a, b Shape) int {
		if alongX {
			return cmp.Compare(a.bounds().low.X, b.bounds().low.X)
		}
		return cmp.Compare(a.bounds().low.Z, b.bounds().low.Z)
	})
	return join(tree(shapes[:len(shapes)/2], !alongX), tree(shapes[len(shapes)/2:], !alongX))
}

func join(left, right Shape) Shape {
	a, b := left.bounds(), right.bounds()
	low := Vec{min(a.low.X, b.low.X), min(a.low.Y, b.low.Y), min(a.low.Z, b.low.Z)}
	high := Vec{max(a.high.X, b.high.X), max(a.high.Y, b.high.Y), max(a.high.Z, b.high.Z)}
	return &fork{box{low, high}, left, right}
}
