package load

import (
	"cmp"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/front/directive"
	"github.com/gokernel/gokernel/translate/internal/front/draft"
)

// Import gives the type checker a package that has been checked already.
func (p *Package) Import(path string) (*types.Package, error) {
	imported := p.imports[path]
	switch {
	case path == "unsafe":
		return types.Unsafe, nil
	case imported == nil:
		return nil, errors.New("import cycle")
	case len(imported.files) == 0:
		return nil, errors.New(strings.Join(strings.Fields(listError(imported.meta)), " "))
	}
	return imported.Types, nil
}

// check type-checks the package once its imports are done.
func (p *Package) check() {
	defer close(p.checked)
	defer p.contain()
	for _, imported := range p.imports {
		<-imported.checked
	}
	if p.meta.PkgPath == "unsafe" {
		p.Types = types.Unsafe
		return
	}
	var errs []types.Error
	config := &types.Config{
		Importer:         p,
		FakeImportC:      true,
		IgnoreFuncBodies: !p.reached,
		Sizes:            types.SizesFor("gc", p.world.target.arch),
		Error: func(err error) {
			if e, ok := errors.AsType[types.Error](err); ok {
				errs = append(errs, e)
			}
		},
	}
	if m := p.meta.Module; m != nil {
		config.GoVersion = "go" + cmp.Or(m.GoVersion, "1.16") // as the go command assumes
	}
	if p.reached {
		p.Info = &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{},
			Uses: map[*ast.Ident]types.Object{}, Implicits: map[ast.Node]types.Object{},
			Instances: map[*ast.Ident]types.Instance{}, Scopes: map[ast.Node]*types.Scope{},
			Selections: map[*ast.SelectorExpr]*types.Selection{}, FileVersions: map[*ast.File]string{},
		}
	}
	embedded := p.fillEmbedded()
	p.Types = types.NewPackage(p.meta.PkgPath, "")
	checker := types.NewChecker(config, p.world.fset, p.Types, p.Info)
	_ = checker.Files(p.syntax()) // errs has them all
	if p.broken || !p.reached && (p.standard() || p.opaque != "") {
		return // type errors would follow from the syntax errors, or are no concern of the user's
	}
	if p.opaque != "" {
		errs = nil // they come of the bodies that keepPortable has taken out
	}
	p.dropped, p.failed = map[*types.Func]string{}, map[*draft.Draft]bool{}
	var hidden []ast.Node
	if p.reached && !p.standard() {
		hidden = append(p.dropCgo(errs), p.dropOversized()...)
	}
	hidden = append(hidden, p.reportErrors(errs, hidden)...)
	if p.hides = hidden != nil; p.reached && !p.broken {
		p.escape(checker, hidden)
		p.initFirst(embedded)
		p.amend()
	}
}

func (p *Package) syntax() []*ast.File {
	files := make([]*ast.File, len(p.files))
	for i, f := range p.files {
		files[i] = f.Syntax
	}
	return files
}

func within(pos token.Pos, nodes ...ast.Node) bool {
	for _, n := range nodes {
		if n.Pos() <= pos && pos <= n.End() {
			return true
		}
	}
	return false
}

var missingLauncher = regexp.MustCompile(`^undefined: (\w+\.)?[lL]aunch|\.[lL]aunch\S* undefined`)

// reportErrors reports type errors, except those in cgo code, which cannot be checked without running cgo. It drops
// the bodies that have any and returns them, so that the other functions can still be translated in this run.
func (p *Package) reportErrors(errs []types.Error, cgo []ast.Node) (bodies []ast.Node) {
	misspelt := p.misspelt
	for _, imported := range p.imports {
		misspelt = misspelt || imported.misspelt
	}
	var inDrafts []types.Error
	for _, e := range errs {
		f := p.fileAt(e.Pos)
		switch {
		case within(e.Pos, cgo...) || strings.HasPrefix(e.Msg, "\t"):
			continue
		case f != nil && f.draft != nil:
			inDrafts = append(inDrafts, e)
			continue
		case !misspelt || !missingLauncher.MatchString(e.Msg):
			p.report(e.Pos, e.Msg)
		}
		if strings.HasSuffix(e.Msg, "and not used") || strings.HasPrefix(e.Msg, "declared and not used") || within(e.Pos, bodies...) {
			continue
		}
		if fn := bodyAt(f, e.Pos); fn != nil && p.reached {
			bodies = append(bodies, p.drop(fn, IllTyped))
		} else {
			p.broken = true
		}
	}
	if !p.broken { // or else the drafts repeat the errors of the signatures that they copy
		p.reportDrafts(inDrafts)
	}
	return bodies
}

func (p *Package) reportDrafts(errs []types.Error) {
	for _, e := range errs {
		d := p.fileAt(e.Pos).draft
		if strings.HasSuffix(e.Msg, "and not used") || p.failed[d] {
			continue
		}
		p.failed[d] = true
		why := e.Msg
		if strings.HasPrefix(why, "could not import "+directive.Module) {
			why = "this module lacks gokernel's runtime; run go get -tool " + directive.Module + "/cmd/gokernel, " +
				"and go mod vendor if it vendors: " + why
		} else if fn, ok := p.Types.Scope().Lookup(d.Decl.Name.Name).(*types.Func); ok && d.Decl.Recv == nil {
			why = cmp.Or(d.CheckTypes(fn.Signature()), why)
		}
		problem := d.Problem(why)
		p.report(problem.Pos, problem.Message)
		for _, decl := range d.Syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				fn.Body = nil
			}
		}
	}
}

func (p *Package) fileAt(pos token.Pos) *file {
	for _, f := range p.files {
		if f.Syntax.FileStart <= pos && pos <= f.Syntax.FileEnd {
			return f
		}
	}
	return nil
}

func bodyAt(f *file, pos token.Pos) *ast.FuncDecl {
	if f == nil {
		return nil
	}
	for _, decl := range f.Syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && within(pos, fn.Body) {
			return fn
		}
	}
	return nil
}

// drop takes a function's body away, and returns it.
func (p *Package) drop(fn *ast.FuncDecl, why string) *ast.BlockStmt {
	if obj, ok := p.Info.Defs[fn.Name].(*types.Func); ok {
		p.dropped[obj] = why
	}
	body := fn.Body
	fn.Body = nil
	return body
}
