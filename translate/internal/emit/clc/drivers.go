package clc

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Drivers miscompile some correct OpenCL C. What this file prints steers them clear, and is nothing to other drivers.

func (p *printer) cast(to ir.Type, operand string) string {
	if to != ir.I16 {
		return fmt.Sprintf("(%s)%s", p.ctype(to), operand)
	}
	return p.use("go_short", `// NVIDIA's assembler takes a 16-bit negation of -32768 for 32768. The empty asm keeps the arithmetic in 32 bits.
short go_short(uint x)
{
#ifdef __NV_CL_C_VERSION
	asm("" : "+r"(x));
#endif
	return (short)x;
}
`) + "(" + operand + ")"
}

func (p *printer) barrier(v *ir.Value) {
	if v.Op == ir.Rejoin {
		p.printf("$0;", p.use("go_rejoin", `// On PoCL, items must meet where they take a path with a barrier, and before they join one that skipped it.
// The gaps keep two such meetings from being merged.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define go_rejoin go_gap; barrier(CLK_LOCAL_MEM_FENCE); go_gap
#else
#define go_rejoin
#endif
`, p.gap()))
		return
	}
	p.printf("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);")
	rest := v.Block.Values[slices.Index(v.Block.Values, v)+1:]
	if v.Block.Cond != nil && !slices.ContainsFunc(rest, (*ir.Value).Writes) {
		p.printf("$0;", p.gap()) // PoCL can abort if nothing stands between a barrier and a branch
	}
}

func (p *printer) gap() string {
	return p.use("go_gap", `// An instruction that PoCL cannot remove or merge. Its version 5 crashes on an asm beside barriers.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define go_gap { volatile int gap = 0; }
#else
#define go_gap
#endif
`)
}

// wideLocalAtomic returns a function for a 64-bit atomic operation on local memory.
func (p *printer) wideLocalAtomic(operation string, t ir.Type) string {
	name := "go_" + operation + "_local_" + p.ctype(t)
	return p.use(name, expand(`// NVIDIA's assembler makes this a loop, and merges it with one that it begins. Items then fall out of step.
$0 $1(volatile local $0* p, $0 v)
{
#ifdef __NV_CL_C_VERSION
	uint together;
	asm volatile("activemask.b32 %0;" : "=r"(together) : : "memory");
	$0 old = atom_$2(p, v);
	asm volatile("bar.warp.sync %0;" : : "r"(together) : "memory");
	return old;
#else
	return atom_$2(p, v);
#endif
}
`, p.ctype(t), name, operation))
}

var (
	call        = regexp.MustCompile(`\w\(`)
	instruction = regexp.MustCompile(`\b(as_\w+|copysign|fabs|fma|fmax|fmin|mad|signbit|sqrt)\(`)
)

// callsLibrary reports whether an expression calls a built-in that is more than an instruction or two.
func callsLibrary(c string) bool { return call.MatchString(instruction.ReplaceAllString(c, "(")) }

// unknown returns a float that PoCL cannot find to be a constant. It is mixed with the top bit of the launch's number,
// which is zero. An empty asm would keep PoCL from using vectors, and it knows the ranges of the work-item functions.
func (p *printer) unknown(t ir.Type, operand string) string {
	name := "go_unknown_" + p.ctype(t)
	return p.use(name, expand(`// PoCL's library casts floats that are out of range, and its optimiser deletes the code that does so with a constant.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define $0(x) as_$1(as_$2(x) ^ -($2)($3 >> 31))
#else
#define $0(x) (x)
#endif
`, name, p.ctype(t), ctypes[t.Unsigned()], p.launch())) + "(" + operand + ")"
}

// ownCopy returns the qualifier of a variable that is assigned in several places.
func (p *printer) ownCopy() string {
	if !p.resumes {
		return ""
	}
	return p.use("go_own", `// In a loop around a barrier, PoCL 3.1 takes a variable that is only given constants to be the same in all items.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define go_own volatile
#else
#define go_own
#endif
`) + " "
}
