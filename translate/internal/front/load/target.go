package load

import (
	"bytes"
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"io"
	"os"
	"slices"
	"strings"
)

// A target is a build configuration. Kernels are translated for a fixed one, whatever the host, so that generated
// files are the same everywhere.
type target struct {
	os, arch    string
	cgo, purego bool
}

var usual = target{"linux", "amd64", true, true}

// platforms has every system and every architecture at least once, those with OpenCL devices first.
var platforms = strings.Fields(`linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
	freebsd/amd64 freebsd/arm64 netbsd/amd64 netbsd/arm64 openbsd/amd64 openbsd/arm64 dragonfly/amd64 solaris/amd64
	illumos/amd64 plan9/amd64 android/arm64 ios/arm64 aix/ppc64 js/wasm wasip1/wasm linux/riscv64 linux/loong64
	linux/ppc64le linux/ppc64 linux/s390x linux/mips64le linux/mips64 linux/386 linux/arm linux/mipsle linux/mips
	windows/386`)

// deviceTargets returns the builds that can have OpenCL devices.
func deviceTargets() (targets []target) {
	const withOpenCL = 6
	for _, platform := range platforms[:withOpenCL] {
		targets = append(targets, targetsOf(platform)...)
	}
	return targets
}

func targetsOf(platform string) []target {
	system, arch, _ := strings.Cut(platform, "/")
	return []target{{system, arch, true, true}, {system, arch, false, true}, {system, arch, true, false}, {system, arch, false, false}}
}

func (t target) env() []string {
	cgo := "0"
	if t.cgo {
		cgo = "1"
	}
	return append(os.Environ(), "GOOS="+t.os, "GOARCH="+t.arch, "CGO_ENABLED="+cgo, "GOAMD64=v1", "GOFIPS140=off")
}

func (t target) tags(user []string) []string {
	if t.purego {
		return append(slices.Clone(user), "purego")
	}
	return user
}

func (t target) builds(name string, content []byte, tags []string) bool {
	context := build.Context{
		GOOS: t.os, GOARCH: t.arch, CgoEnabled: t.cgo, Compiler: "gc",
		BuildTags: t.tags(tags), ReleaseTags: build.Default.ReleaseTags, ToolTags: build.Default.ToolTags,
		OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil },
	}
	ok, err := context.MatchFile("", name)
	return ok || err != nil // loading reports a file that cannot be read
}

// targetFor returns the first target that builds a file. There is none if it needs a tag that was not given.
func targetFor(name string, content []byte, tags []string) (target, bool) {
	for _, platform := range platforms {
		for _, t := range targetsOf(platform) {
			if t.builds(name, content, tags) {
				return t, true
			}
		}
	}
	return target{}, false
}

// namesPlatform reports whether a file's name alone constrains it.
func namesPlatform(name string) bool {
	return !target{os: "none", arch: "none"}.builds(name, []byte("package p"), nil)
}

// Condition returns all that a file's name and text ask of a build that has it, or "".
func Condition(name string, content []byte) string {
	var terms []string
	file, _ := parser.ParseFile(token.NewFileSet(), name, content, parser.ParseComments|parser.ImportsOnly) // loading reports errors
	if line := buildLine(file); line != "" {
		terms = append(terms, "("+line+")")
	}
	if namesPlatform(name) {
		stem, _, _ := strings.Cut(name, ".")
		words := strings.Split(strings.TrimSuffix(stem, "_test"), "_")[1:]
		last := len(words) - 1
		terms = append(terms, words[last])
		// The word before it counts if it is a system's, and the last an architecture's.
		if last > 0 && !(target{os: "none", arch: words[last]}).builds(name, []byte("package p"), nil) &&
			(target{os: words[last-1], arch: words[last]}).builds(name, []byte("package p"), nil) {
			terms = append(terms, words[last-1])
		}
	}
	return strings.Join(terms, " && ")
}

// buildLine returns the condition that a file's text puts on its being built, or "".
func buildLine(file *ast.File) string {
	var condition, older constraint.Expr
	for _, group := range file.Comments {
		for _, c := range group.List {
			switch expr, err := constraint.Parse(c.Text); {
			case err != nil || c.Pos() > file.Package: // the go command reports a bad one
			case constraint.IsGoBuild(c.Text):
				condition = expr
			case group != file.Doc:
				older = and(older, expr)
			}
		}
	}
	if condition == nil {
		condition = older
	}
	if importsC(file) {
		condition = and(condition, &constraint.TagExpr{Tag: "cgo"})
	}
	if condition == nil {
		return ""
	}
	return condition.String()
}

func and(x, y constraint.Expr) constraint.Expr {
	if x == nil {
		return y
	}
	return &constraint.AndExpr{X: x, Y: y}
}

func importsC(file *ast.File) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == "C" })
}

func importPath(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "\"`") }
