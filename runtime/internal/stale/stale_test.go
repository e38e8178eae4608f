package stale

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/test/scratch"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A tree is a copy of the generated program, and how that was built.
type tree struct {
	*testing.T
	root     string
	compiled string // where stack traces put the kernels
	checker  *Checker
}

func (t *tree) path(name string) string { return filepath.Join(t.root, name) }

func (t *tree) read(name string) string {
	text, err := os.ReadFile(t.path(name))
	must(t, err)
	return string(text)
}

func (t *tree) write(name, text string) {
	must(t, os.MkdirAll(filepath.Dir(t.path(name)), 0o777))
	must(t, os.WriteFile(t.path(name), []byte(text), 0o666))
}

// edit replaces text in a file, or adds to its end if old is "".
func (t *tree) edit(name, old, changed string) {
	text := t.read(name)
	if old == "" {
		t.write(name, text+"\n"+changed+"\n")
	} else if !strings.Contains(text, old) {
		t.Fatalf("%s does not hold %q", name, old)
	} else {
		t.write(name, strings.ReplaceAll(text, old, changed))
	}
}

func (t *tree) afterBuild(name string) {
	must(t, os.Chtimes(t.path(name), time.Time{}, t.checker.Built.Add(time.Second)))
}

type kernel struct {
	name    string
	pair    Pair
	sources format.Sources
}

func generate(t *testing.T) (program fs.FS, kernels []kernel) {
	archive, err := txtar.ParseFile("testdata/program.txtar")
	must(t, err)
	files, err := txtar.FS(archive)
	must(t, err)
	original := &tree{T: t, root: t.TempDir()}
	must(t, os.CopyFS(original.root, files))
	m, err := scratch.New(t.Context(), original.root, "example.com/m")
	must(t, err)
	original.edit("go.mod", "", "require example.com/lib v1.0.0\nreplace example.com/lib => ./lib")
	must(t, m.Generate(t.Context()))
	for _, pair := range []string{"gokernel_gen", "gokernel_gen_k_test", "gokernel_gen_x_test"} {
		text := original.read(pair + ".cl")
		f, err := format.Parse(text)
		must(t, err)
		generation := format.Generation(regexp.MustCompile(`gokernel:generation (\w+)`).FindStringSubmatch(text)[1])
		for _, key := range regexp.MustCompile(`gokernel:kernel (k_(\w+))`).FindAllStringSubmatch(text, -1) {
			sources, err := f.Sources(key[1])
			must(t, err)
			kernels = append(kernels, kernel{strings.Split(key[2], "_")[0], Pair{pair + ".go", generation}, sources})
		}
	}
	return os.DirFS(original.root), kernels
}

func edit(name, old, changed string) func(*tree) {
	return func(t *tree) { t.edit(name, old, changed) }
}

// after makes the stale edit of the kernel direct, and then does more.
func after(name string, more func(*tree)) func(*tree) {
	return func(t *tree) {
		t.edit(name, "int32 { return ", "int32 { return 1 + ")
		more(t)
	}
}

const far, lib = "near/far/far.go", "lib/lib.go"

