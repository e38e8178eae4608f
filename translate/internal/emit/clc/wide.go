package clc

import (
	"fmt"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// vector returns the memory of a wide access, which is known to be aligned, and its type.
func (p *printer) vector(v *ir.Value, lanes int) (place, ctype string) {
	m, t := p.memory(v.Args[0].Obj), accessType(v)
	ctype = fmt.Sprint(p.ctype(t), lanes)
	qualifiers := m.space
	if p.volatile(v.Args[0].Obj) {
		qualifiers = "volatile " + qualifiers
	}
	return expand("*($0$1*)($2)", qualifiers, p.aliased(ctype), p.pointer(m, v.Args[1], t)), ctype
}

func (p *printer) wideLoad(v *ir.Value) {
	place, ctype := p.vector(v, int(v.Int))
	p.printf("$0 $1 = $2;", ctype, p.name(v), place)
}

func (p *printer) wideStore(v *ir.Value) {
	place, ctype := p.vector(v, len(v.Args[2:]))
	p.printf("$0 = ($1)($2);", place, ctype, strings.Join(p.operands(v.Args[2:]), ", "))
}

func (p *printer) wideAdd(v *ir.Value) {
	one := p.atomicFunction(ir.AtomicAdd, ir.F32, "global")
	p.printf("$0($1, $2);", p.use("go_add_four", expand(`// One request, where the runtime says that the device has it. It flushes subnormals, as in $0.
void go_add_four(global float* p, float a, float b, float c, float d)
{
#ifdef GO_VECTOR_ATOMICS
	if (fmin(fmin(fabs(a), fabs(b)), fmin(fabs(c), fabs(d))) >= 0x1p-100f) {
		asm volatile("red.global.add.v4.f32 [%0], {%1, %2, %3, %4};" : : "l"(p), "f"(a), "f"(b), "f"(c), "f"(d) : "memory");
		return;
	}
#endif
	$0(p, a);
	$0(p + 1, b);
	$0(p + 2, c);
	$0(p + 3, d);
}
`, one)), p.pointer(p.memory(v.Args[0].Obj), v.Args[1], ir.F32), strings.Join(p.operands(v.Args[2:]), ", "))
}
