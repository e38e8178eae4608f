package lower

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// A library often takes a small language in a string: a path, a layout, a pattern. Where that is a constant, most of the
// library is dead code, but only a loop over the string shows it. So a call with a constant string and no unknown
// argument runs at generation, and a routine that hands a constant string to such a call is lowered for that string.

// An evaluation is a call that has been tried at generation.
type evaluation struct {
	args   []eval.Value
	result eval.Value
	used   *eval.Record // nil if it is left to the device
}

type evaluationKey struct {
	fn   *ssa.Function
	args string
}

// textKey identifies a short constant string and the memory around it, in every lowering. It is "" for any other value.
func textKey(t types.Type, v val) string {
	if !is(t, types.IsString) {
		return ""
	}
	if v[2].Is(0) {
		return `""`
	}
	if _, ok := ir.ConstantString(v[0], v[1], v[2]); !ok || len(v[0].Obj.Data) > tuning.EvaluatedText {
		return ""
	}
	return fmt.Sprintf("%s%q+%d:%d", v[0].Obj.Name, v[0].Obj.Data, v[1].Int, v[2].Int)
}

// evaluate returns a call's results, if they can be known at generation.
func (l *Lowering) evaluate(c closure, args []val) (val, bool) {
	fn := c.fn
	if c.typeArgs != nil || len(fn.FreeVars) > 0 || fn.Prog != l.config.Func.Prog || fn.Signature.Results().Len() == 0 ||
		!slices.ContainsFunc(fn.Params, func(p *ssa.Parameter) bool { return is(p.Type(), types.IsString) }) {
		return nil, false
	}
	var key strings.Builder
	for i, p := range fn.Params {
		if text := textKey(p.Type(), args[i]); text != "" {
			key.WriteString(text + " ")
		} else if is(p.Type(), types.IsInteger|types.IsBoolean) && args[i][0].Op == ir.Const {
			fmt.Fprint(&key, args[i][0].Int, " ")
		} else {
			return nil, false
		}
	}
	known, at := l.config.Hints.evaluated, evaluationKey{fn, key.String()}
	if known[at] == nil {
		e := &evaluation{args: knownArguments(args)}
		e.result, e.used = l.config.Startup.Evaluate(fn, e.args, l.runsAsWritten, func(g *ssa.Global) bool { return l.named(g) == nil })
		known[at] = e
	}
	if known[at].used == nil {
		return nil, false
	}
	v, ok := l.knownResults(known[at], fn.Signature.Results(), args)
	if ok {
		l.use(known[at].used)
	}
	return v, ok
}

// knownArguments gives strings that lie in one constant the same memory.
func knownArguments(args []val) (values []eval.Value) {
	memory := map[*ir.Object]*eval.Object{}
	for _, v := range args {
		switch o := v[0].Obj; {
		case len(v) == 1:
			values = append(values, eval.Value{{N: uint64(v[0].Int) & (1<<v[0].Type.Bits() - 1)}})
		case v[2].Is(0):
			values = append(values, make(eval.Value, 2))
		default:
			if memory[o] == nil {
				memory[o] = eval.Bytes(string(o.Data))
			}
			values = append(values, eval.Value{{To: memory[o], N: uint64(v[1].Int)}, {N: uint64(v[2].Int)}})
		}
	}
	return values
}

// runsAsWritten reports whether a device would do what fn's Go does, and nothing more.
func (l *Lowering) runsAsWritten(fn *ssa.Function) bool {
	f := declared(fn)
	if _, intrinsic := l.config.Intrinsics[f]; intrinsic || l.config.Replacements[f] != nil {
		return false
	}
	row, _ := l.row(fn)
	return row.Primitive == "" && row.Refused == "" && (row.Package == "" || l.config.Module(f.Pkg()) == "") && !row.Approximate
}

