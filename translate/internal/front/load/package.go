package load

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/internal/format/fingerprint"
	"github.com/gokernel/gokernel/translate/internal/diag"
	"github.com/gokernel/gokernel/translate/internal/front/directive"
	"github.com/gokernel/gokernel/translate/internal/front/draft"
	"github.com/gokernel/gokernel/translate/internal/front/pair"
)

// A Package is one package of one build.
type Package struct {
	Types *types.Package
	Info  *types.Info // nil if its function bodies were not needed

	world    *world
	meta     *packages.Package
	embedded map[string][]byte // source by file name, if the tool supplies it
	opaque   string

	files   []*file
	imports map[string]*Package // by the path in the source
	index   map[string][]declaration
	users   map[string][]declaration // that mention each name
	jumps   map[string]string        // the Go functions that are all there is to those in assembly
	reached bool
	hides   bool // some of its code has been dropped
	checked chan struct{}
	ssa     *ssa.Package

	problems   []diag.Diagnostic
	broken     bool                   // outside function bodies, so that nothing in it can be translated
	misspelt   bool                   // a directive has a problem, so its launcher may be missing
	dropped    map[*types.Func]string // bodies, with the reason
	failed     map[*draft.Draft]bool
	operands   map[*ast.RangeStmt]ast.Expr // that amend has taken out
	onDisk     *fingerprint.Folder
	otherForms func() forms
	mentions   func() map[string]map[string]bool // see findMentions
}

type file struct {
	draft.Source
	name    string
	content []byte // unless it is the standard library's, or made by us
	split   *fingerprint.File
	tagged  bool // it has a //go:build line
	funcs   []*directive.Func
	drafts  []*draft.Draft
	draft   *draft.Draft          // that this file is
	imports map[string][]*Package // by local name
}

func (p *Package) standard() bool { return p.meta.Module == nil && p.embedded == nil }

func (p *Package) report(pos token.Pos, message string) {
	p.problems = append(p.problems, diag.Diagnostic{Pos: p.world.fset.Position(pos), Message: message})
}

// contain, deferred, turns a panic over the package's code into a problem of that package.
func (p *Package) contain() {
	if cause := recover(); cause != nil {
		at := token.NoPos
		if len(p.files) > 0 {
			at = p.files[0].Syntax.Package
		}
		p.broken = true
		p.report(at, fmt.Sprintf("gokernel failed on package %s, which is a bug to report: %v", p.meta.PkgPath, cause))
	}
}

// parse reads the package, with drafts in place of the files that gokernel generated.
func (p *Package) parse() {
	defer p.contain()
	names := p.meta.GoFiles
	if p.opaque == "" {
		p.jumps, _ = jumps(slices.DeleteFunc(slices.Clone(p.meta.OtherFiles), func(name string) bool { return !isAssembly(name) }))
	}
	if p.embedded != nil {
		names = slices.Sorted(maps.Keys(p.embedded))
	}
	for _, name := range names {
		content, ok := p.embedded[name]
		var err error
		if ok {
			name = p.meta.PkgPath + "/" + name
		} else if content, err = os.ReadFile(name); err != nil {
			p.syntaxError(name, err)
			continue
		}
		if !pair.Generated(name, content) {
			p.parseFile(name, content)
		}
	}
	if !p.broken {
		p.addDrafts()
	}
}

func (p *Package) parseFile(name string, content []byte) {
	mode := parser.SkipObjectResolution
	marked := !p.standard() && p.embedded == nil && mentionsUs(content)
	if marked || !p.standard() && bytes.Contains(content, []byte("//go:linkname")) || bytes.Contains(content, []byte("//go:embed")) {
		mode |= parser.ParseComments
	}
	syntax, err := parser.ParseFile(p.world.fset, name, content, mode)
	if err != nil {
		p.syntaxError(name, err)
	}
	f := &file{Source: draft.Source{Syntax: syntax}, name: filepath.Base(name)}
	if syntax.Package.IsValid() {
		f.tagged = bytes.Contains(content[:syntax.Package-syntax.FileStart], []byte("//go:build"))
	}
	if p.meta.Module != nil {
		f.content = content
	}
	if parts := portableParts[p.meta.PkgPath]; parts != nil {
		f.keepPortable(parts)
	}
	p.files = append(p.files, f)
	if !marked {
		return
	}
	f.Text = content
	var problems []directive.Problem
	f.funcs, problems = directive.Find(syntax)
	for _, problem := range problems {
		if err == nil { // a syntax error can part a directive from its function
			p.misspelt = true
			p.report(problem.Pos, problem.Message)
		}
	}
}

func (p *Package) syntaxError(name string, err error) {
	p.broken = true
	list, ok := errors.AsType[scanner.ErrorList](err)
	if !ok {
		list.Add(token.Position{Filename: name, Line: 1, Column: 1}, err.Error())
	}
	for _, e := range list {
		p.problems = append(p.problems, diag.Diagnostic{Pos: e.Pos, Message: e.Msg})
	}
}

func (p *Package) addDrafts() {
	var declared map[[2]string]token.Pos
	for _, f := range p.files {
		for _, fn := range f.funcs {
			if !fn.Kind.Launches() {
				continue
			}
			if declared == nil {
				declared = p.declared()
			}
			key := [2]string{directive.Receiver(fn.Decl), fn.Launcher()}
			if pos, taken := declared[key]; taken {
				problem := fn.Problem("its launcher's name, " + fn.Launcher() + ", is taken; choose another with name=")
				p.report(problem.Pos, problem.Message)
				p.problems[len(p.problems)-1].Chain = []diag.Note{{Pos: p.world.fset.Position(pos), Message: "the name is taken here"}}
				continue
			}
			declared[key] = fn.Pos
			d, err := draft.New(p.world.fset, fn, f.Source)
			if err != nil {
				p.report(fn.Pos, "no launcher can be declared for this function: "+err.Error())
				continue
			}
			f.drafts = append(f.drafts, d)
			p.files = append(p.files, &file{Source: d.Source, draft: d})
		}
	}
}

// declared returns the package's top-level names and methods, by receiver and name.
func (p *Package) declared() map[[2]string]token.Pos {
	names := map[[2]string]token.Pos{}
	for _, f := range p.files {
		for name, node := range declarations(f.Syntax) {
			if fn, ok := node.(*ast.FuncDecl); ok {
				names[[2]string{directive.Receiver(fn), fn.Name.Name}] = fn.Name.Pos()
			} else {
				names[[2]string{"", name}] = node.Pos()
			}
		}
	}
	return names
}

// closure returns the package and all that it imports, directly or not.
func (p *Package) closure() []*Package {
	all, seen := []*Package{p}, map[*Package]bool{p: true}
	for i := 0; i < len(all); i++ {
		for _, path := range slices.Sorted(maps.Keys(all[i].imports)) {
			if next := all[i].imports[path]; !seen[next] {
				all, seen[next] = append(all, next), true
			}
		}
	}
	return all
}
