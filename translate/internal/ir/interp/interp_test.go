package interp_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/interp"
	"github.com/gokernel/gokernel/translate/internal/ir/irtest"
)

// Each function has this argument, which holds 1, 2, 3 and 4 at the start.
const prelude = "global a elem=8\n"

// An outcome is what the thread or the group at the origin did.
type outcome struct {
	a      []int64
	fault  *interp.Fault
	prints string
	err    error
}

type option func(*irtest.Case, *interp.Launch)

func inGroup(n int) option {
	return func(_ *irtest.Case, l *interp.Launch) { l.Group = [3]int{n, 1, 1} }
}

func marked(n format.Node) option {
	return func(c *irtest.Case, l *interp.Launch) { l.Nodes = map[*ir.Object]format.Node{c.Object("a"): n} }
}

// inTeam runs two teams of two threads.
func inTeam(c *irtest.Case, l *interp.Launch) {
	l.Group, l.Team = [3]int{2, 1, 1}, true
	marked(format.Node{Read: true, Written: true})(c, l)
}

func lockstep(_ *irtest.Case, l *interp.Launch) { l.Lockstep = true }
func onePlace(_ *irtest.Case, l *interp.Launch) { l.OnePlace = true }

// run takes statements that are separated by semicolons too.
func run(t *testing.T, text string, options ...option) (o outcome) {
	t.Helper()
	c := irtest.Parse(t, prelude+strings.ReplaceAll(text, ";", "\n"))
	memory := &interp.Memory{Arguments: []*interp.Argument{{Object: c.Object("a"), Base: 16, Spans: []interp.Span{{Start: 16, End: 48}}}}}
	for _, n := range []uint64{0, 0, 1, 2, 3, 4, 0} {
		memory.Bytes = binary.LittleEndian.AppendUint64(memory.Bytes, n)
	}
	l := &interp.Launch{Memory: memory, Steps: 1000, Inputs: []int64{-7}, Computed: []guard.Interval{guard.Point(5), {Lo: 1, Hi: 2}}}
	for _, set := range options {
		set(c, l)
	}
	var m interp.Machine
	m.Start(interp.Load(c.Func), l)
	if o.fault, o.err = m.Run([3]int{}); l.Team && o.err == nil {
		o.fault, o.err = m.Run([3]int{l.Group[0]})
	}
	for word := range slices.Chunk(memory.Bytes[16:48], 8) {
		o.a = append(o.a, int64(binary.LittleEndian.Uint64(word)))
	}
	o.prints = string(m.Prints)
	return o
}

// twoInstances leaves in old the instance of the iteration before the last.
const twoInstances = `stage whole; private p elem=8 count=-1
	entry: ; goto loop
	loop: ; i i64 = phi entry:5 loop:next; old ref = phi entry:nil loop:r
		r ref = alloc 1 [p]; store r 0 i; next i64 = add i 1; more bool = lt next 8; if more goto loop else done
	done: ; x i64 = load old 0; store &a 0 x`

// parted has item 0 wait at one barrier, and the others at a second.
const parted = `entry: ; first bool = eq localid0 0; if first goto one else other
	one: ; barrier; return
	other: ; barrier [1]`

// leaves has item 1 end, while the others wait.
const leaves = `entry: ; second bool = eq localid0 1; if second goto done else wait
	wait: ; barrier; goto done
	done:`

// places has scratch memory, and offsets in it or in a: the thread's own, its neighbour's, and its own among all teams.
const places = `local s elem=8 count=2 scratch; other i64 = xor localid0 1
	own i64 = elem 0 localid0 [8]; next i64 = elem 0 other [8]; apart i64 = elem 0 globalid0 [8];`