// knownResults makes constants of an evaluation's results, unless they lead to other memory than a string's.
func (l *Lowering) knownResults(e *evaluation, results *types.Tuple, args []val) (v val, ok bool) {
	words := e.result
	for result := range results.Variables() {
		y := l.layout(result.Type())
		if y.Big || y.Items {
			return nil, false
		}
		for _, s := range y.Scalars {
			switch w := words[s.Offset/8]; {
			case s.Type != ir.Ptr && w.To == nil:
				v = append(v, l.Const(s.Type, int64(w.N>>(s.Offset%8*8))))
			case s.Type == ir.Ptr && is(s.Header.Go, types.IsString):
				v = append(v, l.knownText(e, words[s.Offset/8:], args)...)
			case w == eval.Word{}:
				v = append(v, l.Ref(nil), l.Int(0))
			default:
				return nil, false
			}
		}
		words = words[(y.Size+7)/8:]
	}
	return v, true
}

// knownText returns the pointer of a string. A part of an argument stays in that argument's memory.
func (l *Lowering) knownText(e *evaluation, s eval.Value, args []val) val {
	if i := slices.IndexFunc(e.args, func(a eval.Value) bool { return a[0].To == s[0].To }); i >= 0 && s[1].N > 0 {
		return val{args[i][0], l.Int(int64(s[0].N))}
	}
	return l.literal(eval.String(s))[:2]
}

// steering returns the places of the arguments that are constant strings, and steer fn.
func steering(fn *ssa.Function, args []val) (places []int) {
	for i, p := range fn.Params {
		if textKey(p.Type(), args[i]) != "" && steers(p, map[*ssa.Parameter]bool{}) {
			places = append(places, i)
		}
	}
	return places
}

// textVariant returns the arguments for which fn gets a routine of its own, and what tells that from its others.
func (l *Lowering) textVariant(fn *ssa.Function, args []val) (places []int, variant string) {
	places, copies := steering(fn, args), l.config.Hints.calls.texts
	for _, i := range places {
		variant += fmt.Sprint(i, "=", textKey(fn.Params[i].Type(), args[i]), " ")
	}
	if places != nil && !slices.Contains(copies[fn], variant) {
		if len(copies[fn]) == tuning.TextCopies {
			return nil, ""
		}
		copies[fn] = append(copies[fn], variant)
	}
	return places, variant
}

// steers reports whether a parameter is handed on to a call whose other arguments are constants, and whose results are
// more than a string or an error. Those may decide branches.
func steers(p *ssa.Parameter, seen map[*ssa.Parameter]bool) bool {
	if seen[p] {
		return false
	}
	seen[p] = true
	return slices.ContainsFunc(*p.Referrers(), func(use ssa.Instruction) bool {
		call, ok := use.(*ssa.Call)
		if !ok || call.Call.StaticCallee() == nil {
			return false
		}
		callee, args := call.Call.StaticCallee(), call.Call.Args
		if eval.Build(callee); len(callee.Params) != len(args) {
			return false
		}
		unknown := func(a ssa.Value) bool { _, constant := a.(*ssa.Const); return !constant && a != p }
		if !slices.ContainsFunc(args, unknown) && !is(call.Type(), types.IsString) && !types.IsInterface(call.Type()) {
			return true
		}
		return steers(callee.Params[slices.Index(args, ssa.Value(p))], seen)
	})
}

// awaitsText reports whether a call should wait for the passes, which may find that one of its strings is a constant.
func (l *Lowering) awaitsText(fn *ssa.Function, args []val) bool {
	for i, p := range fn.Params {
		if is(p.Type(), types.IsString) && textKey(p.Type(), args[i]) == "" && (l.frame.steering != nil || l.losesText(l.frame, fn, args)) {
			return true
		}
	}
	return false
}

// losesText reports whether a call of fn from a frame is within another that a constant string steers, and has none in
// its place.
func (l *Lowering) losesText(fr *frame, fn *ssa.Function, args []val) bool {
	for ; fr != nil; fr = l.callerOf(fr) {
		if fr.fn == fn && slices.ContainsFunc(fr.steering, func(i int) bool { return textKey(fn.Params[i].Type(), args[i]) == "" }) {
			return true
		}
	}
	return false
}
