package lower

import (
	"go/constant"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/verbs"
)

// A call of fmt.Sprintf or its kin has its format taken apart at generation. Each operand becomes a string, by the code
// in printer.go, and the strings are joined. A panic leaves that to the host, and unread.go leaves out unread text.

// A printCall is a call of one of fmt's functions that make text.
type printCall struct {
	fmt      *ssa.Package
	name     string
	operands []operand
	list     val // of the operands, if their number is not known
	pieces   []verbs.Piece
	spliced  int                      // how many of the last operands are numbers from the format
	format   val                      // if it varies
	formats  map[string][]verbs.Piece // all that it may then be, if they are known and wrap nothing
	problem  string                   // why the text cannot be made, if so
}

// An operand is an interface, and the most that the source says of its type.
type operand struct {
	val
	static types.Type
}

// formatting lowers such a call.
func (l *Lowering) formatting(fn *ssa.Function, args []val, result types.Type) val {
	call := l.callOf(fn)
	if call != nil && panicOf(call) != nil {
		return l.blank(result) // the panic makes its own message
	}
	c := l.newPrintCall(fn, call, args)
	switch {
	case strings.HasPrefix(c.name, "Append"):
		l.noteAppend(nil, args[0])
		return l.appendTo(args[0], l.text(c), byteType)
	case strings.HasPrefix(c.name, "Fprint"):
		text, writer := l.text(c), fn.Signature.Params().At(0).Type()
		write, _, _ := types.LookupFieldOrMethod(writer, false, nil, "Write")
		l.checkNotNil(args[0])
		return l.invoke(writer, write.(*types.Func), []val{args[0], append(text, text[2])}, result)
	case c.name == "Errorf":
		return l.newError(c, l.textIfRead(c, call), args)
	}
	return l.textIfRead(c, call)
}

// callOf returns the current instruction if it calls fn by name, or else nil.
func (l *Lowering) callOf(fn *ssa.Function) *ssa.Call {
	if call, ok := l.frame.instructionAt(l.Pos).(*ssa.Call); ok && call.Call.StaticCallee() == fn {
		return call
	}
	return nil
}

// newPrintCall reads a call's arguments. Call is nil unless it is the instruction that names fn.
func (l *Lowering) newPrintCall(fn *ssa.Function, call *ssa.Call, args []val) *printCall {
	c := &printCall{fmt: fn.Pkg, name: fn.Name()}
	fn.Pkg.Build()
	list := args[len(args)-1]
	if list[2].Op != ir.Const {
		c.list, c.problem = list, "the number of operands is not known at generation; list them in the call"
		return c
	}
	c.operands = make([]operand, list[2].Int)
	if call != nil {
		for i, v := range listed(call.Call.Args[len(args)-1]) {
			c.operands[i] = operand{l.value(v), l.typeOf(beforeInterface(v))}
		}
	}
	for i, o := range c.operands {
		if o.val == nil {
			c.operands[i] = operand{l.load(l.elem(list, l.Int(int64(i)), anyType), anyType), anyType}
		}
	}
	if !strings.HasSuffix(c.name, "f") {
		for i := range c.operands {
			c.pieces = append(c.pieces, verbs.Piece{Verb: 'v', Operand: i})
		}
		if strings.HasSuffix(c.name, "ln") {
			for i := 1; i < len(c.pieces); i++ {
				c.pieces[i].Text = " "
			}
			c.pieces = append(c.pieces, verbs.Piece{Text: "\n"})
		}
		return c
	}
	text, known := constantText(args[len(args)-2])
	var err error
	if !known && call != nil {
		if l.spliceNumbers(c, call.Call.Args[len(args)-2]) {
			return c
		}
		c.format, c.formats = args[len(args)-2], map[string][]verbs.Piece{}
		if !c.addFormats(call.Call.Args[len(args)-2], map[ssa.Value]bool{}) {
			c.formats = nil
		}
	}
	if !known {
		c.problem = "the format is not a constant; write it in the call, and pass what varies as an operand"
	} else if c.pieces, err = verbs.Parse(text, len(c.operands)); err != nil {
		c.problem = err.Error() + "; go vet explains it"
	}
	return c
}

// addFormats adds the constants among which v is chosen, and reports whether it can be nothing else.
func (c *printCall) addFormats(v ssa.Value, seen map[ssa.Value]bool) bool {
	switch v := v.(type) {
	case *ssa.Const:
		text := constant.StringVal(v.Value)
		pieces, err := verbs.Parse(text, len(c.operands))
		c.formats[text] = pieces
		return err == nil && !slices.ContainsFunc(pieces, func(p verbs.Piece) bool { return p.Verb == 'w' })
	case *ssa.Phi:
		if seen[v] {
			return true
		}
		seen[v] = true
		return !slices.ContainsFunc(v.Edges, func(edge ssa.Value) bool { return !c.addFormats(edge, seen) })
	}
	return false
}