func TestEachTrapFires(t *testing.T) {
	all := format.Node{Read: true, Written: true}
	for _, c := range []struct {
		text, want string
		options    []option
	}{
		{text: "x i32 = add 2147483647 1 nowrap", want: "overflows i32"},
		{text: "x i64 = add 9223372036854775807 1 nowrap", want: "overflows i64"},
		{text: "x i64 = sub -9223372036854775807 2 nowrap", want: "overflows i64"},
		{text: "x i64 = mul -4294967296 4294967296 nowrap", want: "overflows i64"},
		{text: "x i8 = mul 16 8 nowrap", want: "overflows i8"},
		{text: "x u32 = shl 1 32 nowrap", want: "shifts 32 bits by 32"},
		{text: "x i64 = shr 1 -1 nowrap", want: "shifts 64 bits by -1"},
		{text: "x i32 = div -2147483648 -1 nowrap", want: "the least i32 by -1"},
		{text: "x u64 = rem 1 0", want: "division by zero"},
		{text: `x i64 = builtin 255:u8 {Len8 "" min=0 max=7}`, want: "outside its bounds"},

		{text: "x i64 = load &a 32", want: "offset 32 lies outside a"},
		{text: "store &a -8 1", want: "offset -8 lies outside a"},
		{text: "private p elem=4 count=2; store &p 8 1:i32", want: "outside p"},
		{text: "local s elem=4 count=2; x i32 = load &s 8", want: "outside s"},
		{text: `constant c elem=1 count=2 data="ab"; x u8 = load &c 2`, want: "outside c"},
		{text: "stage whole; private p elem=8 count=-1; r ref = alloc 2 [p]; store r 16 1", want: "outside p"},
		{text: "private p elem=8 count=2; reserve 3 [p]", want: "needs 3 elements"},
		{text: "local s elem=8 count=-1; store &s 16 1", want: "outside s", options: []option{func(c *irtest.Case, l *interp.Launch) {
			l.LocalBytes = map[*ir.Object]int64{c.Object("s"): 16}
		}}},
		{text: "x i64 = load nil 0", want: "through nil"},
		{text: "tag f; x i64 = load &f 0", want: "not memory"},
		{text: "x i64 = load &a 4", want: "8 bytes is misaligned"},
		{text: "x i64 = wideload &a 8 [2]", want: "16 bytes is misaligned"},
		{text: "widestore &a 8 1 2", want: "16 bytes is misaligned"},
		{text: "wideadd &a 4 1:f32 2 3 4", want: "16 bytes is misaligned"},

		{text: "private p elem=8; x i64 = load &p 0; y i64 = add x 1; store &a 0 y", want: "never initialised"},
		{text: "private p elem=8; store &p 0 1:i32; x i64 = load &p 0; y i64 = load &a x", want: "never initialised"},
		{text: "private p elem=8 count=2; x bool = load &p 0; store &p 8 x; y bool = load &p 8; check y", want: "never initialised"},
		{text: "private p elem=1; entry: ; x bool = load &p 0; if x goto l else r; l: ; return; r:", want: "never initialised"},
		{text: "private p elem=8; x i64 = load &p 0; y i64 = div 1 x", want: "never initialised"},
		{text: "store &a 0 computed1", want: "never initialised"},

		{text: "store &a 0 1", want: "not marked as written", options: []option{marked(format.Node{Read: true})}},
		{text: "x i64 = atomic &a 0 1 [add]", want: "not marked as written", options: []option{marked(format.Node{Read: true})}},
		{text: "x i64 = load &a 0", want: "not marked as read", options: []option{marked(format.Node{Written: true})}},
		{text: `x i64 = loadheader &a 8 {"[]int" 1}`, want: "not marked as having its headers read", options: []option{marked(all)}},
		{text: `constant c elem=1 count=1 data="a"; store &c 0 1:u8`, want: "read-only"},

		{text: "private p elem=8; r ref = select true &a &p -> p; store r 0 1", want: "a, which is not among its targets"},
		{text: "stage final; private p elem=8; r ref = select true &a &p; store r 0 1", want: "not among its targets"},
		{text: "private p elem=8; r ref = select true &a &p; o ref = only r {p}", want: "filter does not accept"},
		{text: "check false {unreachable}", want: "taken to be unreachable"},
		{text: twoInstances, want: "stale instance of p", options: []option{onePlace}},
		{text: places + "store &s 0 1", want: "writes what another thread writes", options: []option{inTeam}},
		{text: places + "store &s own 1; x i64 = load &s next", want: "writes what another thread reads", options: []option{inTeam}},
		{text: places + "store &s own 1; x u8 = load &s 7", want: "reads what another thread writes", options: []option{inTeam}},
		{text: "stage final;" + places + "store &s own 1; rejoin; x i64 = load &s next", want: "no barrier between", options: []option{inTeam}},
		{text: "stage final;" + places + "x i64 = load &s 0; rejoin; store &s own 1", want: "writes what another thread reads", options: []option{inTeam}},
		{text: places + "store &s own 0; x i64 = atomic &s 0 1 [add]", want: "updates what another thread writes", options: []option{inTeam}},
		{text: places + "x i64 = load &a next; store &a own 9", want: "race on a: it reads what another thread", options: []option{inTeam}},
		{text: places + "barrier; store &a own globalid0", want: "another team writes", options: []option{inTeam}},
		{text: places + "barrier; x i64 = load &s own; store &a apart x", want: "never initialised", options: []option{inTeam}},
		{text: parted, want: "divergent barrier", options: []option{inGroup(2), lockstep}},
		{text: leaves, want: "divergent barrier", options: []option{inGroup(3), lockstep}},
	} {
		err := run(t, c.text, c.options...).err
		if trap, ok := errors.AsType[*interp.Trap](err); !ok || !strings.Contains(trap.What, c.want) {
			t.Errorf("%s\ngot %v, want a trap with %q", c.text, err, c.want)
		}
	}
}

