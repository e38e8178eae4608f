package opencl

import (
	"fmt"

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
