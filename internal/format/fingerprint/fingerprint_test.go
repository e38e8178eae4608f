package fingerprint

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func sum(t *testing.T, text string, head bool) string {
	t.Helper()
	for _, d := range Parse("p.go", "package p\n"+text).Decls {
		if d.Name == "x" || d.Name == "T.x" {
			return d.Sum(head)
		}
	}
	t.Fatalf("%q declares no x", text)
	return ""
}

func TestWhatChangesASum(t *testing.T) {
	const same, differs, whole, head = true, false, false, true
	for _, c := range []struct {
		a, b       string
		head, same bool
	}{
		{"func x(a int) int { return a+1 }", "// Doc.\nfunc x(\n\ta int, // }\n) (int) {\r\n\treturn a /* \" */ + 1;\r\n}\r\n", whole, same},
		{"func x() { if (a) { f(0XFF, 1E3) } }", "func x() {\n if a {\n f(0xff,\n 1e3,\n )\n }\n}", whole, same},
		{"func x() { f(`a\r\nb`) }", "func x() { f(`a\nb`) }", whole, same},
		{"func x() { f(`// a`) }", "func x() { f(`// b`) }", whole, differs},
		{`func x() { f("a b", '"') }`, `func x() { f("a  b", '"') }`, whole, differs},
		{"func x() { return\n f() }", "func x() { return f() }", whole, differs},
		{"func x() { return /*\n*/ f() }", "func x() { return\n f() }", whole, same},
		{"func x() { if (a + b) * c > 0 {} }", "func x() { if a + b * c > 0 {} }", whole, differs},
		{"func x() { if c * (a + b) {} }", "func x() { if c * a + b {} }", whole, differs},
		{"//gokernel:kernel\nfunc x() {}", "//gokernel:kernel fastmath\nfunc x() {}", head, differs},
		{"//gokernel:kernel\nfunc x() {}", "//gokernel:kernel \r\n// Doc.\n//go:noinline\nfunc x() {}", whole, same},
		{"//gokernel:kernel\nfunc y() {}\nfunc x() {}", "func x() {}", whole, same},
		{"func (t *T[K]) x() struct{} { a() }", "func (t *T[K]) x() struct{} { b() }", head, same},
		{"func (T) x() int { a() }", "func (*T) x() int { a() }", head, differs},
		{"const (a = 1; x = 2)", "const x = 2", whole, same},
		{"const a, x = 1, 2", "const x, a = 2, f(3, 4)", whole, same},
		{"const a, x = 1, 2", "const x, a = 1, 2", whole, differs},
		{"const (a = iota; x)", "const (\nb = iota\nx\nc\n)", whole, same},
		{"const (a = iota; x)", "const (a = iota; b; x)", whole, differs},
		{"const (a = iota; x)", "const (a = iota * 2; x)", whole, differs},
		{"const (a = iota; x)", "const (a int8 = iota; x)", whole, differs},
		{"const (a, b = 1, 2; c, x)", "const (a, b = 1, 3; c, x)", whole, differs},
		{"type (a int; x struct{ a, b int })", "type x struct {\n\ta, b int\n}", whole, same},
		{"type x int", "type x = int", whole, differs},
		{"var x, y = f()", "var y, x = f()", whole, differs},
		{"var x = []int{1}", "var x = []int{2}", whole, differs},
		{"var x = []int{1}", "var x = []int{2, 3}", head, same},
		{"var x = [...]int{1}", "var x = [...]int{2, 3}", head, differs},
		{"var x = [2]int{1}", "var x = [3]int{1}", head, differs},
		{"var x = make([]A, 1)", "var x = make([]A, 2)", head, same},
		{"var x = new(A)", "var x = new(B)", head, differs},
		{"var x = 1.5", "var x = -2e-3", head, same},
		{"var x = 1", "var x = 1.0", head, differs},
		{"var x A = f(1)", "var x A", head, same},
		{"var x A", "var x B", head, differs},
	} {
		if got := sum(t, c.a, c.head) == sum(t, c.b, c.head); got != c.same {
			t.Errorf("%q and %q have the same sum: got %v", c.a, c.b, got)
		}
	}
}

// Users' files hold sums, and a different one would make all their kernels stale.
func TestSumsArePinned(t *testing.T) {
	f := Parse("p.go", "\uFEFF//go:build linux\n\npackage p\nconst (a = 1 << iota; b)\nvar c = [2]float32{0X1P-2}\ntype T[K any] struct{ k K }\n"+
		"//gokernel:kernel fastmath\nfunc (t *T[K]) f(s string) (int) { if (s != `a`) { return 'b' }; return 0 }\n")
	var got []string
	for _, d := range f.Decls {
		got = append(got, d.Name, d.Sum(false), d.Sum(true))
	}
	const want = "a a67e54c8f9d8addd e2a7cff76b13acd2 b a67e53c8f9d8ac2a e2a7cff76b13acd2 c cf832adfcd8ec2bc e96b174add8eb043 " +
		"T 74150176ddaf1037 74150176ddaf1037 T.f a924258b5e0c0ba9 7155972657405928"
	if got := strings.Join(got, " "); got != want {
		t.Errorf("got %s", got)
	}
}