func TestResults(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       [4]int64
		options    []option
	}{
		{name: "the limits of no-wrap marks", want: [4]int64{-1 << 63, 1<<31 - 1, 1 << 31, -1 << 31}, text: `
			w i64 = mul -4294967296 2147483648 nowrap; x i32 = add 2147483646 1 nowrap; y u32 = shl 1 31 nowrap; z i32 = div -2147483648 -1
			xx i64 = convert x; yy i64 = convert y; zz i64 = convert z; widestore &a 0 w xx; widestore &a 16 yy zz`},
		{name: "inputs and the guard's results", want: [4]int64{249, 5, 3, 4}, text: `
			input k u8; x i64 = convert k; store &a 0 x; store &a 8 computed0`},
		{name: "phis change at once", want: [4]int64{20, 10, 3, 4}, text: `entry: ; goto loop
			loop: ; x i64 = phi entry:10 loop:y; y i64 = phi entry:20 loop:x; first bool = phi entry:true loop:false
			if first goto loop else done
			done: ; store &a 0 x; store &a 8 y`},
		{name: "wide lanes", want: [4]int64{4, 3, 3, 4}, text: `
			w i64 = wideload &a 16 [2]; x i64 = lane w [0]; y i64 = lane w [1]; widestore &a 0 y x`},
		{name: "an uninitialised value that does not matter", want: [4]int64{9, 0, 3, 4}, text: `private p elem=8
			u i64 = load &p 0; x i64 = select false u 9; store &a 0 x
			b bool = lt u 1; both bool = and false b; y i64 = select both 1 0; store &a 8 y`},
		{name: "instances are apart until they are given one place", want: [4]int64{6, 2, 3, 4}, text: twoInstances},
		{name: "a snapshot keeps what was there", want: [4]int64{3, 2, 0, 4}, text: `stage whole; private p elem=8 count=-1
			s ref = snapshot &a 8 2 [p]; at i64 = start s; store &a 16 0; second i64 = elem at 1 [8]; x i64 = load s second; store &a 0 x`},
		{name: "a pointer in a constant", want: [4]int64{'c', 2, 3, 4}, text: `constant text elem=1 count=3 data="abc"
			constant c elem=8 count=1 data="\x02\x00\x00\x00\x00\x00\x00\x00" ref=0:text
			p ptr = load &c 0; r ref = refof p; o i64 = offsetof p; b u8 = load r o; x i64 = convert b; store &a 0 x`},
		{name: "atomics", want: [4]int64{4, 9, -1, 3}, options: []option{inGroup(3)}, text: `
			old i64 = atomic &a 0 1 [add]; won bool = atomic &a 8 2 9 [cas]; x i64 = atomic &a 16 -1 [min]; store &a 24 old`},
		{name: "local memory is zeroed and shared", want: [4]int64{6, 6, 6, 6}, options: []option{inGroup(4), lockstep}, text: `
			local s elem=8; old i64 = atomic &s 0 localid0 [add]; barrier; x i64 = load &s 0; at i64 = elem 0 globalid0 [8]; store &a at x`},
		{name: "a barrier orders a team's accesses", want: [4]int64{1, 0, 3, 2}, options: []option{inTeam}, text: places + `
			store &s own globalid0; barrier; x i64 = load &s next; store &a apart x`},
		{name: "teams may share atomics, reads and a flag", want: [4]int64{9, 2, 7, 4}, options: []option{inTeam}, text: `
			x i64 = load &a 8; old i64 = atomic &a 0 x [add]; store &a 16 7`},
		{name: "copies of one barrier are the same", want: [4]int64{1, 2, 3, 4}, options: []option{inGroup(2)}, text: strings.ReplaceAll(parted, "[1]", "")},
		{name: "an item may end before a barrier", want: [4]int64{1, 2, 3, 4}, options: []option{inGroup(3)}, text: leaves},
	} {
		if got := run(t, c.text, c.options...); got.err != nil || got.fault != nil || !slices.Equal(got.a, c.want[:]) {
			t.Errorf("%s: got %+v, want %v", c.name, got, c.want)
		}
	}
}

