package mapping

import (
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A family is built-ins of OpenCL C 1.2 that have the same forms.
type family struct {
	names string
	on    string // the Go types that T can be

	// Each form is the operands and then the result. U and I are the unsigned and signed integers of T's width,
	// and W is the integer of T's sign and twice its width.
	forms []string
}

const (
	floats   = "float32 float64"
	narrow   = "int8 uint8 int16 uint16 int32 uint32"
	integers = narrow + " int64 uint64"
	numbers  = floats + " " + integers
)

var families = []family{
	{`acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi degrees erf erfc exp exp2 exp10
		expm1 fabs floor length lgamma log log2 log10 log1p logb normalize radians rint round rsqrt sign sin sinh sinpi
		sqrt tan tanh tanpi tgamma trunc`, floats, []string{"T T"}},
	{`atan2 atan2pi copysign distance dot fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder step`,
		floats, []string{"T T T"}},
	{"fma mad mix smoothstep", floats, []string{"T T T T"}},
	{"ldexp pown rootn", floats, []string{"T int32 T"}},
	{"ilogb", floats, []string{"T int32"}},
	{"nan", floats, []string{"U T"}},
	{"isfinite isinf isnan isnormal signbit", floats, []string{"T bool", "T int32"}},
	{"isequal isgreater isgreaterequal isless islessequal islessgreater isnotequal isordered isunordered",
		floats, []string{"T T bool", "T T int32"}},
	{`fast_length fast_normalize half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_recip
		half_rsqrt half_sin half_sqrt half_tan native_cos native_exp native_exp2 native_exp10 native_log native_log2
		native_log10 native_recip native_rsqrt native_sin native_sqrt native_tan`, "float32", []string{"T T"}},
	{"fast_distance half_divide half_powr native_divide native_powr", "float32", []string{"T T T"}},

	{"clz popcount", integers, []string{"T T", "T int64"}},
	{"abs", integers, []string{"T U", "T T"}},
	{"abs_diff", integers, []string{"T T U"}},
	{"add_sat hadd mul_hi rhadd rotate sub_sat", integers, []string{"T T T"}},
	{"mad_hi mad_sat", integers, []string{"T T T T"}},
	{"mul24", "int32 uint32", []string{"T T T"}},
	{"mad24", "int32 uint32", []string{"T T T T"}},
	{"upsample", narrow, []string{"T U W"}},

	{"max min", numbers, []string{"T T T"}},
	{"bitselect clamp", numbers, []string{"T T T T"}},
	{"select", numbers, []string{"T T I T", "T T U T"}},
}

var cTypes = map[string]string{
	"int8": "char", "int16": "short", "int32": "int", "int64": "long", "float32": "float",
	"uint8": "uchar", "uint16": "ushort", "uint32": "uint", "uint64": "ulong", "float64": "double",
}

var conversion = regexp.MustCompile(`^(?:as_([a-z]+)|convert_([a-z]+)(_sat)?(?:_rt[eznp])?)$`)

// familyOf finds the built-in of that name.
func familyOf(name string) (family, bool) {
	for _, f := range families {
		if slices.Contains(strings.Fields(f.names), name) {
			return f, true
		}
	}
	m := conversion.FindStringSubmatch(name)
	for to, c := range cTypes {
		switch {
		case m == nil:
		case m[1] == c:
			sameWidth := slices.DeleteFunc(strings.Fields(numbers), func(t string) bool { return width(t) != width(to) })
			return family{name, strings.Join(sameWidth, " "), []string{"T " + to}}, true
		case m[2] == c && (m[3] == "" || !strings.HasPrefix(to, "float")): // only integers saturate
			return family{name, numbers, []string{"T " + to}}, true
		}
	}
	return family{}, false
}

func width(t string) string { return strings.TrimLeft(t, "floatuin") }

// has reports whether some form on some type is those operands and result.
func (f family) has(signature []string) bool {
	for t := range strings.FieldsSeq(f.on) {
		bits, _ := strconv.Atoi(width(t))
		wide := strings.TrimSuffix(t, width(t)) + strconv.Itoa(2*bits)
		letters := strings.NewReplacer("T", t, "U", "uint"+width(t), "I", "int"+width(t), "W", wide)
		for _, form := range f.forms {
			if letters.Replace(form) == strings.Join(signature, " ") {
				return true
			}
		}
	}
	return false
}

// String gives the forms in Go's terms.
func (f family) String() string {
	var forms []string
	for _, form := range f.forms {
		parts := strings.Fields(form)
		last := len(parts) - 1
		forms = append(forms, fmt.Sprintf("func(%s) %s", strings.Join(parts[:last], ", "), parts[last]))
	}
	text := strings.Join(forms, " or ")
	where := ", where T is " + strings.ReplaceAll(f.on, " ", " | ")
	for _, letter := range [][2]string{{"U", "unsigned, of T's width"}, {"I", "signed, of T's width"}, {"W", "twice as wide"}} {
		if strings.Contains(text, letter[0]) {
			where += " and " + letter[0] + " is " + letter[1]
		}
	}
	return text + where
}

// Intrinsic returns the row that turns a function of that signature into the OpenCL built-in of that name.
//
// A receiver is operand $0. The built-in takes it if it is a number and the signature fits no other way.
// A generic signature must fit for every type that its one type parameter allows.
func Intrinsic(name string, sig *types.Signature) (Row, error) {
	f, ok := familyOf(name)
	if !ok {
		return Row{}, fmt.Errorf("%q is not a built-in of OpenCL C 1.2 that takes numbers and returns one", name)
	}
	operands := slices.Collect(sig.Params().Variables())
	first := 0
	if sig.Recv() != nil {
		if first = 1; !f.fits(operands, sig) {
			first, operands = 0, slices.Insert(operands, 0, sig.Recv())
		}
	}
	if !f.fits(operands, sig) {
		return Row{}, fmt.Errorf("the built-in %s is %v; it cannot be %s", name, f, signatureOf(sig))
	}
	var arguments []string
	for i, v := range operands {
		argument := "$" + strconv.Itoa(first+i)
		if c := cTypes[scalar(v.Type(), nil)]; c != "" { // overloading goes by the exact type
			argument = "(" + c + ")" + argument
		}
		arguments = append(arguments, argument)
	}
	c := name + "(" + strings.Join(arguments, ", ") + ")"
	if scalar(sig.Results().At(0).Type(), nil) == "bool" {
		c = "(" + c + " != 0)"
	}
	return Row{Name: name, Signature: signatureOf(sig), C: c}, nil
}

func (f family) fits(operands []*types.Var, sig *types.Signature) bool {
	if sig.Results().Len() != 1 {
		return false
	}
	arguments := []types.Type{nil}
	for _, list := range []*types.TypeParamList{sig.TypeParams(), sig.RecvTypeParams()} {
		if list.Len() == 1 && len(terms(list.At(0).Constraint())) > 0 {
			arguments = terms(list.At(0).Constraint())
		}
	}
	for _, argument := range arguments {
		var signature []string
		for _, v := range operands {
			signature = append(signature, scalar(v.Type(), argument))
		}
		if !f.has(append(signature, scalar(sig.Results().At(0).Type(), argument))) {
			return false
		}
	}
	return true
}

// terms lists the types that a constraint names.
func terms(constraint types.Type) (list []types.Type) {
	switch t := constraint.Underlying().(type) {
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			list = append(list, terms(embedded)...)
		}
	case *types.Union:
		for term := range t.Terms() {
			list = append(list, terms(term.Type())...)
		}
	default:
		list = append(list, t)
	}
	return list
}

// scalar names the number or bool that t is on a device, with argument in place of a type parameter.
func scalar(t, argument types.Type) string {
	if _, generic := types.Unalias(t).(*types.TypeParam); generic && argument != nil {
		t = argument
	}
	basic, ok := t.Underlying().(*types.Basic)
	if !ok {
		return "?"
	}
	switch kind := basic.Kind(); kind {
	case types.Int:
		return "int64"
	case types.Uint, types.Uintptr:
		return "uint64"
	default:
		return types.Typ[kind].Name() // not byte or rune
	}
}
