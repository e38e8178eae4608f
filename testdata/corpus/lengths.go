package corpus

import (
	"math"

	"github.com/gokernel/gokernel/kernel"
)

// Elements of size zero take no memory, so a slice can have as many as an int can count.

type nothing struct{ _ [0]int64 }

var nothings [math.MaxInt]nothing

//gokernel:kernel
func hugeLengths(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = lengthCase(name, a[it.X()], b[it.X()])
}

func lengthCase(name string, a, b uint64) uint64 {
	var all [math.MaxInt]nothing
	n, m := int(a>>1), int(b>>1)
	stored := [2][]nothing{all[:n], all[m:]} // an index that varies keeps them in memory
	s, other := stored[b&1], stored[a&1]
	switch name {
	case "compared":
		return mix(bit(len(s) > 1<<50), bit(cap(s) > 1<<50), uint64(len(s)>>49), uint64(len(s)/(1<<60)))
	case "summed": // these wrap
		return mix(bit(len(s)+len(other) < 0), bit(len(s)*4 < len(s)), bit(len(s)+1 > len(s)))
	case "resliced":
		return mix(uint64(len(s[1<<55:])), uint64(len((*[1 << 56]nothing)(s))))
	case "made":
		made := make([]nothing, int(a), int(b))
		return mix(uint64(len(made)), uint64(cap(made)), bit(made == nil))
	case "appended":
		s = append(s[:len(s):len(s)], other...)
		return mix(uint64(len(s)), uint64(cap(s)), bit(s == nil))
	case "appendedInLoop":
		var grown []nothing
		for range a & 3 {
			grown = append(grown, all[:m/4]...)
		}
		return mix(uint64(len(grown)), uint64(cap(grown)), bit(grown == nil))
	case "copied":
		clear(s)
		return uint64(copy(s, other))
	case "variable":
		stored[a&1] = nothings[n:]
		return bit(len(stored[b&1]) > 1<<50)
	case "largeArray": // it is too large for a device, but only its size is used
		var large [1 << 19]byte
		grown := append(large[:], 1)
		return mix(bit(cap(grown) >= len(grown)), uint64(len(grown[:a&7])))
	}
	panic(noSuchCase)
}

type nothingsIn struct {
	rows  [][]nothing
	other *nothingsIn
}

var launchNothings []nothing

//gokernel:kernel
func hostLengths(it kernel.Item, out []bool, in nothingsIn) {
	out[0], out[1], out[2] = len(in.rows[it.X()]) > 1<<50, len(in.other.other.rows[it.X()]) > 1<<50, len(launchNothings) > 1<<50
}

// Once its loop is unrolled, each offset of this kernel is computed from the one before, some 190 deep. The
// last loop starts from sums of as many terms.
//
//gokernel:kernel
func skipFields(it kernel.Item, out []int, text []byte) {
	var tags [48]byte
	for i := range tags {
		text = text[text[0]&1:]
		text = text[text[0]>>7:]
		tags[i] = text[0]
		text = text[text[0]&2:]
		text = text[text[0]>>6&1:]
	}
	for ; len(text) > 1; text = text[2:] {
		out[it.X()] += int(text[1]) * int(tags[it.X()])
	}
}
