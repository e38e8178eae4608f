package opencl

import (
	"fmt"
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

// hideCounter follows the statement of v. It hides a loop's next counter from the driver, if that may wrap.
func (p *printer) hideCounter(v *ir.Value) {
	counts := func(a *ir.Value) bool {
		return a.Op == ir.Phi && slices.Contains(a.Args, v) && (p.compared[a] || p.compared[v])
	}
	if v.Op != ir.Add && v.Op != ir.Sub || v.Safe || v.Type != ir.I32 && v.Type != ir.I64 || !slices.ContainsFunc(v.Args, counts) {
		return
	}
	register := "r"
	if v.Type == ir.I64 {
		register = "l"
	}
	p.printf(`$0("+$1"($2));`, p.use("go_wraps", `// NVIDIA's compiler miscounts the rounds of a loop that ends when its counter wraps.
#ifdef __NV_CL_C_VERSION
#define go_wraps(counter) asm("" : counter)
#else
#define go_wraps(counter)
#endif
`), register, p.name(v))
}

func (p *printer) barrier(v *ir.Value) {
	if !v.Safe {
		p.printf("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);")
		return
	}
	p.printf("$0;", p.use("go_rejoin", `// On PoCL, items that have parted must meet before they join a path that skipped their last barrier.
// The empty asm keeps two such meetings from being merged.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define go_rejoin barrier(CLK_LOCAL_MEM_FENCE); __asm__ volatile("")
#else
#define go_rejoin
#endif
`))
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
