package ir

import (
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Parse reads the text form of a function, as [Func.String] writes it. It neither simplifies nor verifies.
//
//	stage frozen                        // the default
//	global a elem=4                     // also: fixed, indirect, hasoriginal, readonly="why", go=float32
//	private tmp elem=4 count=8          // or local, tag, opaque
//	constant s elem=8 count=1 data="\x00\x00\x00\x00\x00\x00\x00\x00" ref=0:tmp
//	input n i64 length node=1           // or notnil, grid dim=1, group, scalar offset=8 size=4 signed
//	input k f32                         // a scalar, after those before it
//	entry:
//		goto loop
//	loop:
//		i i64 = phi entry:0 body:next
//		more bool = lt i n
//		if more goto body else done
//	body:
//		ok bool = lt globalid0 n
//		check ok i {index "index " int " is out of range"}
//		at i64 = elem 0 i [4]
//		x f32 = builtin k {sqrt "sqrt($0)"}
//		store &a at x
//		old i32 = atomic &a 0 1:i32 [add]
//		next i64 = add i 1 nowrap
//		goto loop
//	done:
//		return
//
// The first label and the last return may be left out. A label such as i or i.2 also sets the value's Name to i, and
// one such as v2 sets none. A value's Pos holds its line number.
//
// An operand is a label, &object, nil, true, false, a number, or a leaf such as globalid0 or computed3. A number has
// the type that the operation implies, or else i64, and a suffix such as :u32 gives a number or a leaf another type.
// A float in hexadecimal is its bits.
//
// After the operands come Int or Obj in brackets, Aux in braces, nowrap, and Targets as "-> a b". Equal text in braces
// gives the same Aux:
//
//	check, report, print   {what "text" kind ... negative "text" kind ...}, {unreachable}, or nothing
//	builtin                {name "C" single="C" min=0 max=64}
//	loadheader             {"[]int" word}
//	only                   {objects that it accepts}
//	refuse                 {"why" "does"}
func Parse(text string) (l *Listing, err error) {
	p := &parser{auxes: map[string]Aux{}, Listing: &Listing{
		Func: NewFunc(new(Unit)), values: map[string]*Value{}, blocks: map[string]*Block{}, objects: map[string]*Object{},
	}}
	p.Stage = Frozen
	defer func() {
		switch r := recover().(type) {
		case nil:
		case syntaxError:
			l, err = nil, fmt.Errorf("line %d: %s", p.line, string(r))
		default:
			panic(r)
		}
	}()
	for i, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		p.line, p.words = i+1, tokens.FindAllString(line, -1)
		if n := slices.IndexFunc(p.words, func(w string) bool { return strings.HasPrefix(w, "//") }); n >= 0 {
			p.words = p.words[:n]
		}
		if len(p.words) > 0 {
			p.statement()
			p.end()
		}
	}
	for _, step := range slices.Concat(p.edges, p.uses) {
		step()
	}
	return p.Listing, nil
}

var tokens = regexp.MustCompile(`(?:"(?:[^"\\]|\\.)*"|[^\s"{}\[\]])+|\S`)

type syntaxError string

type parser struct {
	*Listing
	line  int
	words []string // the rest of the line

	block *Block // nil before the first
	ended bool   // the block has its way out
	auxes map[string]Aux

	// A label may be used before its definition, so the rest of such a line is read at the end, edges first.
	edges, uses []func()
}

func (p *parser) fail(layout string, args ...any) { panic(syntaxError(fmt.Sprintf(layout, args...))) }

func (p *parser) later(queue *[]func(), read func()) {
	line, words := p.line, p.words
	p.words = nil
	*queue = append(*queue, func() {
		p.line, p.words = line, words
		read()
		p.end()
	})
}

func (p *parser) next() string {
	if len(p.words) == 0 {
		p.fail("the line ends too soon")
	}
	w := p.words[0]
	p.words = p.words[1:]
	return w
}

