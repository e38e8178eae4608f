package conformance

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// A caller writes the kernels for the calls of one package.
//
// A kernel takes the function's receiver and arguments from its own parameters, so they lie in the host's memory and
// nothing about them is known at generation. It uses every result, so none is optimised away.
type caller struct {
	imports    map[string]bool
	parameters []string // of the kernel being written
}

func kernelsFor(calls []call) string {
	w := caller{imports: map[string]bool{calls[0].pkg.Path(): true, "library/host": true, "github.com/gokernel/gokernel/kernel": true}}
	var head, body strings.Builder
	for _, c := range calls {
		fmt.Fprintf(&body, "\n//gokernel:kernel\nfunc %s%s\n", c.kernelName(), w.kernel(c))
	}
	for _, path := range slices.Sorted(maps.Keys(w.imports)) {
		fmt.Fprintf(&head, "import %q\n", path)
	}
	return "package calls\n\n" + head.String() + body.String()
}

// testFor writes the test that runs those kernels beside Go.
func testFor(calls []call) string {
	var table strings.Builder
	for _, c := range calls {
		fmt.Fprintf(&table, "\t\t%q: Launch%s,\n", c.pkg.Name()+"."+c.name, c.kernelName())
	}
	return fmt.Sprintf("package calls\n\nimport (\n\t\"library/beside\"\n\t\"testing\"\n)\n\n"+
		"func TestBesideGo(t *testing.T) {\n\tbeside.Go(t, map[string]any{\n%s\t})\n}\n", &table)
}

func (c call) kernelName() string { return "Call_" + strings.ReplaceAll(c.name, ".", "_") }

func text(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

// spell is text for a type that the kernels' file is to name.
func (w *caller) spell(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		w.imports[p.Path()] = true
		return p.Name()
	})
}

// parameter gives the kernel one more, and returns its name.
func (w *caller) parameter(prefix, typ string) string {
	name := fmt.Sprint(prefix, len(w.parameters))
	w.parameters = append(w.parameters, name+" "+typ)
	return name
}

// functions holds the arguments that a kernel writes for itself, as users do, and the package that each needs.
var functions = map[string]struct{ expression, path string }{
	"func(rune) bool":               {"host.IsOdd", "library/host"},
	"func(int) bool":                {"host.IsOdd", "library/host"},
	"func(rune) rune":               {"host.Shift", "library/host"},
	"func(int, int) bool":           {"host.SameParity", "library/host"},
	"func(int, int)":                {"out.Swap", "library/host"},
	"func(int) int":                 {"func(i int) int { return int(out.Seed%9) - i }", "library/host"},
	"func(any)":                     {"func(v any) { out.Flag(v != nil) }", "library/host"},
	"func(string) string":           {"func(s string) string { return s[len(s)/2:] }", "library/host"},
	"func([]byte) []byte":           {"func(s []byte) []byte { return s[len(s)/2:] }", "library/host"},
	"func()":                        {"func() { out.Word(1) }", "library/host"},
	"func(int, int) int":            {"cmp.Compare[int]", "cmp"},
	"func() hash.Hash":              {"sha256.New", "crypto/sha256"},
	"func(color.Color) color.Color": {"color.GrayModel.Convert", "image/color"},
	"iter.Seq[int]":                 {"slices.Values([]int{3, int(out.Seed), 1})", "slices"},
	"iter.Seq2[int, int]":           {"slices.All([]int{3, int(out.Seed)})", "slices"},
}

// operands holds the type of the host's value that a package's functions get for an any.
var operands = map[string]string{"encoding/binary": "*uint64", "sort": "[]int", "container/heap": "int", "container/list": "int"}

func (w *caller) argument(c call, v *types.Var) string {
	t, path := text(anonymous(v.Type())), c.pkg.Path()
	if f, ok := functions[t]; ok {
		w.imports[f.path] = true
		return f.expression
	}
	switch {
	case t == "any" && operands[path] != "":
		return w.parameter("p", operands[path])
	case path == "fmt" && v.Name() == "format":
		return `"%5d %q"`
	case path == "fmt" && t == "[]any":
		return fmt.Sprintf("[]any{%s, %s}", w.parameter("p", "int"), w.parameter("p", "string"))
	}
	return w.parameter("p", w.spell(v.Type()))
}