// Each case gives the kernels that must be stale, and what their errors must say.
var cases = map[string]struct {
	do            func(*tree)
	stale, change string
}{
	"nothing": {do: func(*tree) {}},

	"kernel":               {edit("k.go", "+ second", "- second"), "direct", "m.direct has changed (k.go:29); run go generate"},
	"directive":            {edit("k.go", "kernel\nfunc direct", "kernel fastmath\nfunc direct"), "direct", "m.direct"},
	"two packages away":    {edit(far, "x * table", "x + table"), "direct", "far.Times has changed (far.go:9)"},
	"constant":             {edit("k.go", "10, 20", "11, 20"), "direct", "m.offset"},
	"iota":                 {edit("k.go", "\tsecond\n", "\tbetween\n\tsecond\n"), "direct", "m.second"},
	"dot import":           {edit("sizes/sizes.go", "4, 9", "4, 8"), "direct", "sizes.Height"},
	"length of an array":   {edit("sizes/sizes.go", "4, 9", "5, 9"), "direct", "sizes.Width"},
	"type":                 {edit("k.go", "side int32", "side, more int32"), "measure", "m.square"},
	"listed type":          {edit("k.go", "type level int32", "type level base"), "generic", "m.level"},
	"type of a variable":   {edit("k.go", "int32(3)", "base(3)"), "direct", "m.weight"},
	"dynamic method":       {edit("k.go", "s.side * s.side", "s.side"), "measure", "m.square.area"},
	"constrained method":   {edit("k.go", "return int32(b)", "return 1"), "generic", "m.base.rank"},
	"generic function":     {edit("k.go", "return x.rank()", "return -x.rank()"), "generic", "m.rankOf"},
	"operator":             {edit("k.go", "a + b", "a * b"), "add", "m.add"},
	"initial value":        {edit(far, ", 5}", ", 6}"), "direct", "far.table"},
	"its function":         {edit(far, "return n", "return -n"), "direct", "far.entry"},
	"its constant":         {edit(far, "two = 2", "two = 3"), "direct", "far.two"},
	"a new writer":         {edit("near/far/doc.go", "", "func init() { table[1] = 0 }"), "direct", "far.table is built in"},
	"import":               {edit("near/near.go", "near/far\"", "near/further\""), "direct", "near.Twice"},
	"hidden builtin":       {edit("k.go", "", "func min(a, b int32) int32 { return 0 }"), "direct", "m.min is new"},
	"hidden dynamic":       {edit("k.go", "", "func (framed) area() int32 { return 0 }"), "measure", "m.framed.area is new"},
	"hidden static":        {edit("k.go", "", "func (outer) rank() int32 { return 0 }"), "generic", "m.outer.rank is new"},
	"hidden constrained":   {edit("k.go", "", "func (ranked) rank() int32 { return 0 }"), "generic", "m.ranked.rank is new"},
	"assertion now holds":  {edit("k.go", "", "func (square) radius() int32 { return 0 }"), "measure", "m.square.radius is new"},
	"library's assertion":  {edit("k.go", "", "func (failure) Is(error) bool { return true }"), "measure", "m.failure.Is is new"},
	"removed method":       {edit("k.go", "func (s square) area", "func (s square) size"), "measure", "m.square.area is gone"},
	"test file":            {edit("k_test.go", "return 5", "return 0"), "tested", "m.inTest"},
	"external test":        {edit("x_test.go", "return 6", "return 0"), "external", "m_test.offset"},
	"this system's file":   {edit("near/system_linux.go", "return 1", "return -1"), "direct", "near.system"},
	"build constraint":     {edit("near/system_linux.go", "package", "//go:build ignore\n\npackage"), "direct", "near.system"},
	"replacement":          {edit(lib, "Zero = 0", "Zero = 1"), "add", "lib.Zero"},
	"comment":              {do: edit("near/near.go", "// Twice doubles.", "/* Twice\nis func Twice() {} */")},
	"layout":               {do: edit(far, "{ return x * table[x&1] }", "{\n\treturn x*table[x & 1] // why\n}")},
	"unreached function":   {do: edit("near/near.go", "return 7", "return 8")},
	"unreached method":     {do: edit("k.go", `"square"`, `"box"`)},
	"unreached type":       {do: edit("k.go", "lines int", "lines, words int")},
	"unreached constant":   {do: edit("k.go", "spare\n\toffset, other = 10, 20", "spare\n\tmore\n\toffset, other = 10, 21")},
	"new method":           {do: edit("k.go", "", "func (square) perimeter() int32 { return 0 }")},
	"new reader":           {do: edit("near/far/doc.go", "", "func First() int32 { return table[0] }")},
	"other system's file":  {do: edit("near/system_other.go", "-1", "-2")},
	"value read at launch": {do: edit("k.go", "int32(3)", "int32(4)")},
	"its length":           {do: edit("k.go", "count = 8", "count = 9")},
	"CRLF": {do: func(t *tree) {
		t.write("k.go", "\uFEFF"+strings.ReplaceAll(t.read("k.go"), "\n", "\r\n"))
	}},
	"moved": {do: func(t *tree) {
		t.edit(far, "const two = 2", "")
		t.edit("near/far/doc.go", "", "const (\n\tone = 1\n\ttwo = 2\n)")
	}},
	"moved and changed": {after(far, func(t *tree) { must(t, os.Rename(t.path(far), t.path("near/far/new.go"))) }), "direct", "(new.go:9)"},
	"moved since the build": {do: func(t *tree) {
		t.edit(far, "const two = 2", "")
		t.afterBuild("near/far/doc.go")
	}},

	"newer":              {do: after(far, func(t *tree) { t.afterBuild(far) })},
	"another file newer": {after(far, func(t *tree) { t.afterBuild("near/far/doc.go") }), "direct", "far.Times"},
	"missing file":       {do: func(t *tree) { must(t, os.Remove(t.path(far))) }},
	"missing folder":     {do: func(t *tree) { must(t, os.RemoveAll(t.path("near"))) }},
	"missing tree":       {do: func(t *tree) { must(t, os.RemoveAll(t.root)) }},
	"another checkout":   {do: after(far, edit("gokernel_gen.go", `"@`, `"@0`))},
	"generated since the build": {after(far, func(t *tree) {
		t.edit("gokernel_gen.go", `"@`, `"@0`)
		t.afterBuild("gokernel_gen.go")
	}), "direct", "far.Times"},
	"run elsewhere":       {after(lib, func(t *tree) { t.checker.Places = []string{t.TempDir()} }), "direct", "lib.Bias"},
	"trimmed paths":       {after(lib, func(t *tree) { t.compiled = "example.com/m" }), "direct", "lib.Bias"},
	"trimmed, elsewhere":  {do: after(far, func(t *tree) { t.compiled, t.checker.Places = "example.com/m", nil })},
	"built in other tree": {do: after(far, func(t *tree) { t.compiled = filepath.ToSlash(t.TempDir()) })},
	"kernel in the cache": {do: after(far, func(t *tree) {
		must(t, os.Rename(t.root, t.root+"@v1.0.0"))
		t.compiled += "@v1.0.0"
	})},
	"kernel in a replacement": {after(far, func(t *tree) {
		t.write("../app/go.mod", "module app\nreplace (\n\t// why\n\texample.com/m => \"../m\" // how\n)\n")
		t.compiled, t.checker.Places = "example.com/m@v0.0.0", []string{t.path("../app")}
	}), "direct", "far.Times"},
	"helper in the cache":     {do: after(lib, edit("go.mod", "=> ./lib", "=> example.com/fork v1.0.0"))},
	"this version replaced":   {after(lib, edit("go.mod", "lib =>", "lib v1.0.0 =>")), "direct", "lib.Bias"},
	"other version replaced":  {do: after(lib, edit("go.mod", "lib =>", "lib v0.9.0 =>"))},
	"replaced since":          {do: after(lib, func(t *tree) { t.afterBuild("go.mod") })},
	"built with another copy": {do: after(lib, func(t *tree) { t.checker.Dependencies = []*debug.Module{{Path: "example.com/lib", Version: "v1.0.0"}} })},
	"workspace": {after(lib, func(t *tree) {
		t.edit("go.mod", "replace example.com/lib => ./lib", "")
		t.write("../go.work", "go 1.26\r\n\r\nuse (\r\n\t./m\r\n\t./m/lib\r\n)\r\n")
	}), "direct", "lib.Bias"},
	"not yet vendored": {do: func(t *tree) {
		t.write("vendor/example.com/lib/lib.go", t.read(lib))
		t.edit(lib, "100", "101")
	}},
	"vendored": {after(lib, func(t *tree) { t.write("vendor/example.com/lib/lib.go", t.read(lib)) }), "direct", "lib.Bias"},
}

