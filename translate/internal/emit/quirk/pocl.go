package quirk

import (
	"regexp"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/uniform"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Gap is a statement that keeps a barrier apart from what follows it.
var Gap = helper("go_gap", `// An instruction that PoCL cannot remove or merge. Its version 5 crashes on an asm beside barriers.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define $name { volatile int gap = 0; }
#else
#define $name
#endif
`)

// BarriersWithGaps returns the barriers that a [Gap] must follow. If nothing stands between a barrier and a branch,
// PoCL can abort, or send the whole group the way of its first item. Only a write is sure to stay there: the optimiser
// may unroll a loop that follows, and sink its loads under a later branch. A gap keeps PoCL from using vectors, so of
// later branches only those count at which items may part.
func BarriersWithGaps(f *ir.Func) map[*ir.Value]bool {
	if !f.Has(ir.Barrier) {
		return nil
	}
	items := uniform.Analyze(f, func(v *ir.Value) bool { return v.Op == ir.GlobalID || v.Op == ir.LocalID || v.Op.Accesses() })
	gaps := map[*ir.Value]bool{}
	for _, b := range f.Blocks {
		for i, v := range b.Values {
			switch rest := b.Values[i+1:]; {
			case v.Op != ir.Barrier:
			case b.Cond != nil:
				gaps[v] = !slices.ContainsFunc(rest, (*ir.Value).Writes)
			default:
				gaps[v] = partFirst(items, b, rest, map[*ir.Block]bool{})
			}
		}
	}
	return gaps
}

// partFirst reports whether items that run the rest of b may part before they write or meet.
func partFirst(items *uniform.Divergence, b *ir.Block, rest []*ir.Value, seen map[*ir.Block]bool) bool {
	if slices.ContainsFunc(rest, func(v *ir.Value) bool { return v.Writes() || v.Op == ir.Barrier || v.Op == ir.Rejoin }) {
		return false
	}
	return b.Cond != nil && items.Varies(b.Cond) || slices.ContainsFunc(b.Succs, func(next *ir.Block) bool {
		first := !seen[next]
		seen[next] = true
		return first && partFirst(items, next, next.Values, seen)
	})
}

// Rejoin is the statement for an [ir.Rejoin].
var Rejoin = Helper{Name: "go_rejoin", Uses: []Helper{Gap}, Code: `// On PoCL, items must meet where they take a path with a barrier, and before they join one that skipped it.
// The gaps keep two such meetings from being merged.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define go_rejoin go_gap; barrier(CLK_LOCAL_MEM_FENCE); go_gap
#else
#define go_rejoin
#endif
`}

// OwnCopy qualifies a variable that is assigned in several places, in a kernel that is a loop around one barrier.
var OwnCopy = helper("go_own", `// In a loop around a barrier, PoCL 3.1 takes a variable that is only given constants to be the same in all items.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define $name volatile
#else
#define $name
#endif
`)

var (
	call        = regexp.MustCompile(`\w\(`)
	instruction = regexp.MustCompile(`\b(as_\w+|copysign|fabs|fma|fmax|fmin|mad|signbit|sqrt)\(`)
)

// CallsLibrary reports whether an expression calls a built-in that is more than an instruction or two. Its float
// operands must be [Unknown].
func CallsLibrary(c string) bool { return call.MatchString(instruction.ReplaceAllString(c, "(")) }

// ClampZeros returns the operands of comparisons that must be [Unknown]. PoCL 3.1 makes `x < 0 ? 0 : (double)x` into
// `(double)(x <= 0 ? 0 : x)`. It and Intel's CPU runtime lose the sign of -0 there, and in `x <= 0 ? (double)x : 0` too.
// Both take a conversion between floats, anywhere in f.
func ClampZeros(f *ir.Func) map[Operand]bool {
	zeros, converts := map[Operand]bool{}, false
	for v := range f.Values() {
		converts = converts || v.Op == ir.Convert && v.Type.IsFloat() && v.Args[0].Type.IsFloat()
		if (v.Op == ir.Lt || v.Op == ir.Le) && v.Args[0].Type.IsFloat() {
			for _, a := range v.Args {
				zeros[Operand{v, a}] = mayBeZero(a)
			}
		}
	}
	if !converts {
		return nil
	}
	return zeros
}

// Unknown returns a macro that gives a float back, where no driver but NVIDIA's can find it to be a constant. Word is the unsigned
// type of its width. It is mixed with the top bit of the parameter called launch, which is zero. An empty asm would
// keep PoCL from using vectors, and it knows the ranges of the work-item functions.
func Unknown(ctype, word, launch string) Helper {
	return launchMacro(launch, "go_unknown_"+ctype, `// PoCL's library casts floats that are out of range, and its optimiser deletes the code that does so with a constant.
// It and Intel's also lose the sign of -0 in a clamp at a constant zero.
#ifndef __NV_CL_C_VERSION
#define $name(x) as_$type(as_$word(x) ^ -($word)($launch >> 31))
#else
#define $name(x) (x)
#endif
`, "$type", ctype, "$word", word)
}

// LowBits converts a float32 to an int of which at most 16 bits are used. Those are as convert_int_sat gives them.
var LowBits = Helper{Name: "go_low_bits", Code: `// The low 16 bits of x as an int. PoCL's own conversion has more tests, and slows a filter of images by a twentieth.
int go_low_bits(float x)
{
#ifdef POCL_DEVICE_ADDRESS_BITS
	x = x > -0x1p31f ? x : -0x1p31f;
	return x < 0x1p31f ? (int)x : -1;
#else
	return convert_int_sat(x);
#endif
}
`}
