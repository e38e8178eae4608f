package interp_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/translate/internal/ir/interp"
)

// withRoutine returns a function whose routine f has the Enter e.
func withRoutine(f, main string) string {
	return `heap h elem=8; entry: ; never bool = starts {f}; if never goto f else main
		f: ; e void = enter {f};` + f + `; return; main: ; m void = enter {kernel};` + main
}

// countDown begins a routine that returns 0 for 0, and otherwise goes on with n and less.
const countDown = `n i64 = param e; last bool = eq n 0; if last goto stop else deeper
	stop: ; exit 0 {f}; return; deeper: ; less i64 = add n -1;`

func TestCallsAndClaims(t *testing.T) {
	const callWith3 = "c void = call 3 {f}; r i64 = result c; store &a 0 r"
	for _, c := range []struct {
		name string
		want [4]int64
		text string
	}{
		{"arguments and results keep their order", [4]int64{6, 5, 3, 4}, withRoutine("x i64 = param e; y i64 = param e [1]; exit y x {f}",
			"c void = call 5 6 {f}; r i64 = result c; s i64 = result c [1]; store &a 0 r; store &a 8 s")},
		{"each call has its own values", [4]int64{123, 2, 3, 4}, withRoutine(countDown+
			"inner void = call less {f}; x i64 = result inner; y i64 = mul x 10; z i64 = add y n; exit z {f}", callWith3)},
		{"each call has its own claim", [4]int64{123, 2, 3, 4}, withRoutine(countDown+`top i64 = stacktop; at i64 = claim 16 [1]; store &h at n
			inner void = call less {f}; x i64 = result inner; y i64 = mul x 10; own i64 = load &h at; z i64 = add y own; unwind top; exit z {f}`, callWith3)},
		{"the heap outlasts a call", [4]int64{7, 8, 3, 4}, withRoutine("n i64 = param e; at i64 = claim 16; store &h at n; exit at {f}",
			`c void = call 7 {f}; p i64 = result c; d void = call 8 {f}; q i64 = result d
			x i64 = load &h p; y i64 = load &h q; store &a 0 x; store &a 8 y`)},
	} {
		if got := run(t, c.text); got.err != nil || got.fault != nil || !slices.Equal(got.a, c.want[:]) {
			t.Errorf("%s: got %+v, want %v", c.name, got, c.want)
		}
	}
}

func TestAFaultInARoutineEndsTheItem(t *testing.T) {
	got := run(t, withRoutine(`check false {panic "no"}; exit {f}`, "c void = call {f}; store &a 0 9"))
	if got.fault == nil || got.fault.Message != "no" || got.a[0] != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestEndlessRecursion(t *testing.T) {
	if err := run(t, withRoutine("inner void = call {f}; exit {f}", "c void = call {f}")).err; !errors.Is(err, interp.ErrSteps) {
		t.Errorf("got %v", err)
	}
}

func TestTrapsOfClaims(t *testing.T) {
	for text, want := range map[string]string{
		"at i64 = claim 8":   "claims 8 bytes",
		"at i64 = claim -16": "claims -16 bytes",
		"at i64 = claim 16; x i64 = load &h at; store &a 0 x":                                                            "never initialised",
		"at i64 = claim 16; end i64 = elem at 2 [8]; store &h end 1":                                                     "outside h",
		"top i64 = stacktop; at i64 = claim 16 [1]; unwind top; store &h at 1":                                           "outside h",
		"at i64 = claim 16 [1]; store &h at 1; unwind at; again i64 = claim 16 [1]; x i64 = load &h again; store &a 0 x": "never initialised",
		"at i64 = claim 16; unwind at":                                                                                   "not on the stack",
	} {
		err := run(t, "heap h elem=8;"+text).err
		if trap, ok := errors.AsType[*interp.Trap](err); !ok || !strings.Contains(trap.What, want) {
			t.Errorf("%s\ngot %v, want a trap with %q", text, err, want)
		}
	}
}