// textAmong makes the text for whichever of these formats the call has.
func (l *Lowering) textAmong(c *printCall, formats []string) val {
	first := func() val {
		return l.text(&printCall{fmt: c.fmt, name: c.name, operands: c.operands, pieces: c.formats[formats[0]]})
	}
	if len(formats) == 1 {
		return first()
	}
	return l.choose(l.equal(stringType, c.format, l.literal(formats[0])), first, func() val { return l.textAmong(c, formats[1:]) })
}

// passesFormat reports whether fn ends in the parameters of Sprintf. Its format is a constant only where it is inlined.
func passesFormat(fn *ssa.Function) bool {
	n := len(fn.Params)
	return fn.Signature.Variadic() && n > 1 && is(fn.Params[n-2].Type(), types.IsString) && types.IsInterface(element(fn.Params[n-1].Type()))
}

func constantText(s val) (string, bool) { return ir.ConstantString(s[0], s[1], s[2]) }

// listed returns the values that a call lists for a variadic parameter, by their places.
func listed(slice ssa.Value) map[int64]ssa.Value {
	s, ok := slice.(*ssa.Slice)
	if !ok {
		return nil
	}
	array, ok := s.X.(*ssa.Alloc)
	if !ok || array.Comment != "varargs" || s.Pos().IsValid() {
		return nil
	}
	values := map[int64]ssa.Value{}
	for _, use := range *array.Referrers() {
		if at, ok := use.(*ssa.IndexAddr); ok {
			values[at.Index.(*ssa.Const).Int64()] = (*at.Referrers())[0].(*ssa.Store).Val
		}
	}
	return values
}

// beforeInterface returns the value that was converted to the interface v, or else v.
func beforeInterface(v ssa.Value) ssa.Value {
	switch v := v.(type) {
	case *ssa.MakeInterface:
		return v.X
	case *ssa.ChangeInterface:
		return v.X
	}
	return v
}

// gap returns what comes before piece number i, apart from its text: Sprint puts a space between two operands that are
// not strings.
func (l *Lowering) gap(c *printCall, i int) val {
	if i == 0 || strings.HasSuffix(c.name, "f") || strings.HasSuffix(c.name, "ln") {
		return l.literal("")
	}
	isString := func(o operand) *ir.Value {
		return l.typeTest(o.val, func(t types.Type) bool { return is(t, types.IsString) })
	}
	space := l.literal(" ")
	return val{space[0], space[1], l.Select(l.Binary(ir.Or, isString(c.operands[i-1]), isString(c.operands[i])), l.Int(0), l.Int(1))}
}

// text makes the call's text, in memory of its own.
func (l *Lowering) text(c *printCall) val {
	if c.formats != nil {
		return l.textAmong(c, slices.Sorted(maps.Keys(c.formats)))
	}
	if c.problem != "" {
		l.refuse("fmt."+c.name+" cannot run on a device here, since "+c.problem, "calls fmt."+c.name)
		return l.unknown(stringType)
	}
	var parts []val
	total := l.Int(0)
	for i, piece := range c.pieces {
		if parts = append(parts, l.gap(c, i), l.literal(piece.Text)); piece.Verb != 0 {
			parts = append(parts, l.operandText(c, piece))
		}
	}
	for _, s := range parts {
		total = l.Binary(ir.Add, total, s[2])
	}
	p, at := l.reserve(byteType, total, "text"), l.Int(0)
	for _, s := range parts {
		l.copyUp(l.elem(p, at, byteType), s, byteType, s[2])
		at = l.Binary(ir.Add, at, s[2])
	}
	return val{p[0], p[1], total}
}

