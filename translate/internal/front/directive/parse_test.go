package directive

import (
	"go/parser"
	"go/token"
	"reflect"
	"strings"
	"testing"
)

var valid = map[string]*Directive{
	"//gokernel:kernel":                             {Kind: Kernel},
	"//gokernel:kernel \t":                          {Kind: Kernel},
	"//gokernel:kernel fastmath // why":             {Kind: Kernel, FastMath: true},
	"//gokernel:foreach\tname=Größe":                {Kind: Foreach, Name: "Größe"},
	"//gokernel:reduce types=float32,p.T,[4]int":    {Kind: Reduce, Types: []string{"float32", "p.T", "[4]int"}},
	"//gokernel:scan types=pair[a,b],*c name=x":     {Kind: Scan, Types: []string{"pair[a, b]", "*c"}, Name: "x"},
	"//gokernel:kernel with=P[a,b],*a.org/b.U":      {Kind: Kernel, With: []With{{Text: "P[a,b]"}, {"*a.org/b.U", true, "a.org/b", "U"}}},
	"//gokernel:intrinsic fabs":                     {Kind: Intrinsic, Builtin: "fabs"},
	"//gokernel:intrinsic sin for=a.org/b.v2/c.Sin": {Kind: Intrinsic, Builtin: "sin", ForPath: "a.org/b.v2/c", ForName: "Sin"},

	"// gokernel:kernel marks a function.": nil,
	"//\t//gokernel:kernel":                nil,
	"// gokernel: a tool":                  nil,
	"// Gokernel kernels are Go.":          nil,
	"//go:generate gokernel generate":      nil,
}

var invalid = map[string]string{
	"// gokernel:kernel":                  "exactly as //gokernel:kernel",
	"//gokernel: reduce name=F":           "exactly as //gokernel:reduce name=F",
	"/* gokernel:scan */":                 "exactly as //gokernel:scan",
	"//GoKernel:intrinsic sin":            "exactly as //gokernel:intrinsic sin",
	"//gokernel foreach":                  "exactly as //gokernel:foreach",
	"//go:kernel":                         "exactly as //gokernel:kernel",
	"//gokernal:kernel":                   "exactly as //gokernel:kernel",
	"//gokernel:":                         "unknown directive",
	"//gokernel:kernal":                   `unknown directive "//gokernel:kernal"`,
	"//gokernel:kernel fast":              `unknown option "fast"`,
	"//gokernel:kernel fastmath=false":    `unknown option "fastmath=false"`,
	"//gokernel:kernel for=a.B":           `unknown option "for=a.B"`,
	"//gokernel:kernel name=a name=b":     "given twice",
	"//gokernel:kernel name=":             "cannot name a launcher",
	"//gokernel:kernel name=func":         "cannot name a launcher",
	"//gokernel:kernel name=init":         "cannot name a launcher",
	"//gokernel:kernel types=":            "not a list of types",
	"//gokernel:kernel types=int, uint":   "not a list of types",
	"//gokernel:kernel types=int...":      "not a list of types",
	"//gokernel:kernel types=int/*x*/":    "not a list of types",
	"//gokernel:kernel types=a)(b":        "not a list of types",
	"//gokernel:kernel types=int,int":     "lists int twice",
	"//gokernel:kernel with=T,":           "not a list of types and functions",
	"//gokernel:kernel with=P[a":          "not a list of types and functions",
	"//gokernel:kernel with=./....T":      "not a list of types and functions",
	"//gokernel:intrinsic":                "needs the name",
	"//gokernel:intrinsic a(b);":          "needs the name",
	"//gokernel:intrinsic sin fastmath":   "takes only for=",
	"//gokernel:intrinsic sin for=Sin":    "names no function",
	"//gokernel:intrinsic sin for=a.b/c.": "names no function",
}

func TestParse(t *testing.T) {
	for comment, want := range valid {
		if got, err := Parse(comment); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v; want %+v", comment, got, err, want)
		}
	}
	for comment, want := range invalid {
		if got, err := Parse(comment); got != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %+v, %v; want an error with %q", comment, got, err, want)
		}
	}
}

// What a directive gives is pasted into Go and C, so it must be just what it claims to be.
func FuzzParse(f *testing.F) {
	for comment := range valid {
		f.Add(comment)
	}
	for comment := range invalid {
		f.Add(comment)
	}
	f.Fuzz(func(t *testing.T, comment string) {
		d, err := Parse(comment)
		if d == nil {
			if rest, ok := strings.CutPrefix(comment, prefix); ok && err == nil && !strings.HasPrefix(rest, " ") {
				t.Fatal("a directive was passed over in silence")
			}
			return
		}
		for _, name := range []string{d.Name, d.ForName} {
			if name != "" && !token.IsIdentifier(name) {
				t.Fatalf("%q is not an identifier", name)
			}
		}
		if strings.Trim(d.Builtin, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
			t.Fatalf("%q is not a name in C", d.Builtin)
		}
		for _, typ := range d.Types {
			file, err := parser.ParseFile(token.NewFileSet(), "", "package p; var _ []"+typ, parser.ParseComments)
			if err != nil || len(file.Decls) != 1 || len(file.Comments) != 0 {
				t.Fatalf("%q is not a type: %v", typ, err)
			}
		}
	})
}
