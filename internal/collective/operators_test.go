package collective_test

//go:generate go tool gokernel generate

// An affine map is associative under composition, and not commutative.
type affine struct{ mul, add uint32 }

//gokernel:reduce
func compose(f, g affine) affine { return affine{f.mul * g.mul, f.add*g.mul + g.add} }

//gokernel:scan
func composeAll(f, g affine) affine { return compose(f, g) }

// A stretch is too large for a run of more than one, and has padding.
type stretch struct {
	valid    bool
	from, to int
	counts   [5]int
}

// join panics unless it is given true neighbours, in order.
//
//gokernel:scan
func join(a, b stretch) stretch {
	if !a.valid || !b.valid || a.to != b.from {
		panic("not neighbours")
	}
	for i := range a.counts {
		a.counts[i] += b.counts[i]
	}
	a.to = b.to
	return a
}

//gokernel:foreach
func scaled(x int16, by float32) float32 { return float32(x) * by }

// A tally is too large for registers.
type tally [100]int32

//gokernel:scan
func merge(a, b tally) tally {
	for i := range a {
		a[i] += b[i]
	}
	return a
}
