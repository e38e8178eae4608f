package opencl

import (
	"fmt"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// vector returns the memory of a wide access, which is known to be aligned, and its type.
func (p *printer) vector(v *ir.Value, lanes int) (place, ctype string) {
	m, t := p.memory(v.Args[0].Obj), accessType(v)
	ctype = fmt.Sprint(p.ctype(t), lanes)
	return expand("*($0$1*)($2)", m.space, ctype, p.pointer(m, v.Args[1], t)), ctype
}

func (p *printer) wideLoad(v *ir.Value) {
	place, ctype := p.vector(v, int(v.Int))
	p.printf("$0 $1 = $2;", ctype, p.name(v), place)
}

func (p *printer) wideStore(v *ir.Value) {
	place, ctype := p.vector(v, len(v.Args[2:]))
	p.printf("$0 = ($1)($2);", place, ctype, strings.Join(p.operands(v.Args[2:]), ", "))
}
