package analyzer

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/gokernel/gokernel/translate/internal/front/directive"
	"github.com/gokernel/gokernel/translate/internal/front/pair"
)

const (
	runtimePath  = directive.Module + "/runtime"
	parallelPath = directive.Module + "/parallel"
)

// An access is a fact about a launcher: the parameters whose memory it uses until Wait.
type access struct{ Reads, Writes []string }

func (*access) AFact() {}

func (a *access) String() string { return fmt.Sprintf("reads %v, writes %v", a.Reads, a.Writes) }

// exportAccess takes the facts from the comments that gokernel puts on launchers.
func exportAccess(pass *analysis.Pass, file *ast.File) {
	if len(file.Comments) == 0 || file.Comments[0].List[0].Text != pair.Header {
		return
	}
	for _, decl := range file.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || strings.HasPrefix(fn.Name.Name, "_") {
			continue
		}
		a := new(access)
		a.Reads, a.Writes = pair.ParseAccess(fn.Doc.Text())
		pass.ExportObjectFact(pass.TypesInfo.Defs[fn.Name], a)
	}
}

// accessOf returns what a function queues, or nil if it is not known to queue work and return.
func accessOf(pass *analysis.Pass, fn *types.Func) *access {
	a := new(access)
	switch {
	case pass.ImportObjectFact(fn, a):
	case fn.Pkg() == nil || fn.Signature().Recv() != nil:
		return nil
	case fn.Pkg().Path() == runtimePath && slices.Contains([]string{"Keep", "Put"}, fn.Name()):
		a.Reads = []string{"s"}
	case fn.Pkg().Path() == runtimePath && fn.Name() == "Get":
		a.Writes = []string{"s"}
	case fn.Pkg().Path() == parallelPath && fn.Signature().Results().Len() == 0:
		a.Reads = []string{"src", "x", "y", "keep"}
		a.Writes = []string{"dst", "out", "n", "counts", "s", "keys", "values"}
	default:
		return nil
	}
	return a
}