// kernel returns a kernel's parameters and body.
func (w *caller) kernel(c call) string {
	w.parameters = []string{"_ kernel.Item", "out *host.Results"}
	sig, callee := w.instance(c)
	switch {
	case c.variable != "":
		callee = c.variable + "." + c.f.Name()
	case c.receiver != nil:
		callee = w.parameter("p", w.spell(c.receiver)) + "." + c.f.Name()
	}
	var arguments, results, uses []string
	for v := range sig.Params().Variables() {
		arguments = append(arguments, w.argument(c, v))
	}
	statement := callee + "(" + strings.Join(arguments, ", ") + map[bool]string{true: "..."}[sig.Variadic()] + ")"
	for i := range sig.Results().Len() {
		r, t := fmt.Sprint("r", i), sig.Results().At(i).Type()
		if results = append(results, r); opaque(t) {
			uses = append(uses, fmt.Sprintf("; %s[0] = %s", w.parameter("stored", "*[1]"+w.spell(t)), r))
		} else {
			uses = append(uses, "; _ = "+r+"; "+use(r, t))
		}
	}
	if len(results) > 0 {
		statement = strings.Join(results, ", ") + " := " + statement
	}
	return fmt.Sprintf("(%s) { %s%s }", strings.Join(w.parameters, ", "), statement, strings.Join(uses, ""))
}

// opaque reports whether t is, or points to, a struct that a kernel cannot read all of. The host gets such a result.
func opaque(t types.Type) bool {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		t = p.Elem()
	}
	s, ok := t.Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return !f.Exported() })
}

// anonymous drops the names of a function type's parameters.
func anonymous(t types.Type) types.Type {
	sig, ok := t.(*types.Signature)
	if !ok {
		return t
	}
	var parameters []*types.Var
	for v := range sig.Params().Variables() {
		parameters = append(parameters, types.NewParam(0, nil, "", v.Type()))
	}
	return types.NewSignatureType(nil, nil, nil, types.NewTuple(parameters...), sig.Results(), false)
}

// instance gives a generic function int for its elements, and hash.Hash for a hash.
func (w *caller) instance(c call) (sig *types.Signature, callee string) {
	sig, callee = c.f.Signature(), c.pkg.Name()+"."+c.name
	var arguments []types.Type
	var names []string
	for p := range sig.TypeParams().TypeParams() {
		t := types.Type(types.Typ[types.Int])
		if text(p.Constraint()) == "hash.Hash" {
			t = p.Constraint()
		} else if strings.HasPrefix(p.Obj().Name(), "S") {
			t = types.NewSlice(t)
		}
		arguments, names = append(arguments, t), append(names, w.spell(t))
	}
	if arguments == nil {
		return sig, callee
	}
	instance, _ := types.Instantiate(nil, sig, arguments, false) // only validation fails
	return instance.(*types.Signature), callee + "[" + strings.Join(names, ", ") + "]"
}

// use returns statements that record a value in out.
func use(e string, t types.Type) string {
	unlessNil := func(statement string) string { return fmt.Sprintf("if %s != nil { %s }", e, statement) }
	switch text(t) {
	case "color.Color":
		return unlessNil("out.Color(" + e + ".RGBA())")
	case "image.Image":
		return unlessNil("out.Word(uint64(" + e + ".Bounds().Dx()))")
	case "hash.Hash", "hash.Hash32", "hash.Hash64":
		return unlessNil("out.Hash(" + e + ")")
	case "cipher.Block":
		return unlessNil("out.Block(" + e + ")")
	}
	v := "v" + fmt.Sprint(len(e))
	switch u := t.Underlying().(type) {
	case *types.Basic:
		for info, form := range map[types.BasicInfo]string{
			types.IsBoolean: "out.Flag(bool(%s))", types.IsInteger: "out.Word(uint64(%s))", types.IsString: "out.Text(string(%s))",
			types.IsFloat: "out.Float(float64(%s))", types.IsComplex: "out.Float(real(%s)); out.Float(imag(%[1]s))",
		} {
			if u.Info()&info != 0 {
				return fmt.Sprintf(form, e)
			}
		}
	case *types.Chan:
	case *types.Pointer:
		return unlessNil(use("(*"+e+")", u.Elem()))
	case interface{ Elem() types.Type }:
		return fmt.Sprintf("for _, %s := range %s { %s }", v, e, use(v, u.Elem()))
	case *types.Struct:
		var uses []string
		for f := range u.Fields() {
			if f.Exported() {
				uses = append(uses, use(e+"."+f.Name(), f.Type()))
			}
		}
		return strings.Join(uses, "; ")
	case *types.Signature:
		if strings.HasPrefix(text(t), "iter.") {
			yield := u.Params().At(0).Type().(*types.Signature).Params()
			return fmt.Sprintf("for %s%s := range %s { %s }", strings.Repeat("_, ", yield.Len()-1), v, e, use(v, yield.At(yield.Len()-1).Type()))
		}
	}
	return "out.Flag(" + e + " != nil)"
}
