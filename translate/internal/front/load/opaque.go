package load

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/front/directive"
)

// Reasons why a function has no body. Each completes a sentence that starts with the function's name.
const (
	usesCgo   = "uses cgo"
	notNeeded = "is in a package that no kernel names"

	// IllTyped marks a refusal that merely follows from a type error, which has its own message.
	IllTyped = "does not compile"
)

// hostOnly lists the packages that no device can run. A name that ends in a slash stands for all below it.
var hostOnly = []struct{ why, paths string }{
	{"does I/O", "log log/"},
	{"needs the operating system", "os os/ syscall net net/http net/http/ plugin internal/poll internal/syscall/ " +
		"golang.org/x/sys/unix golang.org/x/sys/windows"},
	{"uses reflection", "reflect internal/reflectlite"},
	{"is built into the compiler", "unsafe"},
	{"needs goroutines or locks", "sync internal/sync context"},
	{"needs Go's runtime", "runtime runtime/ internal/runtime/ internal/godebug unique weak testing testing/"},
	{"runs on the host", directive.Module + "/runtime " + directive.Module + "/runtime/ " + directive.Module + "/internal/cl"},
}

// opaque says why a package is loaded without function bodies, or returns "".
func opaque(path string) string {
	for _, row := range hostOnly {
		for pattern := range strings.FieldsSeq(row.paths) {
			if path == pattern || strings.HasSuffix(pattern, "/") && strings.HasPrefix(path, pattern) {
				return row.why
			}
		}
	}
	return ""
}

// portableParts has, for a package of hostOnly, the files and the declarations that keep their bodies all the same. A
// method goes by its receiver's name.
var portableParts = map[string][]string{
	"net":     {"ip.go", "mac.go", "parse.go", "AddrError", "ParseError", "JoinHostPort", "SplitHostPort"},
	"reflect": {"Kind", "StructField", "StructTag"},
}

// keepPortable takes the other functions' bodies out of a file of such a package.
func (f *file) keepPortable(parts []string) {
	if slices.Contains(parts, f.name) {
		return
	}
	f.Syntax.Decls = slices.DeleteFunc(f.Syntax.Decls, func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && fn.Recv == nil && fn.Name.Name == "init" // Go wants a body for that
	})
	for name, node := range declarations(f.Syntax) {
		if fn, ok := node.(*ast.FuncDecl); ok && !slices.Contains(parts, name) {
			fn.Body = nil
		}
	}
}
