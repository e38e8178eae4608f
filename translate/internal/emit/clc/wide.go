package clc

import (
	"fmt"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A vector is the C form of a wide or partial access's elements. Drivers keep each element of a vector in a register of
// its own, and take long to sort bytes into those, so small elements are packed into words.
type vector struct {
	elem, word   ir.Type
	lanes, words int
}

func vectorOf(v *ir.Value) vector {
	t, lanes := v.Moved(), len(stored(v))
	if v.Op.HasLanes() {
		lanes = int(v.Int)
	}
	if bytes := lanes * int(t.Size()); t.Size() < 4 && bytes >= 4 && (lanes > 4 || v.Op == ir.PartialLoad || v.Op == ir.PartialStore) {
		return vector{t, ir.U32, lanes, bytes / 4}
	}
	return vector{t, t, lanes, lanes}
}

// stored returns the elements of a wide or partial store.
func stored(v *ir.Value) []*ir.Value {
	if v.Op == ir.PartialStore {
		return v.Args[3:]
	}
	return v.Args[2:]
}

// vectorType returns the type of n elements.
func (p *printer) vectorType(t ir.Type, n int) string {
	if n == 1 {
		return p.ctype(t)
	}
	if t == ir.F64 {
		name := fmt.Sprint(p.ctype(t), "x", n)
		return p.use(name, fmt.Sprintf("typedef double%d %s;\n", n, name))
	}
	return fmt.Sprint(p.ctype(t), n)
}

// element returns element number i of the variable with that name.
func (x vector) element(name string, i int) string {
	perWord := x.lanes / x.words
	if x.words > 1 {
		name += fmt.Sprintf(".s%x", i/perWord)
	}
	if perWord == 1 {
		return name
	}
	return fmt.Sprintf("(%s)(%s >> %d)", ctypes[x.elem], name, i%perWord*int(x.elem.Bits()))
}

// compose returns the vector of those elements.
func (p *printer) compose(x vector, elements []string) string {
	text := expand("($0)($1)", p.vectorType(x.elem, x.lanes), strings.Join(elements, ", "))
	if x.word != x.elem {
		return expand("as_$0($1)", p.vectorType(x.word, x.words), text)
	}
	return text
}

func (p *printer) lane(v *ir.Value) string {
	return vectorOf(v.Args[0]).element(p.name(v.Args[0]), int(v.Int))
}

// whole returns the memory of a wide access, which is known to be aligned.
func (p *printer) whole(v *ir.Value) string {
	m, x := p.memory(v.Args[0].Obj), vectorOf(v)
	qualifiers := m.space
	if p.volatile(v.Args[0].Obj) {
		qualifiers = "volatile " + qualifiers
	}
	return expand("*($0$1*)($2)", qualifiers, p.aliased(p.vectorType(x.word, x.words)), p.pointer(m, v.Args[1], x.elem))
}

func (p *printer) wideLoad(v *ir.Value) {
	x := vectorOf(v)
	if v.Op == ir.WideLoad {
		p.printf("$0 $1 = $2;", p.vectorType(x.word, x.words), p.name(v), p.whole(v))
		return
	}
	p.printf("$0 $1 = $2($3, $4);", p.vectorType(x.word, x.words), p.name(v), p.partialLoad(x),
		p.pointer(p.memory(v.Args[0].Obj), v.Args[1], x.elem), p.expression(v.Args[2]))
}

func (p *printer) wideStore(v *ir.Value) {
	x, elements := vectorOf(v), stored(v)
	var value string
	if source := copied(elements); source != nil && vectorOf(source) == x {
		value = p.name(source)
	} else {
		value = p.compose(x, p.operands(elements))
	}
	if v.Op == ir.WideStore {
		p.printf("$0 = $1;", p.whole(v), value)
		return
	}
	p.printf("$0($1, $2, $3);", p.partialStore(x), p.pointer(p.memory(v.Args[0].Obj), v.Args[1], x.elem), p.expression(v.Args[2]), value)
}

// copied returns the load whose lanes the elements are, in order, or nil.
func copied(elements []*ir.Value) *ir.Value {
	for i, e := range elements {
		if e.Op != ir.Lane || e.Int != int64(i) || e.Args[0] != elements[0].Args[0] {
			return nil
		}
	}
	return elements[0].Args[0]
}

// partialHelper declares a function for partial accesses. In its code, $0 is its name, $1 an element's type, $2 the
// vector's, $3 that for memory, $4 the test for a whole and aligned vector, and $5 the rest.
func (p *printer) partialHelper(verb string, x vector, code, rest string) string {
	name, ctype := fmt.Sprint("go_", verb, "_", p.ctype(x.elem), x.lanes), p.vectorType(x.word, x.words)
	aliased := p.aliased(ctype)
	return p.use(name, expand(code, name, p.ctype(x.elem), ctype, aliased, x.aligned(int64(x.lanes)*x.elem.Size()), rest))
}

// aligned returns a helper's test for a whole vector at a multiple of that many bytes.
func (x vector) aligned(bytes int64) string {
	return fmt.Sprintf("n >= %d && (size_t)p %% %d == 0", x.lanes, bytes)
}

// words returns a helper's memory word by word, if the vector packs small elements into several.
func (p *printer) words(x vector, qualifier string) (list []string) {
	for i := 0; i < x.words && x.words > 1 && x.word != x.elem; i++ {
		list = append(list, fmt.Sprintf("((global %s%s*)p)[%d]", qualifier, p.aliased(p.ctype(x.word)), i))
	}
	return list
}

func (p *printer) partialLoad(x vector) string {
	var elements []string
	for i := range x.lanes {
		elements = append(elements, fmt.Sprintf("n > %d ? p[%[1]d] : (%s)0", i, p.ctype(x.elem)))
	}
	var rest string
	if words := p.words(x, "const "); words != nil {
		rest = expand("\tif ($0) return ($1)($2);\n", x.aligned(x.word.Size()), p.vectorType(x.word, x.words), strings.Join(words, ", "))
	}
	return p.partialHelper("load", x, `// The first n elements, and zeros for the rest.
$2 $0(global const $1* p, int n)
{
	if ($4) return *(global const $3*)p;
$5}
`, rest+"\treturn "+p.compose(x, elements)+";\n")
}

func (p *printer) partialStore(x vector) string {
	var rest strings.Builder
	if words := p.words(x, ""); words != nil {
		fmt.Fprintf(&rest, "\tif (%s) {\n", x.aligned(x.word.Size()))
		for i, word := range words {
			fmt.Fprintf(&rest, "\t\t%s = v.s%x;\n", word, i)
		}
		rest.WriteString("\t\treturn;\n\t}\n")
	}
	for i := range x.lanes {
		fmt.Fprintf(&rest, "\tif (n > %d) p[%[1]d] = %s;\n", i, x.element("v", i))
	}
	return p.partialHelper("store", x, `// Only the first n elements are stored.
void $0(global $1* p, int n, $2 v)
{
	if ($4) {
		*(global $3*)p = v;
		return;
	}
$5}
`, rest.String())
}

func (p *printer) wideAdd(v *ir.Value) {
	one := p.atomicFunction(v, ir.AtomicAdd, ir.F32, "global")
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
