package devicetest_test

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/runtime"
	"github.com/gokernel/gokernel/runtime/devicetest"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

type recorder struct {
	*testing.T
	errors []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.errors = append(r.errors, fmt.Sprintf(format, args...))
}

type sample struct {
	name string
	z    [1]complex128
}

func TestCompareReportsTheFirstDifference(t *testing.T) {
	of := func(values ...float64) []sample {
		return rig.Fill(len(values), func(i int) sample { return sample{"s", [1]complex128{complex(1, values[i])}} })
	}
	onGo, others := of(math.NaN(), 0, 2), len(rig.Devices(t))-1
	for want, elsewhere := range map[string][]sample{
		"": of(-math.NaN(), 0, 2),
		"element 1 of 3 is {s [(1-0i)]}, and {s [(1+0i)]} on the Go device": of(math.NaN(), math.Copysign(0, -1), 3),
		"there are 1 elements, and 3":                                       of(0),
		"Get: the slice is not kept":                                        nil,
	} {
		r := &recorder{T: t}
		devicetest.Compare(r, func(q *runtime.Queue) []sample {
			if q.Device().Kind() == runtime.Go {
				return onGo
			}
			if elsewhere == nil {
				runtime.Get(q, []int{1})
			}
			return elsewhere
		})
		if want == "" && len(r.errors) > 0 || want != "" && (len(r.errors) != others || !strings.Contains(r.errors[0], want)) {
			t.Errorf("got %q, want %q", r.errors, want)
		}
	}
}