func TestEdits(t *testing.T) {
	t.Setenv("GOWORK", "")
	program, kernels := generate(t)
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		t.Run(name, func(t *testing.T) {
			c, root := cases[name], filepath.Join(t.TempDir(), "m")
			must(t, os.CopyFS(root, program))
			tree := &tree{t, root, filepath.ToSlash(root), &Checker{Built: time.Now().Add(time.Hour), Places: []string{filepath.Join(root, "near")}}}
			c.do(tree)
			for _, k := range kernels {
				err := tree.checker.Check(Pair{tree.compiled + "/" + k.pair.Path, k.pair.Generation}, k.sources)
				if k.name != c.stale && err != nil {
					t.Errorf("kernel %s: %v", k.name, err)
				}
				if k.name == c.stale && (err == nil || !strings.Contains(err.Error(), c.change) || !strings.HasSuffix(err.Error(), root)) {
					t.Errorf("kernel %s: got %v, want %q and its folder", k.name, err, c.change)
				}
			}
			if c.stale != "" && !slices.ContainsFunc(kernels, func(k kernel) bool { return k.name == c.stale }) {
				t.Errorf("there is no kernel %s", c.stale)
			}
		})
	}
}

func TestBuildTime(t *testing.T) {
	now := time.Now()
	before, later := now.Add(-time.Minute), now.Add(time.Minute)
	cached := filepath.Join("cache", "ab", strings.Repeat("ab", 32)+"-d", "app")
	if !buildTime("app", before, now).Equal(before) || !buildTime("app", later, now).Equal(now) || !buildTime(cached, before, now).Equal(now) {
		t.Error("want the file's time, unless it is in the go command's cache or newer than the process")
	}
}
