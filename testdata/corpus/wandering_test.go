package corpus

import (
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestCountersThatDoNotApproachTheirBound(t *testing.T) {
	for step := range 3 {
		beside(t, func(q *runtime.Queue) [][4]uint64 {
			out := make([][4]uint64, 16)
			launchWander(q, runtime.Range(len(out)), out, 1, 9, step)
			return out
		})
	}
}
