package parallel

import "math"

// An order maps the bits of a number to an unsigned key, so that one kernel serves every type of a width.
type order[W word] struct {
	flip W // is xored into keys

	// The rest is 0 for integers.
	magnitude W // the bits other than the sign
	infinity  W // the bits of +Inf
	nan       W // the key of every NaN
	tie       W // 1 if -0 equals +0, and 0 if it is less
}

func (o order[W]) key(bits W) W {
	if bitsOf[W]() < 32 { // no float is so narrow
		return bits ^ o.flip
	}
	if bits&o.magnitude > o.infinity {
		return o.nan
	}
	if bits > o.magnitude {
		bits = bits ^ o.magnitude + o.tie // from sign and magnitude to two's complement
	}
	return bits ^ o.flip
}

// number is the inverse of an extreme order's key. For a NaN's key it gives some NaN.
func (o order[W]) number(key W) W {
	bits := key ^ o.flip
	if bits > o.magnitude {
		bits ^= o.magnitude
	}
	return bits
}

// ascending returns the order of cmp.Compare.
func ascending[W word](c class) order[W] {
	sign := W(1) << (bitsOf[W]() - 1)
	switch c {
	case signed:
		return order[W]{flip: sign}
	case floating:
		infinity := math.Float64bits(math.Inf(1))
		if bitsOf[W]() == 32 {
			infinity = uint64(math.Float32bits(float32(math.Inf(1))))
		}
		return order[W]{flip: sign, magnitude: ^sign, infinity: W(infinity), tie: 1}
	default:
		return order[W]{}
	}
}

// wide returns the order for bits that have been extended with zeros. The low bits of its keys are o's.
func (o order[W]) wide() order[uint64] {
	return order[uint64]{uint64(o.flip), uint64(o.magnitude), uint64(o.infinity), uint64(o.nan), uint64(o.tie)}
}

func (o order[W]) reversed() order[W] {
	o.flip, o.nan = ^o.flip, ^o.nan
	return o
}

// extremeOrder returns the order in which the result of the built-in min, or of max, comes first: NaN wins, and -0 is
// less than +0.
func extremeOrder[W word](c class, largest bool) order[W] {
	o := ascending[W](c)
	if largest {
		o = o.reversed()
	}
	o.nan, o.tie = 0, 0
	return o
}
