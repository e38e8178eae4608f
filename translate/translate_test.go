package translate

import (
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/compile"
	"github.com/gokernel/gokernel/translate/internal/diag"
	"github.com/gokernel/gokernel/translate/internal/front/load"
	"github.com/gokernel/gokernel/translate/internal/front/pair"
	"github.com/gokernel/gokernel/translate/internal/front/source"
)

func TestCompilerPanicIsADiagnostic(t *testing.T) {
	fset := token.NewFileSet()
	spec := &source.Spec{Name: "blur", Pos: fset.AddFile("blur.go", -1, 100).Pos(5)}
	o := contain(&source.Program{SSA: ssa.NewProgram(fset, 0)}, spec,
		func(*source.Program, *source.Spec, compile.Observer) (*compile.Result, []diag.Diagnostic) {
			panic("no such case")
		})
	if o.result != nil || len(o.refusals) != 1 {
		t.Fatalf("got %+v, want one refusal", o)
	}
	first, chain, _ := strings.Cut(export(o.refusals)[0].Format(""), "\n")
	if want := "blur.go:1:6: kernel blur: gokernel failed on it, which is a bug to report: no such case"; first != want {
		t.Errorf("got %q, want %q", first, want)
	}
	if innermost, _, _ := strings.Cut(chain, "\n"); !strings.Contains(innermost, "translate_test.go") {
		t.Errorf("the chain starts at %q, want the panic's own line", innermost)
	}
}

func TestDependencyVersions(t *testing.T) {
	cl := func(version, code string) []byte {
		return []byte(pair.Header + "\n" + frozen + "example.com/callee " + version + "\n" + code)
	}
	const differ = "generated with example.com/callee v1.0.0, and this build has v1.1.0; "
	for _, c := range []struct {
		now         []byte
		note, stale string
	}{
		{cl("v1.0.0", "a"), "", ""},
		{cl("v1.0.0", "b"), "", "this generated file is stale; its own module must run go generate"},
		{cl("v1.1.0", "a"), "note: " + differ + "the kernels are the same", ""},
		{cl("v1.1.0", "b"), "", differ + "the kernels differ; its own module must run go generate"},
	} {
		const name = pair.Base + ".cl"
		p := &Package{Path: "example.com/library", Dir: t.TempDir()}
		p.compare(&load.Folder{Dir: p.Dir, Generated: map[string][]byte{name: cl("v1.0.0", "a")}}, map[string][]byte{name: c.now})
		if note, stale := messages(p.Notes), messages(p.Stale()); note != c.note || stale != c.stale {
			t.Errorf("%s\ngot note %q and stale %q, want %q and %q", c.now, note, stale, c.note, c.stale)
		}
		if err := p.Write(); (err != nil) != (c.note+c.stale != "") {
			t.Errorf("%s\nWrite gave %v", c.now, err)
		}
		if _, err := os.Stat(filepath.Join(p.Dir, name)); err == nil {
			t.Errorf("%s\nWrite wrote into a dependency", c.now)
		}
	}
}

// A launch compares the fingerprints only of modules in folders, so check minds only those.
func TestFingerprintsOfDependencies(t *testing.T) {
	cl := func(version, own, callee string) []byte {
		var w format.Writer
		w.AddSources("k", format.Sources{Packages: []format.Package{
			{Module: "example.com/m", Decls: []format.Decl{{Sum: own}}},
			{Module: "example.com/callee", Decls: []format.Decl{{Sum: callee}}},
		}})
		return []byte(w.Text(pair.Header+"\n"+frozen+"example.com/callee "+version+"\n", "1"))
	}
	for _, c := range []struct {
		now             []byte
		writable, stale bool
	}{
		{cl("v1.1.0", "a", "b"), true, false},
		{cl("v1.1.0", "b", "a"), true, true},
		{cl("v1.0.0", "b", "a"), false, false},
	} {
		const name = pair.Base + ".cl"
		p := &Package{Dir: t.TempDir()}
		p.compare(&load.Folder{Dir: p.Dir, Writable: c.writable, Generated: map[string][]byte{name: cl("v1.0.0", "a", "a")}},
			map[string][]byte{name: c.now})
		if stale := p.Stale(); (stale != nil) != c.stale {
			t.Errorf("%s\nwritable is %v; got %v", c.now, c.writable, stale)
		}
	}
}

func messages(list []Diagnostic) (text string) {
	for _, d := range list {
		text += d.Message
	}
	return text
}
