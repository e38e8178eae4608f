package mapping

import (
	"cmp"
	"embed"
	"go/types"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

const (
	kernelPath = "github.com/gokernel/gokernel/kernel"

	// StandInPath is the import path of the package that [StandIns] holds.
	StandInPath = "github.com/gokernel/gokernel/mapping/internal/standin"
)

//go:embed internal/standin/*.go
var embedded embed.FS

// StandIns returns the source, by file name, of the package that rows' Go fields name.
// It imports only the standard library.
func StandIns() map[string][]byte {
	const dir = "internal/standin"
	sources := map[string][]byte{}
	entries, _ := fs.ReadDir(embedded, dir) // reading what is embedded cannot fail
	for _, e := range entries {
		if !strings.HasSuffix(e.Name(), "_test.go") {
			sources[e.Name()], _ = embedded.ReadFile(dir + "/" + e.Name())
		}
	}
	return sources
}

// Rows returns the whole table, sorted by package and name.
func Rows() []Row {
	rows := slices.Concat(mathRows(), bitsRows(), libraryRows(), fmtRows(), reflectRows(), atomicRows(), syncRows(), itemRows(), kernelMathRows(), float16Rows())
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Name, b.Name))
	})
	return rows
}

type key struct{ pkg, name string }

var index = sync.OnceValue(func() map[key]Row {
	m := map[key]Row{}
	for _, r := range Rows() {
		m[key{r.Package, r.Name}] = r
	}
	return m
})

// Find returns the row for f, which for a generic function is its origin.
func Find(f *types.Func) (Row, bool) {
	if f.Pkg() == nil {
		return Row{}, false
	}
	r, ok := index()[key{f.Pkg().Path(), nameOf(f)}]
	if !ok || r.Signature != signatureOf(f.Signature()) {
		return Row{}, false
	}
	return r, true
}

// FindLinked returns the row for the function that a //go:linkname names, such as "runtime.memmove".
func FindLinked(name string, sig *types.Signature) (Row, bool) {
	dot := strings.LastIndex(name, ".")
	r, ok := index()[key{name[:max(dot, 0)], name[dot+1:]}]
	return r, ok && r.Signature == signatureOf(sig)
}

func nameOf(f *types.Func) string {
	receiver := f.Signature().Recv()
	if receiver == nil {
		return f.Name()
	}
	t := types.Unalias(receiver.Type())
	if p, ok := t.(*types.Pointer); ok {
		t = types.Unalias(p.Elem())
	}
	if named, ok := t.(*types.Named); ok {
		return named.Obj().Name() + "." + f.Name()
	}
	return "." + f.Name() // of an unnamed interface
}

// signatureOf writes sig in the form of [Row.Signature].
func signatureOf(sig *types.Signature) string {
	unnamed := func(t *types.Tuple) *types.Tuple {
		var vars []*types.Var
		for v := range t.Variables() {
			vars = append(vars, types.NewParam(v.Pos(), v.Pkg(), "", v.Type()))
		}
		return types.NewTuple(vars...)
	}
	bare := types.NewSignatureType(nil, nil, nil, unnamed(sig.Params()), unnamed(sig.Results()), sig.Variadic())
	return types.TypeString(bare, (*types.Package).Name)
}

// in puts rows into a package.
func in(pkg string, rows ...Row) []Row {
	for i := range rows {
		rows[i].Package = pkg
	}
	return rows
}

// standIn is a row whose function is replaced by one of the stand-in package.
func standIn(name, signature, by string) Row {
	return Row{Name: name, Signature: signature, Go: StandInPath + "." + by}
}