// newError returns Errorf's result, in the types that fmt gives it.
func (l *Lowering) newError(c *printCall, text val, args []val) val {
	var wrapped []int
	for _, piece := range c.pieces {
		if piece.Verb == 'w' {
			wrapped = append(wrapped, piece.Operand)
		}
	}
	if c.problem != "" && c.formats == nil && !args[1][2].Is(0) {
		if format, known := constantText(args[0]); !known || strings.Contains(format, "w") {
			l.text(c) // what it wraps is not known either
		}
	}
	if wrapped == nil {
		return l.call(closure{fn: c.fmt.Prog.ImportedPackage("errors").Func("New")}, []val{text}, nil, false)
	}
	isError := func(o operand) *ir.Value {
		return l.typeTest(o.val, func(t types.Type) bool { return types.AssignableTo(t, errorType) })
	}
	name, inside := "wrapError", c.operands[wrapped[0]].val
	if o := c.operands[wrapped[0]]; len(wrapped) == 1 && !types.AssignableTo(o.static, errorType) {
		inside = l.choose(isError(o), func() val { return o.val }, func() val { return l.blank(errorType) })
	} else if len(wrapped) > 1 {
		slices.Sort(wrapped)
		list, n := l.zeroed(errorType, l.Int(int64(len(wrapped))), "wrapped"), l.Int(0)
		for _, i := range slices.Compact(wrapped) {
			l.store(l.elem(list, n, errorType), errorType, c.operands[i].val)
			n = l.Binary(ir.Add, n, l.Select(isError(c.operands[i]), l.Int(1), l.Int(0)))
		}
		name, inside = "wrapErrors", val{l.Select(l.Binary(ir.Eq, n, l.Int(0)), l.Ref(nil), list[0]), list[1], n, n}
	}
	t := c.fmt.Type(name).Type()
	p := l.reserve(t, l.Int(1), "error")
	l.store(p, t, slices.Concat(text, inside))
	return l.makeInterface(types.NewPointer(t), p)
}

// panicOf returns the panic that follows a call of Sprintf or its kin at once, and is all that uses the result.
func panicOf(call *ssa.Call) *ssa.Panic {
	fn := call.Call.StaticCallee()
	if fn == nil || fn.Pkg == nil || fn.Pkg.Pkg.Path() != "fmt" || fn.Name() != "Errorf" && !strings.HasPrefix(fn.Name(), "Sprint") {
		return nil
	}
	instrs := call.Block().Instrs
	p, ok := instrs[len(instrs)-1].(*ssa.Panic)
	if !ok || len(instrs) < 3 || instrs[len(instrs)-3] != call || beforeInterface(p.X) != call || len(*call.Referrers()) != 1 {
		return nil
	}
	return p
}

// A fault's record has room for the values of this many pieces.
const maxFaultPieces = 32

// logPanic lowers a call of log.Panic or its kin. A device has no log, so only the panic is left.
func (l *Lowering) logPanic(fn *ssa.Function, args []val) {
	sprint := fn.Prog.ImportedPackage("fmt").Func(strings.Replace(fn.Name(), "Panic", "Sprint", 1))
	l.panicFormatted(l.newPrintCall(sprint, l.callOf(fn), args))
	l.stop()
}

// panicFormatted lowers a panic with a call's text. The host formats its numbers and strings, so they need no memory.
func (l *Lowering) panicFormatted(c *printCall) {
	site := &ir.Site{What: "panic"}
	var values val
	add := func(part format.Part, v val) { site.Parts, values = append(site.Parts, part), append(values, v...) }
	if c.problem != "" || len(c.pieces) > maxFaultPieces {
		add(format.Part{Kind: format.String}, l.text(c))
		c.pieces = nil
	}
	for i, piece := range c.pieces {
		add(format.Part{Kind: format.String}, l.gap(c, i))
		add(format.Part{Kind: format.String}, l.literal(piece.Text))
		if piece.Verb == 0 {
			continue
		}
		o := c.operands[piece.Operand]
		if kind := l.hostKind(c, piece); kind != "" {
			l.reached.Printed[o.static] = true
			part := format.Part{Kind: kind}
			if !piece.Plain() || piece.Verb != 'v' && (piece.Verb != 'd' || !is(o.static, types.IsInteger)) {
				part.Verb = piece.Directive()
			}
			add(part, l.unbox(o.val, o.static)[:ir.Values(kind)])
		} else {
			add(format.Part{Kind: format.String}, l.operandText(c, piece))
		}
	}
	l.checkSite(l.Bool(false), site, values...)
}

// hostKind returns the kind of value as which the host can format a piece's operand, or "".
func (l *Lowering) hostKind(c *printCall, piece verbs.Piece) format.PartKind {
	t := c.operands[piece.Operand].static
	switch {
	case piece.Width.Starred || piece.Precision.Starred || types.IsInterface(t) || c.style(piece).method(t) != nil:
	case isBytes(t) && strings.ContainsRune(textVerbs[1:], piece.Verb):
		return format.String
	case strings.ContainsRune(verbsOf(t), piece.Verb):
		return l.partKind(t)
	}
	return ""
}

func isBytes(t types.Type) bool {
	s, ok := t.Underlying().(*types.Slice)
	return ok && types.Identical(s.Elem().Underlying(), byteType)
}
