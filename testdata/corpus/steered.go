package corpus

import (
	"math"
	"unsafe"

	"corpus/other"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func steered(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = steeredCase(name, a[it.X()], b[it.X()])
}

// Bias is set by the test, so a call that reads it cannot run at generation.
var Bias uint64

func biased(s string) uint64 { return uint64(len(s)) + Bias }

func ninth(s string) byte { return s[9] }

type switches struct {
	on, off bool
	n       uint64
}

func switchesOf(s string) switches { return switches{on: s != "", n: 3} }

func (s *switches) count(n uint64) {
	if n > 0 {
		s.count(n - 1)
		s.n += n
	} else if s.n == 3 {
		s.on = true
	}
}

func steeredCase(name string, a, b uint64) (r uint64) {
	switch name {
	case "paths":
		return mix(other.Follow(a, "1.22.3"), other.Follow(b, "4"), other.Follow(a^b, ""))
	case "results":
		const text = "kernel"
		f, n, err := other.Take(text, -2)
		_, _, failure := other.Take("", 0)
		return mix(uint64(f.Small), bit(f.Flag), uint64(f.Pair[a%2]), uint64(math.Float32bits(f.Ratio)), digest(f.Tail), digest(f.Made),
			bit(f.None == nil), uint64(n), bit(err == nil), digest(failure.Error()),
			uint64(uintptr(unsafe.Pointer(unsafe.StringData(f.Tail)))-uintptr(unsafe.Pointer(unsafe.StringData(text)))))
	case "variableAtLaunch":
		return biased("four") + a
	case "panics":
		if a%2 == 0 {
			return uint64(ninth("short"))
		}
		return uint64(ninth("long enough"))
	case "writtenUnderItsFlag":
		s := switchesOf("on")
		for range a % 3 {
			if s.off {
				r += 100
			}
			if s.on {
				s.off = true
			}
		}
		return r + s.n
	case "writtenByClosure":
		s := switchesOf("")
		add := func() {
			if !s.on {
				s.n += b
			}
		}
		if a%2 == 0 {
			add()
		}
		return s.n
	case "writtenInRoutine":
		s := switchesOf("")
		s.count(a % 5)
		return mix(bit(s.on), bit(s.off), s.n)
	}
	return 0
}
