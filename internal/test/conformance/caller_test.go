package conformance

import (
	"fmt"
	"go/types"
	"path"
	"strings"
)

const linesPerKernel = 3

// kernelsFor writes a kernel for each call that is not left out, after a header of so many lines.
//
// A kernel takes the function's arguments from its own parameters, so nothing about them is known at generation.
// Those that a launch cannot pass come from testdata/library. It uses every result, so none is optimised away.
func kernelsFor(calls []call, leftOut map[int]string) (source string, header int) {
	var body, table strings.Builder
	for i, c := range calls {
		if leftOut[i] == "" {
			fmt.Fprintf(&body, "\n//gokernel:kernel\nfunc call%d%s\n", i, c.kernel())
			fmt.Fprintf(&table, "\t%q: launchCall%d,\n", c.pkg.Name()+"."+c.name, i)
		}
	}
	head := "package library\n\nimport \"github.com/gokernel/gokernel/kernel\"\n"
	for _, p := range standard {
		if strings.Contains(body.String(), path.Base(strings.TrimSuffix(p, "/v2"))+".") {
			head += fmt.Sprintf("import %q\n", p)
		}
	}
	return fmt.Sprintf("%s%s\nvar launchers = map[string]any{\n%s}\n", head, &body, &table), strings.Count(head, "\n")
}

func text(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

// made holds the arguments that a kernel makes for itself.
var made = map[string]string{
	"*rand.Rand": "newRand(out)", "rand.Source": "rand.NewPCG(out.Seed, 1)", "*rand.Zipf": "rand.NewZipf(newRand(out), 1.5, 1, 99)",
	"*rand.ChaCha8":    "rand.NewChaCha8([32]byte{byte(out.Seed)})",
	"*strings.Builder": "newBuilder()", "*bytes.Buffer": "newBuffer()", "*strings.Replacer": `strings.NewReplacer("a", "b")`,
	"*strings.Reader": "strings.NewReader(sample)", "*bytes.Reader": "bytes.NewReader([]byte(sample))",
	"io.Reader": "strings.NewReader(sample)", "io.ByteReader": "strings.NewReader(sample)", "io.Writer": "out",
	"binary.ByteOrder": "binary.BigEndian", "any": "&out.Seed", "color.Color": "newColor(out)",
	"*image.Uniform": "image.NewUniform(newColor(out))", "color.Palette": "newPalette(out)", "*image.Paletted": "newPaletted(out)",
	"iter.Seq[int]": "slices.Values([]int{3, int(out.Seed), 1})", "iter.Seq2[int, int]": "slices.All([]int{3, 1})",
	"unicode.SpecialCase": "unicode.TurkishCase", "*unicode.RangeTable": "unicode.Greek",
	"[]*unicode.RangeTable": "[]*unicode.RangeTable{unicode.Greek, unicode.Nd}",

	"func(rune) bool": "isOdd", "func(int) bool": "isOdd", "func(rune) rune": "shift", "func(int, int) bool": "sameParity",
	"func(int, int) int": "cmp.Compare[int]", "func(int, int)": "out.swap", "func(color.Color) color.Color": "color.GrayModel.Convert",
	"func(io.Reader) (image.Image, error)": "nil", "func(io.Reader) (image.Config, error)": "nil",
}

// kernel returns a kernel's parameters and body, on one line.
func (c call) kernel() string {
	parameters := []string{"_ kernel.Item", "out *Results"}
	argument := func(t types.Type) string {
		if e, ok := made[text(anonymous(t))]; ok {
			return e
		}
		name := fmt.Sprint("p", len(parameters))
		parameters = append(parameters, name+" "+text(t))
		return name
	}
	sig, callee := c.instance()
	switch {
	case c.variable != "":
		callee = c.variable + "." + c.f.Name()
	case c.receiver != nil:
		callee = argument(c.receiver) + "." + c.f.Name()
	}
	var arguments, results, uses []string
	for v := range sig.Params().Variables() {
		arguments = append(arguments, argument(v.Type()))
	}
	statement := callee + "(" + strings.Join(arguments, ", ") + map[bool]string{true: "..."}[sig.Variadic()] + ")"
	for i := range sig.Results().Len() {
		results = append(results, fmt.Sprint("r", i))
		uses = append(uses, "; _ = "+results[i]+"; "+use(results[i], sig.Results().At(i).Type()))
	}
	if len(results) > 0 {
		statement = strings.Join(results, ", ") + " := " + statement
	}
	return fmt.Sprintf("(%s) { %s%s }", strings.Join(parameters, ", "), statement, strings.Join(uses, ""))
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

// instance gives a generic function int for its elements.
func (c call) instance() (sig *types.Signature, callee string) {
	sig, callee = c.f.Signature(), c.pkg.Name()+"."+c.name
	var arguments []types.Type
	var names []string
	for p := range sig.TypeParams().TypeParams() {
		t := types.Type(types.Typ[types.Int])
		if strings.HasPrefix(p.Obj().Name(), "S") {
			t = types.NewSlice(t)
		}
		arguments, names = append(arguments, t), append(names, text(t))
	}
	if arguments == nil {
		return sig, callee
	}
	instance, _ := types.Instantiate(nil, sig, arguments, false) // only validation fails
	return instance.(*types.Signature), callee + "[" + strings.Join(names, ", ") + "]"
}

// use returns statements that record a value in out.
func use(e string, t types.Type) string {
	switch text(t) {
	case "color.Color":
		return "out.color(" + e + ")"
	case "color.Model":
		return "if " + e + " != nil { out.color(" + e + ".Convert(newColor(out))) }"
	case "image.Image":
		return use(e+".Bounds().Dx()", types.Typ[types.Int])
	case "hash.Hash", "hash.Hash32", "hash.Hash64":
		return "out.hash(" + e + ")"
	}
	v := "v" + fmt.Sprint(len(e))
	switch u := t.Underlying().(type) {
	case *types.Basic:
		for info, form := range map[types.BasicInfo]string{
			types.IsBoolean: "out.flag(%s)", types.IsInteger: "out.word(uint64(%s))", types.IsString: "out.text(%s)",
			types.IsFloat: "out.float(float64(%s))", types.IsComplex: "out.float(real(%s)); out.float(imag(%[1]s))",
		} {
			if u.Info()&info != 0 {
				return fmt.Sprintf(form, e)
			}
		}
	case interface{ Elem() types.Type }:
		if _, pointer := u.(*types.Pointer); pointer {
			return fmt.Sprintf("if %s != nil { %s }", e, use("(*"+e+")", u.Elem()))
		}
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
	return "out.flag(" + e + " != nil)"
}
