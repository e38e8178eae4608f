// Package software is the OpenCL C that stands in for what a device lacks.
//
// A kernel's C does each operation that has a [format.Need] through a name, such as d_add. Its generated file has a
// section of that name, which defines it as the hardware's operation. For a device that lacks the need, [Source] takes
// this package's section in its place. Generated files and the runtime may be of different releases, so a name never
// changes its meaning, and is never dropped.
//
//	f64, f64x2 ...   the type of a float64, and its vectors; F64(1.5) is a constant
//	d_NAME           an operation on float64s, or the OpenCL built-in of that name
//	f_div, f_sqrt    the exact ones on float32s
//	w_OP_SPACE_TYPE  a 64-bit atomic operation
package software

import (
	_ "embed"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gokernel/gokernel/internal/format"
)

// translated is made from package ieee and from Go's package math, by translate/internal/cmd/software.
//
//go:embed library.cl
var translated string

var library = sync.OnceValue(func() map[string]format.Section {
	file, err := format.Parse(translated)
	if err != nil {
		panic("software: " + err.Error())
	}
	sections := file.Sections()
	for name, s := range sections {
		if strings.Contains(s.Code, noinline) { // a long formula
			sections[name] = outOfLine(s)
		}
	}
	for _, s := range slices.Concat(aliases(), halves(), called()) {
		sections[s.Name] = s
	}
	return sections
})

// NeedOf returns the need that a section of that name stands for, or "".
func NeedOf(name string) format.Need {
	switch {
	case strings.HasPrefix(name, "d_") || strings.HasPrefix(name, "f64"):
		return format.Float64
	case strings.HasPrefix(name, "f_"):
		return format.ExactDivision
	case strings.HasPrefix(name, "w_"):
		return format.Atomics64
	}
	return ""
}

// Has reports whether the library has a section of that name.
func Has(name string) bool { return library()[name].Name != "" }

var constant = regexp.MustCompile(`\bF64\([-+.\de]+\)`)

// Source returns the program for a variant's entry, on a device that lacks those needs.
func Source(file *format.File, entry string, lacks []format.Need) (string, error) {
	if len(lacks) == 0 {
		return file.Source(entry)
	}
	source, err := file.SourceWith(entry, func(name string) (format.Section, bool) {
		if name == entry && slices.Contains(lacks, format.Float64) {
			s := file.Sections()[name]
			return outOfLine(s), len(arithmetic.FindAllString(s.Code, maxInlined+1)) > maxInlined
		}
		need := NeedOf(name)
		return library()[name], slices.Contains(lacks, need) || need == "" && Has(name)
	})
	if slices.Contains(lacks, format.Float64) {
		source = constant.ReplaceAllStringFunc(source, func(text string) string {
			x, err := strconv.ParseFloat(text[len("F64("):len(text)-1], 64)
			if err != nil {
				return text // for the driver to refuse
			}
			return fmt.Sprintf("%#xUL", math.Float64bits(x))
		})
	}
	return source, err
}

// aliases returns the names that need no code of their own. A float64 is its bits.
func aliases() []format.Section {
	list := []format.Section{{Name: "f64", Code: "typedef ulong f64;\n#define as_f64(x) as_ulong(x)\n"}}
	for _, n := range []string{"2", "4", "8", "16"} {
		list = append(list, format.Section{Name: "f64x" + n, Code: "typedef ulong" + n + " f64x" + n + ";\n"})
	}
	for _, a := range []struct{ name, definition string }{
		{"d_opaque", "(a) (a)"},
		{"d_sub", "(a, b) d_add(a, d_neg(b))"},
		{"d_ne", "(a, b) (!d_eq(a, b))"},
		{"d_fromint", "(a) d_fromlong(a)"},
		{"d_fromuint", "(a) d_fromulong(a)"},
		{"d_power", "(a, b) d_pow(a, b)"},
	} {
		uses := regexp.MustCompile(`d_\w+`).FindAllString(a.definition, -1)
		list = append(list, format.Section{Name: a.name, Uses: uses, Code: "#define " + a.name + a.definition + "\n"})
	}
	return list
}