func (p *parser) accept(w string) bool {
	found := len(p.words) > 0 && p.words[0] == w
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(w string) {
	if got := p.next(); got != w {
		p.fail("%s stands where %s should", got, w)
	}
}

func (p *parser) end() {
	if len(p.words) > 0 {
		p.fail("unexpected %s", p.words[0])
	}
}

func (p *parser) integer(w string) int64 {
	n, err := strconv.ParseInt(w, 0, 64)
	if err != nil {
		p.fail("%s is not an integer", w)
	}
	return n
}

// text reads a word that may be quoted.
func (p *parser) text(w string) string {
	if !strings.HasPrefix(w, `"`) {
		return w
	}
	s, err := strconv.Unquote(w)
	if err != nil {
		p.fail("%s is badly quoted", w)
	}
	return s
}

// named returns the constant up to last that prints as w.
func named[T interface {
	~uint8
	String() string
}](p *parser, what, w string, last T) T {
	for x := range last + 1 {
		if x.String() == w {
			return x
		}
	}
	p.fail("no %s is called %s", what, w)
	return 0
}

func find[T any](p *parser, what string, labels map[string]*T, label string) *T {
	if labels[label] == nil {
		p.fail("no %s is called %s", what, label)
	}
	return labels[label]
}

func define[T any](p *parser, labels map[string]*T, label string, x *T) {
	if labels[label] != nil {
		p.fail("%s is defined twice", label)
	}
	labels[label] = x
}

func (p *parser) statement() {
	assigns := len(p.words) > 2 && p.words[2] == "="
	first := p.next()
	label, isLabel := strings.CutSuffix(first, ":")
	switch {
	case assigns:
		t := named(p, "type", p.next(), Ptr)
		p.next()
		v := p.value(p.next(), t)
		v.Name = nameOf(first)
		define(p, p.values, first, v)
	case isLabel:
		p.startBlock(label)
	case first == "stage":
		p.Stage = named(p, "stage", p.next(), Final)
	case first == "input":
		p.declareInput()
	case slices.Contains(spaceNames, first):
		p.declareObject(Space(slices.Index(spaceNames, first)))
	case first == "return" || first == "goto" || first == "if":
		b := p.current()
		p.ended = true
		p.later(&p.edges, func() { p.exit(b, first) })
	default:
		p.value(first, Void)
	}
}

func (p *parser) startBlock(label string) {
	switch {
	case p.block == nil:
		p.block = p.Blocks[0]
	case !p.ended:
		p.fail("the block before %s has no way out", label)
	default:
		p.block, p.ended = p.NewBlock(), false
	}
	define(p, p.blocks, label, p.block)
}

func (p *parser) current() *Block {
	if p.block == nil {
		p.startBlock("entry")
	} else if p.ended {
		p.fail("a new block needs a label")
	}
	return p.block
}

func (p *parser) exit(b *Block, keyword string) {
	if keyword == "if" {
		b.Cond = p.operand(p.next(), Bool)
		p.expect("goto")
		b.Link(find(p, "block", p.blocks, p.next()))
		p.expect("else")
	}
	if keyword != "return" {
		b.Link(find(p, "block", p.blocks, p.next()))
	}
}

func (p *parser) value(op string, t Type) *Value {
	at := token.Pos(p.line)
	v := p.NewValue(Value{Op: named(p, "operation", op, numOps-1), Type: t, Pos: &Pos{At: at, User: at}})
	p.current().Append(v)
	p.later(&p.uses, func() {
		if v.Op == Phi {
			p.phiOperands(v)
		}
		for p.atOperand() {
			v.Args = append(v.Args, p.operand(p.next(), impliedType(v, len(v.Args))))
		}
		p.fields(v)
	})
	return v
}

func (p *parser) atOperand() bool {
	return len(p.words) > 0 && !slices.Contains([]string{"[", "{", "nowrap", "->"}, p.words[0])
}

// phiOperands reads an operand for each predecessor. A block's first phi gives the order of its predecessors.
func (p *parser) phiOperands(v *Value) {
	var preds []*Block
	args := map[*Block]*Value{}
	for p.atOperand() {
		label, operand, _ := strings.Cut(p.next(), ":")
		from := find(p, "block", p.blocks, label)
		preds, args[from] = append(preds, from), p.operand(operand, v.Type)
	}
	b := v.Block
	if len(preds) != len(b.Preds) || slices.ContainsFunc(b.Preds, func(from *Block) bool { return args[from] == nil }) {
		p.fail("a phi needs one operand for each predecessor")
	}
	if b.Values[0] == v {
		b.Preds = preds
	}
	for _, from := range b.Preds {
		v.Args = append(v.Args, args[from])
	}
}

func (p *parser) fields(v *Value) {
	if p.accept("[") {
		switch w := p.next(); {
		case ops[v.Op].is&hasObj != 0:
			v.Obj = find(p, "object", p.objects, w)
		case v.Op == Atomic && slices.Contains(atomicNames, w):
			v.Int = int64(slices.Index(atomicNames, w))
		default:
			v.Int = p.integer(w)
		}
		p.expect("]")
	}
	if p.accept("{") {
		v.Aux = p.aux(v.Op)
	} else if ops[v.Op].aux == site {
		v.Aux = &Site{What: v.Op.String()}
	}
	v.NoWrap = p.accept("nowrap")
	if p.accept("->") {
		v.Targets = []*Object{}
		for len(p.words) > 0 {
			v.Targets = append(v.Targets, find(p, "object", p.objects, p.next()))
		}
	}
}

var leafLabel = regexp.MustCompile(`^(computed|globalid|localid|groupid)(\d+)$`)

func (p *parser) operand(w string, implied Type) *Value {
	w, suffix, typed := strings.Cut(w, ":")
	typeOr := func(t Type) Type {
		if typed {
			return named(p, "type", suffix, Ptr)
		}
		return t
	}
	switch v, leaf := p.values[w], leafLabel.FindStringSubmatch(w); {
	case v != nil && v.Op == Input:
		return p.Leaf(Input, typeOr(v.Type), v.Int)
	case v != nil:
		return v
	case leaf != nil:
		return p.Leaf(named(p, "leaf", leaf[1], GroupID), typeOr(I64), p.integer(leaf[2]))
	case w == "true" || w == "false":
		return p.Bool(w == "true")
	case w == "nil":
		return p.Ref(nil)
	case strings.HasPrefix(w, "&"):
		return p.Ref(find(p, "object", p.objects, w[1:]))
	case strings.IndexAny(w, "-0123456789") != 0:
		p.fail("no value is called %s", w)
	}
	return p.constant(w, typeOr(implied))
}

func (p *parser) constant(w string, t Type) *Value {
	if t.IsFloat() && !strings.HasPrefix(w, "0x") {
		if x, err := strconv.ParseFloat(w, int(t.Bits())); err == nil {
			return p.Float(t, x)
		}
	} else if t.IsSigned() {
		if n, err := strconv.ParseInt(w, 0, int(t.Bits())); err == nil {
			return p.Const(t, n)
		}
	} else if n, err := strconv.ParseUint(w, 0, int(t.Bits())); err == nil && t != Bool && t != Ref {
		return p.Const(t, int64(n))
	}
	p.fail("%s is not a constant of type %s", w, t)
	return nil
}