func TestFaults(t *testing.T) {
	const index = `{index "index " int " of " int negative "index " int}`
	for _, c := range []struct {
		text, want string
		first      int64 // of a
		options    []option
	}{
		{text: "check false 5 3 " + index + "; store &a 0 9", want: "[0 0 0] index 5 of 3", first: 1},
		{text: "check false -5 3 " + index, want: "[0 0 0] index -5", first: 1},
		{text: "check false 5 3 2:i32 1:i32 [2] " + index, want: "[2 1 0] index 5 of 3", first: 1},
		{text: "stage final; report false 5 3 " + index + "; store &a 0 9", want: "[0 0 0] index 5 of 3", first: 9},
		{text: "barrier; ok bool = lt localid0 2; check ok 5 3 " + index, want: "[2 0 0] index 5 of 3", first: 1, options: []option{inGroup(4)}},
		{text: parted, want: "[1 0 0] " + interp.DifferentBarriers, first: 1, options: []option{inGroup(2)}},
	} {
		got := run(t, c.text, c.options...)
		if got.fault == nil || fmt.Sprint(got.fault.Item, " ", got.fault.Message) != c.want || got.a[0] != c.first {
			t.Errorf("%s\ngot %+v with %+v, want %q", c.text, got, got.fault, c.want)
		}
	}
}

func TestPrints(t *testing.T) {
	got := run(t, `constant c elem=1 count=3 data="abc"
		print localid0 0.5:f32 &c 1 2 {print "" int " " float32 " " string "\n"}`, inGroup(2))
	if want := "0 0.5 bc\n1 0.5 bc\n"; got.prints != want {
		t.Errorf("got %+v, want %q", got, want)
	}
}

func TestInconclusive(t *testing.T) {
	for _, text := range []string{
		"stage inlining; p void = pending {call}",
		`stage whole; refuse {"why"}`,
		"x i32 = convert 3e9:f64; store &a 0 x",
		"x u64 = convert -1:f32; store &a 0 x",
		`x i64 = builtin 1 2 {hadd "hadd($0, $1)"}; store &a 0 x`,
	} {
		if _, ok := errors.AsType[interp.Inconclusive](run(t, text).err); !ok {
			t.Errorf("%s is not inconclusive", text)
		}
	}
}

func TestEndlessLoop(t *testing.T) {
	if err := run(t, "entry: ; goto loop; loop: ; goto loop").err; !errors.Is(err, interp.ErrSteps) {
		t.Errorf("got %v", err)
	}
}