func TestWrites(t *testing.T) {
	for body, want := range map[string]int{
		"x = 1": 1, "x[i+1].f += 2": 1, "x[0], y = 1, 2": 1, "x.n++; x.n--": 2, "f(&x[1])": 1, "copy(x[:], y)": 1, "*x = 1": 1,
		"y = x[i]": 0, "y[x] = 1": 0, "y.x = 1": 0, "f(y & x, x == 1, x[0] >= 2)": 0, "copy(y, x[:])": 0, `f("x = 1")`: 0,
		"x := 1; x = 2": 0, "var x int; x = 2": 0, "for _, x := range y { x++ }": 0,
	} {
		text := "package p\nvar x = y\nfunc g(x int) { x = 1 }\nfunc f() { " + body + " }"
		if got := Parse("p.go", text).Writes("x"); got != want {
			t.Errorf("%s: got %d writes, want %d", body, got, want)
		}
	}
}

func standard(t testing.TB, path string) *Folder {
	t.Helper()
	folder := ReadFolder(filepath.Join(build.Default.GOROOT, "src", path), filepath.Base(path), false, time.Time{})
	if folder.Partial || len(folder.Files) == 0 {
		t.Fatalf("cannot read package %s", path)
	}
	return folder
}

func TestAgreesWithGoParser(t *testing.T) {
	for _, path := range []string{"go/types", "math", "reflect", "sync/atomic", "text/template", "time"} {
		for _, f := range standard(t, path).Files {
			syntax, err := parser.ParseFile(token.NewFileSet(), f.Name, f.text, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, d := range f.Decls {
				got = append(got, fmt.Sprint(d.Name, " ", d.offset+1))
			}
			if want := declared(syntax); !slices.Equal(got, want) {
				t.Errorf("%s/%s declares %v, want %v", path, f.Name, got, want)
			}
			l := lexer{text: f.text}
			if got, want := joined(l.next), scanned(f.text); strings.TrimSuffix(got, ";") != strings.TrimSuffix(want, ";") {
				t.Errorf("%s/%s has other tokens than go/scanner's", path, f.Name)
			}
		}
	}
}

func declared(file *ast.File) (list []string) {
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			name := fn.Name.Name
			if fn.Recv != nil {
				for n := range ast.Preorder(fn.Recv.List[0].Type) {
					if id, ok := n.(*ast.Ident); ok {
						name = id.Name + "." + name
						break
					}
				}
			}
			list = append(list, fmt.Sprint(name, " ", fn.Pos()))
			continue
		}
		for _, spec := range decl.(*ast.GenDecl).Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				list = append(list, fmt.Sprint(spec.Name, " ", spec.Pos()))
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					list = append(list, fmt.Sprint(name, " ", spec.Pos()))
				}
			}
		}
	}
	return list
}

func joined(next func() string) string {
	var text strings.Builder
	for token := next(); token != ""; token = next() {
		text.WriteString(token)
	}
	return text.String()
}

func scanned(text string) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, 0)
	return joined(func() string {
		switch _, kind, literal := s.Scan(); {
		case kind == token.EOF:
			return ""
		case kind.IsLiteral():
			return literal
		default:
			return kind.String()
		}
	})
}

// A folder may hold files that no build reads, and that are not Go.
func TestNoTextPanics(t *testing.T) {
	pieces := strings.Fields(`package func const var type import ( ( ) ) [ ] { } , , ; = = x x make ... 1. . " ' \ / /* */ // iota &` + " `")
	random, decls := rand.New(rand.NewPCG(1, 2)), 0
	for range 20000 {
		var text strings.Builder
		for range random.IntN(16) {
			text.WriteString(pieces[random.IntN(len(pieces))] + []string{" ", " ", "", "\n"}[random.IntN(4)])
		}
		f := Parse("p.go", text.String())
		for _, d := range f.Decls {
			d.Sum(false)
			d.Sum(true)
			decls++
		}
		f.Writes("x")
	}
	if decls < 5000 {
		t.Errorf("the texts had only %d declarations", decls)
	}
}

func BenchmarkParse(b *testing.B) {
	files := standard(b, "go/types").Files
	for name, parse := range map[string]func(*File){
		"fingerprint": func(f *File) { Parse(f.Name, f.text) },
		"go-scanner":  func(f *File) { scanned(f.text) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				size := 0
				for _, f := range files {
					parse(f)
					size += len(f.text)
				}
				b.SetBytes(int64(size))
			}
		})
	}
}
