package corpus

import (
	"net"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestNetAddresses(t *testing.T) {
	texts := []string{"10.1.2.3", "255.255.255.255", "fd00::1", "::ffff:10.9.0.1", "10.1.2.3/20", "[::1]:80", "00:1b:63:84:45:e6", "1.2.3", ""}
	beside(t, func(q *runtime.Queue) [][4]uint64 {
		out := make([][4]uint64, len(texts))
		launchParsesAddresses(q, runtime.Range(len(out)), texts, &net.IPNet{IP: net.IPv4(10, 0, 0, 0), Mask: net.CIDRMask(8, 32)}, out)
		return out
	})
}

func TestSettingsOfGODEBUG(t *testing.T) {
	launch := func(q *runtime.Queue) []int {
		out := make([]int, 3)
		launchCountsQueryValues(q, runtime.Range(len(out)), []string{"a=1&b=x%20y&c", "b=%zz", ""}, out)
		return out
	}
	t.Setenv("GODEBUG", "urlmax=2,http2client=0")
	beside(t, launch)

	t.Setenv("GODEBUG", "http2client=0,urlmaxqueryparams=2")
	q := open(t)
	out := launch(q)
	if err := q.Wait(t.Context()); err == nil && out[0] != 0 || err != nil && !strings.Contains(err.Error(), "urlmaxqueryparams=2") {
		t.Errorf("got %v and %v", out, err)
	}
}

func TestReflectedValues(t *testing.T) {
	beside(t, func(q *runtime.Queue) []uint64 {
		a, out := make([]int64, 18), make([]uint64, 18)
		for i := range a {
			a[i] = int64(i-9) * 70_001
		}
		launchReadsReflectedValues(q, runtime.Range(len(out)), a, out)
		return out
	})
	beside(t, func(q *runtime.Queue) []uint64 {
		out := make([]uint64, 6)
		launchReadsTypeNames(q, runtime.Range(len(out)), out)
		return out
	})
	q := open(t)
	launchReadsTheWrongKind(q, runtime.Range(1), 1, make([]int64, 1))
	if q.Wait(t.Context()) == nil {
		t.Error("Int of a uint8 is no fault")
	}
}
