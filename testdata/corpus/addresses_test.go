package corpus

import (
	"net/netip"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestUnsafePointerToVariable(t *testing.T) {
	q, out := open(t), make([]bool, len(landmarks))
	launchFindsLandmark(q, runtime.Range(len(out)), &landmarks[2], out)
	wait(t, q)
	if want := []bool{false, false, true, false}; !slices.Equal(out, want) {
		t.Errorf("got %v, want %v", out, want)
	}
}

func TestDistanceToVariable(t *testing.T) {
	q, out := open(t), make([]int, len(landmarks))
	launchMeasuresToLandmark(q, runtime.Range(len(out)), &landmarks[2], out)
	wait(t, q)
	if want := []int{16, 8, 0, -8}; !slices.Equal(out, want) {
		t.Errorf("got %v, want %v", out, want)
	}
}

func TestOverlapWithVariable(t *testing.T) {
	q, out := open(t), make([][3]bool, len(landmarks))
	launchOverlapsLandmarks(q, runtime.Range(len(out)), landmarks[1:3], out)
	wait(t, q)
	if want := [][3]bool{{false, false, true}, {true, true, true}, {true, true, true}, {false, true, true}}; !slices.Equal(out, want) {
		t.Errorf("got %v, want %v", out, want)
	}
}

func TestOrderOfArguments(t *testing.T) {
	t.Setenv("GOKERNEL_VARIANT", "staged")
	for _, first := range []int{0, 4} {
		beside(t, func(q *runtime.Queue) []int32 {
			s := slices.Repeat([]int32{1}, 4*65)
			launchOrdersArguments(q, runtime.Range(4), s[64*first:][:4], s[4-first:][:4*64], 64)
			return s
		})
	}
}

func TestUnsafePointerAsKey(t *testing.T) {
	q, out := open(t), make([]int, 3)
	launchKeysByUnsafePointer(q, runtime.Range(len(out)), out)
	wait(t, q)
	if want := []int{1, 2, 3}; !slices.Equal(out, want) {
		t.Errorf("got %v, want %v", out, want)
	}
}

func TestHostHandlesComeBack(t *testing.T) {
	q, in, out := open(t), []netip.Addr{netip.MustParseAddr("1.2.3.4"), netip.IPv6Loopback()}, make([]netip.Addr, 2)
	launchMovesHandles(q, runtime.Range(len(out)), in, out)
	wait(t, q)
	if want := []netip.Addr{in[0].Next(), {}}; !slices.Equal(out, want) {
		t.Errorf("got %v, want %v", out, want)
	}
}
