package mapping

import (
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// load type-checks the packages that rows name from source, as the translator sees them.
func load(t *testing.T) map[string]*types.Package {
	t.Helper()
	var paths []string
	for _, r := range Rows() {
		paths = append(paths, r.Package)
	}
	loaded, err := packages.Load(&packages.Config{
		Mode:       packages.LoadAllSyntax,
		BuildFlags: []string{"-tags=purego"},
		Env:        append(os.Environ(), "GOOS=linux", "GOARCH=amd64", "CGO_ENABLED=0"),
	}, paths...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("loading: %v", err)
	}
	byPath := map[string]*types.Package{}
	for _, p := range loaded {
		byPath[p.PkgPath] = p.Types
	}
	return byPath
}

func lookup(pkg *types.Package, name string) *types.Func {
	outer, method, isMethod := strings.Cut(name, ".")
	object := pkg.Scope().Lookup(outer)
	if isMethod && object != nil {
		object, _, _ = types.LookupFieldOrMethod(object.Type(), true, pkg, method)
	}
	f, _ := object.(*types.Func)
	return f
}

func TestEveryRowResolves(t *testing.T) {
	loaded := load(t)
	for _, r := range Rows() {
		f := lookup(loaded[r.Package], r.Name)
		if f == nil {
			t.Errorf("%s has no function %s", r.Package, r.Name)
			continue
		}
		if found, ok := Find(f); !ok || found != r {
			t.Errorf("%s: Find gives %+v for %s, want %+v", f.FullName(), found, signatureOf(f.Signature()), r)
		}
		set := 0
		for _, field := range []string{r.C, r.Go, string(r.Primitive), r.Refused} {
			set += min(len(field), 1)
		}
		if set != 1 {
			t.Errorf("%s sets %d of C, Go, Primitive and Refused", f.FullName(), set)
		}
		if r.Go != "" {
			by := lookup(loaded[StandInPath], strings.TrimPrefix(r.Go, StandInPath+"."))
			if by == nil || !standsIn(by, f) {
				t.Errorf("%s cannot stand in for %s", r.Go, f)
			}
		}
	}
}

// standsIn reports whether by has f's signature, with a method's receiver as its first parameter.
func standsIn(by, f *types.Func) bool {
	sig := f.Signature()
	if sig.Recv() == nil {
		return types.Identical(by.Type(), sig)
	}
	params := types.NewTuple(append([]*types.Var{sig.Recv()}, slices.Collect(sig.Params().Variables())...)...)
	return signatureOf(by.Signature()) == signatureOf(types.NewSignatureType(nil, nil, nil, params, sig.Results(), sig.Variadic()))
}

func TestNameAloneFindsNothing(t *testing.T) {
	sqrt := func(path string, kind types.BasicKind) *types.Func {
		one := types.NewTuple(types.NewParam(0, nil, "x", types.Typ[kind]))
		return types.NewFunc(0, types.NewPackage(path, "math"), "Sqrt", types.NewSignatureType(nil, nil, nil, one, one, false))
	}
	for f, want := range map[*types.Func]bool{
		sqrt("math", types.Float64):             true,
		sqrt("math", types.Float32):             false,
		sqrt("math", types.Int):                 false,
		sqrt("example.com/math", types.Float64): false,
	} {
		if _, got := Find(f); got != want {
			t.Errorf("Find(%s) = %t", f, got)
		}
	}
}

func TestStandInsHoldNoTests(t *testing.T) {
	sources := StandIns()
	if len(sources["bits.go"]) == 0 {
		t.Error("bits.go is missing")
	}
	for name := range sources {
		if strings.HasSuffix(name, "_test.go") {
			t.Errorf("%s is among the sources", name)
		}
	}
}
