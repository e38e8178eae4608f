// Package directive reads the //gokernel: comments of a file, and checks the functions that they mark.
package directive

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// A Kind is the word after "//gokernel:".
type Kind string

// The kinds of directive.
const (
	Kernel    Kind = "kernel"
	Foreach   Kind = "foreach"
	Reduce    Kind = "reduce"
	Scan      Kind = "scan"
	Sort      Kind = "sort"
	Intrinsic Kind = "intrinsic"
	Replace   Kind = "replace"
)

// Launches reports whether the directive gives its function a launcher.
func (k Kind) Launches() bool { return k != Intrinsic && k != Replace }

const prefix = "//gokernel:"

// A Directive is one comment, parsed.
type Directive struct {
	Kind      Kind
	Name      string   // name=
	FastMath  bool     // fastmath
	ExactMath bool     // exactmath
	Target    string   // what a function replaces
	Types     []string // types=, each a type in Go's syntax
	With      []With   // with=
	Frozen    []string // frozen=, each as import/path.v
	Builtin   string   // an intrinsic's OpenCL name
	ForPath   string   // for=, up to the last dot
	ForName   string   // and after it
}

var (
	cName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

	// nearMiss matches a whole comment that was surely meant as a directive, and no prose about one.
	nearMiss = regexp.MustCompile(`^(?://+|/\*)\s*(?:(?i:go-?kern[ae]l)(?:\s*:\s*|\s+)|go:)` +
		`((?:kernel|foreach|reduce|scan|sort|intrinsic(?:\s+\w+)?|replace\s+\S+\.\w+)(?:\s+(?:fastmath|exactmath|\w+=\S+))*)\s*(?:\*/|\s//.*)?$`)
)

// Parse reads a comment, markers included. It returns nil and no error for an ordinary comment.
func Parse(comment string) (*Directive, error) {
	text, ok := strings.CutPrefix(comment, prefix)
	if !ok || strings.HasPrefix(text, " ") {
		if m := nearMiss.FindStringSubmatch(comment); m != nil {
			return nil, fmt.Errorf("this comment is not a directive; write it exactly as %s%s", prefix, m[1])
		}
		return nil, nil
	}
	text, _, _ = strings.Cut(text, " //")
	words := strings.Fields(text)
	if len(words) == 0 {
		words = []string{""}
	}
	d := &Directive{Kind: Kind(words[0])}
	options := words[1:]
	switch d.Kind {
	case Kernel, Foreach, Reduce, Scan, Sort:
	case Intrinsic:
		if len(options) == 0 || !cName.MatchString(options[0]) {
			return nil, errors.New("an intrinsic needs the name of an OpenCL function, as in //gokernel:intrinsic native_sin")
		}
		d.Builtin, options = options[0], options[1:]
	case Replace:
		if len(options) != 1 || !strings.Contains(options[0], ".") {
			return nil, errors.New("name the one function to replace, as in //gokernel:replace import/path.Func, or import/path.Type.Method")
		}
		d.Target, options = options[0], nil
	default:
		return nil, fmt.Errorf("unknown directive %q; the directives are kernel, foreach, reduce, scan, sort, intrinsic and replace",
			prefix+words[0])
	}
	var problems []error
	seen := map[string]bool{}
	for _, option := range options {
		key, _, _ := strings.Cut(option, "=")
		if seen[key] {
			problems = append(problems, fmt.Errorf("option %q is given twice", key))
			continue
		}
		seen[key] = true
		problems = append(problems, d.set(option))
	}
	if d.FastMath && d.ExactMath {
		problems = append(problems, errors.New("fastmath and exactmath exclude each other; keep one"))
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Directive) set(option string) error {
	key, value, _ := strings.Cut(option, "=")
	switch {
	case d.Kind == Intrinsic && key == "for":
		dot := strings.LastIndex(value, ".")
		if dot < 1 || !token.IsIdentifier(value[dot+1:]) {
			return fmt.Errorf("%q names no function; write it as for=import/path.Func", option)
		}
		d.ForPath, d.ForName = value[:dot], value[dot+1:]
	case d.Kind == Intrinsic:
		return fmt.Errorf("unknown option %q; an intrinsic takes only for=", option)
	case option == "fastmath":
		d.FastMath = true
	case option == "exactmath":
		d.ExactMath = true
	case key == "name":
		if !token.IsIdentifier(value) || value == "_" || value == "init" || value == "main" {
			return fmt.Errorf("%q cannot name a launcher; write it as name=LaunchBlur", option)
		}
		d.Name = value
	case key == "frozen":
		d.Frozen = strings.Split(value, ",")
		if slices.ContainsFunc(d.Frozen, func(name string) bool {
			dot := strings.LastIndex(name, ".")
			return dot < 1 || !token.IsIdentifier(name[dot+1:])
		}) {
			return fmt.Errorf("%q is not a list of variables; write it as frozen=import/path.v,import/path.w", option)
		}
	case key == "types":
		return d.setTypes(value)
	case key == "with":
		return d.setWith(value)
	default:
		return fmt.Errorf("unknown option %q; the options are name=, types=, with=, frozen=, fastmath and exactmath", option)
	}
	return nil
}

func (d *Directive) setTypes(list string) error {
	bad := fmt.Errorf("%q is not a list of types; write it without spaces, as types=float32,float64", "types="+list)
	// Go's own parser knows which commas belong to a type's arguments.
	expr, err := parser.ParseExpr("f(" + list + ")")
	call, ok := expr.(*ast.CallExpr)
	if err != nil || !ok || len(call.Args) == 0 || slices.ContainsFunc(call.Args, notType) {
		return bad
	}
	for _, arg := range call.Args {
		name := types.ExprString(arg)
		if slices.Contains(d.Types, name) {
			return fmt.Errorf("types= lists %s twice", name)
		}
		d.Types = append(d.Types, name)
	}
	if strings.ReplaceAll(strings.Join(d.Types, ","), " ", "") != list {
		return bad
	}
	return nil
}

func notType(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		return false
	case *ast.SelectorExpr:
		_, ok := e.X.(*ast.Ident)
		return !ok
	case *ast.StarExpr:
		return notType(e.X)
	case *ast.IndexExpr:
		return notType(e.X) || notType(e.Index)
	case *ast.IndexListExpr:
		return notType(e.X) || slices.ContainsFunc(e.Indices, notType)
	case *ast.ArrayType:
		length, literal := e.Len.(*ast.BasicLit)
		return notType(e.Elt) || e.Len != nil && (!literal || length.Kind != token.INT) && notType(e.Len)
	}
	return true
}
