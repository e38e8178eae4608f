package eval

import (
	"errors"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/verbs"
)

// format stands for fmt.Sprintf and fmt.Errorf, on operands whose text needs no reflection.
func format(m *Machine, fn *ssa.Function, args []Value) Value {
	operands := make([]any, args[1][1].N)
	for i := range operands {
		o := formatted{m, m.load(args[1][0].plus(16*int64(i)), 16)}
		if operands[i] = o; o.method("Error") != nil {
			operands[i] = formattedError{o}
		}
	}
	pieces, err := verbs.Parse(m.text(args[0]), len(operands))
	if err != nil || slices.ContainsFunc(pieces, func(p verbs.Piece) bool { return p.Verb == 'T' }) {
		m.fail("calls fmt.%s with operands that need reflection", fn.Name())
	}
	var text string
	if fn.Name() == "Errorf" {
		err = fmt.Errorf(m.text(args[0]), operands...)
		text = err.Error()
	} else {
		text = fmt.Sprintf(m.text(args[0]), operands...)
	}
	// Where fmt finds fault with a verb, it names one of our types. It complains too if a method fails.
	if _, several := err.(interface{ Unwrap() []error }); several || strings.Contains(text, "%!") {
		m.fail("calls fmt.%s with operands that need reflection", fn.Name())
	}
	if err == nil {
		return m.newString(text)
	}
	v, t := m.newString(text), m.prog.ImportedPackage("errors").Type("errorString")
	if wrapped, ok := errors.AsType[formattedError](errors.Unwrap(err)); ok {
		v, t = append(v, wrapped.v...), fn.Pkg.Type("wrapError")
	}
	p := m.allocate(t.Type(), 1)
	copy(p.To.Words, v)
	return m.box(types.NewPointer(t.Type()), Value{p})
}

// A formatted is an interface of the machine's, for the host's fmt.
type formatted struct {
	m *Machine
	v Value
}

type formattedError struct{ formatted }

func (formattedError) Error() string { return "" } // Format comes first

// method returns the method of that name, if fmt would call it.
func (f formatted) method(name string) *types.Func {
	if f.v[0].To == nil {
		return nil
	}
	obj, _, _ := types.LookupFieldOrMethod(f.v[0].To.Type, false, nil, name)
	method, _ := obj.(*types.Func)
	if method == nil || name == "Format" {
		return method
	}
	if sig := method.Signature(); sig.Params().Len() > 0 || sig.Results().Len() != 1 || !types.Identical(sig.Results().At(0).Type(), types.Typ[types.String]) {
		return nil
	}
	return method
}

func (f formatted) Format(state fmt.State, verb rune) {
	defer func(stack []*frame) { f.m.stack = stack }(f.m.stack) // fmt recovers from a failure
	if f.v[0].To == nil || f.method("Format") != nil || verb == 'v' && state.Flag('#') {
		f.m.fail("needs reflection")
	}
	fmt.Fprintf(state, fmt.FormatString(state, verb), f.operand(strings.ContainsRune("vsqxX", verb)))
}

func (f formatted) operand(asText bool) any {
	for _, name := range []string{"Error", "String"} {
		if method := f.method(name); method != nil && asText {
			return f.m.text(f.m.invoke(f.v, method))
		}
	}
	t, v := f.m.unbox(f.v)
	switch n := numberOf(t); {
	case isString(t):
		return f.m.text(v)
	case types.Identical(t.Underlying(), types.Typ[types.Bool]):
		return v[0].N != 0
	case n.signed:
		return n.extend(v[0].N)
	case n.integer():
		return f.m.plain(v[0])
	case n.float && n.bits == 32:
		return float32(n.toFloat(v[0]))
	case n.float:
		return n.toFloat(v[0])
	}
	f.m.fail("needs reflection")
	return nil
}
