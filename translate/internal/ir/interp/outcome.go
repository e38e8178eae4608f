package interp

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A Fault is a check that failed, as Go's panic is. It is a result of the kernel, and no error of the compiler's.
type Fault struct {
	Item    [3]int
	Pos     *ir.Pos
	Message string
}

// DifferentBarriers is the message of the fault that a group has if its items part ways.
const DifferentBarriers = "items of a group wait at different barriers"

// A Trap is something undefined that the function did, or a promise that it broke.
type Trap struct {
	Item  [3]int // the thread's first
	Pos   *ir.Pos
	Value string // as a listing begins it, such as "v12 add"
	What  string
}

func (t *Trap) Error() string { return fmt.Sprintf("item %v, %s: %s", t.Item, t.Value, t.What) }

// Inconclusive is the error of a run that came to something whose meaning is not settled at this stage, or that Go
// leaves open. It says what that was.
type Inconclusive string

func (why Inconclusive) Error() string { return string(why) }

// ErrSteps is the error of a run that has taken all the steps that its launch allows.
var ErrSteps = errors.New("it does not end within its limit of steps")

// An interruption ends a run. It travels as a panic, which spares each step a test.
type interruption struct{ err error }

func (t *thread) trap(in *instruction, what string, args ...any) {
	name := "branch"
	if in.op != branch {
		name = in.op.String()
	}
	panic(interruption{&Trap{t.item, in.pos, fmt.Sprintf("v%d %s", in.id, name), fmt.Sprintf(what, args...)}})
}

func giveUp(why Inconclusive) { panic(interruption{why}) }

// A taint says why a value is not to be relied on. It spreads to all that is computed from the value, and does no
// harm until that decides a branch, an address or a result.
type taint = uint8

const (
	undefined taint = 1 << iota // it was never initialised
	open                        // the interpreter cannot know it
)

// rely ends the run if a value with that taint matters.
func (t *thread) rely(in *instruction, on taint) {
	if on != 0 {
		t.tainted(in, on)
	}
}

func (t *thread) tainted(in *instruction, on taint) {
	if on&open != 0 {
		giveUp("a value that is left open")
	}
	t.trap(in, "it depends on a value that was never initialised")
}

// fail notes the fault of a Check or a Report, unless the group has one already.
func (t *thread) fail(in *instruction) {
	if in.aux == ir.Unreachable {
		t.trap(in, "it reaches code that was taken to be unreachable")
	}
	values := len(in.args) - int(in.n)
	f := &Fault{Item: t.item, Pos: t.userPos(in.pos), Message: strings.TrimPrefix(t.message(in, in.args[1:values]), "runtime error: ")}
	for dim, r := range in.args[values:] {
		f.Item[dim] = int(t.values[r])
	}
	if t.fault == nil {
		t.fault = f
	}
}

func (t *thread) message(in *instruction, args []int32) string {
	site, _ := in.aux.(*ir.Site)
	parts := site.Parts
	for _, r := range args {
		t.rely(in, t.taints[r])
	}
	if site.Negative != nil && t.values[args[0]] < 0 {
		parts = site.Negative
	}
	var text strings.Builder
	for _, p := range parts {
		var words [3]int64
		n := ir.Values(p.Kind)
		for i, r := range args[:n] {
			words[i] = t.values[r]
		}
		text.WriteString(p.Show(t.shown(in, p.Kind, words)))
		args = args[n:]
	}
	return text.String()
}

func (t *thread) shown(in *instruction, kind format.PartKind, w [3]int64) any {
	switch kind {
	case format.Int:
		return w[0]
	case format.Uint:
		return uint64(w[0])
	case format.Bool:
		return w[0] != 0
	case format.Float32:
		return single(w[0])
	case format.Float:
		return double(w[0])
	case format.Complex64:
		return complex(single(w[0]), single(w[1]))
	case format.Complex128:
		return complex(double(w[0]), double(w[1]))
	case format.String:
		var text []byte
		for i := range w[2] {
			b, taint := t.load(in, w[0], w[1]+i, ir.U8)
			t.rely(in, taint)
			text = append(text, byte(b))
		}
		return string(text)
	}
	return ""
}

// A register holds a float as its bits, and an integer extended by its type's sign.

func single(bits int64) float32  { return math.Float32frombits(uint32(bits)) }
func double(bits int64) float64  { return math.Float64frombits(uint64(bits)) }
func singleBits(x float32) int64 { return int64(math.Float32bits(x)) }
func doubleBits(x float64) int64 { return int64(math.Float64bits(x)) }

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
