package opencl

import (
	"fmt"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A slice may start anywhere, and a wide access must be aligned, so each asks about the slice's start.
// The offset from there is known to be aligned.

func (p *printer) vector(t ir.Type, lanes int) string { return fmt.Sprint(p.ctype(t), lanes) }

func (p *printer) wideLoad(v *ir.Value) {
	m := p.memory(v.Args[0].Obj)
	vector := p.vector(v.Type, int(v.Int))
	name := "go_load_" + vector + "_" + strings.Fields(m.space)[0]
	p.use(name, expand("$0 $1(size_t start, $2 const $3* p) { return start % sizeof($0) == 0 ? *($2 const $0*)p : vload$4(0, p); }\n",
		vector, name, strings.Fields(m.space)[0], p.ctype(v.Type), fmt.Sprint(v.Int)))
	p.printf("$0 $1 = $2($3, $4);", vector, p.name(v), name, start(m), p.pointer(m, v.Args[1], v.Type))
}

func (p *printer) wideStore(v *ir.Value) {
	m, lanes := p.memory(v.Args[0].Obj), v.Args[2:]
	t := lanes[0].Type
	vector := p.vector(t, len(lanes))
	name := "go_store_" + vector + "_" + strings.Fields(m.space)[0]
	p.use(name, expand("void $1(size_t start, $2 $3* p, $0 v) { if (start % sizeof($0) == 0) *($2 $0*)p = v; else vstore$4(v, 0, p); }\n",
		vector, name, strings.Fields(m.space)[0], p.ctype(t), fmt.Sprint(len(lanes))))
	p.printf("$0($1, $2, ($3)($4));", name, start(m), p.pointer(m, v.Args[1], t), vector, strings.Join(p.operands(lanes), ", "))
}

func start(m *memory) string { return "(size_t)" + m.name }
