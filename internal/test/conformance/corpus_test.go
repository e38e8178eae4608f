package conformance

import (
	"flag"
	"fmt"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/test/scratch"
	"github.com/gokernel/gokernel/internal/test/tool"
	"github.com/gokernel/gokernel/mapping"
	"github.com/gokernel/gokernel/translate"
)

var (
	update   = flag.Bool("update", false, "rewrite the goldens, and with -walk docs/library.md")
	binaries = flag.String("binaries", "", "put test programs in this absolute `folder`, for a machine without Go, and run none")
)

const root = "../../.."

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(text)
}

// module copies a folder of testdata into a module of that name.
func module(t *testing.T, name string) scratch.Module {
	t.Helper()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(root, "testdata", name))))
	m, err := scratch.New(t.Context(), dir, name)
	must(t, err)
	return m
}

// program returns where to build a test program.
func program(t *testing.T, name string) string {
	if *binaries != "" {
		return filepath.Join(*binaries, name)
	}
	return filepath.Join(t.TempDir(), name)
}

func run(t *testing.T, device string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Env = append(os.Environ(), "GOKERNEL_DEVICE="+device)
	if device == "Oclgrind" { // it cannot run all that its own optimiser writes
		cmd.Env = append(append(cmd.Env, tool.Oclgrind(t)...), "OCLGRIND_BUILD_OPTIONS=-cl-opt-disable")
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

// parts divides the corpus's tests, since a driver compiles on one core. The largest kernel takes PoCL a minute.
func parts(t *testing.T, binary string) map[string][]string {
	t.Helper()
	byName := map[string][]string{}
	for i, test := range strings.Fields(run(t, "go", binary, "-test.list=^Test")) {
		name := fmt.Sprint("opencl", i%4)
		if test == "TestVerbText" {
			name = "largest"
		}
		byName[name] = append(byName[name], test)
	}
	if len(byName) != 5 {
		t.Fatalf("the corpus lists only %v", byName)
	}
	return byName
}

func TestCorpus(t *testing.T) {
	t.Parallel()
	m, binary := module(t, "corpus"), program(t, "corpus.test")
	must(t, m.Generate(t.Context()))
	_, err := m.Go(t.Context(), "test", "-c", "-vet=off", "-ldflags=-s -w", "-o", binary)
	must(t, err)
	if *binaries != "" {
		return
	}
	for name, tests := range parts(t, binary) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(t, "opencl", binary, "-test.run=^("+strings.Join(tests, "|")+")$")
		})
	}
	must(t, m.LinkInterpreter(t.Context(), "corpus_test"))
	t.Run("interpreter", func(t *testing.T) {
		t.Parallel()
		interpret(t, m)
	})
	t.Run("oclgrind", func(t *testing.T) {
		t.Parallel()
		// Oclgrind reports on standard error, and leaves the exit status alone. It has no exact float32 division, and
		// its math is rougher than OpenCL allows. Items at different barriers are found through stores that race.
		// Prints go to standard error too, and it takes minutes over the empty loops that are left of a large array.
		// It takes accesses under a lock for races.
		if out := run(t, "Oclgrind", binary, "-test.short", "-test.skip=Prints|Floats|Math|WholeResults|DifferentBarriers|UnderALock|HugeLengths/largeArray"); out != "PASS\n" {
			t.Errorf("%.5000s", out)
		}
	})
}

// Every row that users can call must stand in the corpus, or in the script for what only a published module may do.
func TestCorpusCallsEveryRow(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(root, "testdata/corpus/*.go"))
	must(t, err)
	var source strings.Builder
	for _, file := range append(files, filepath.Join(root, "cmd/gokernel/testdata/goroutines.txtar")) {
		source.WriteString(read(t, file))
	}
	for _, r := range mapping.Rows() {
		call := strings.Replace(filepath.Base(r.Package)+"."+r.Name, "kernel.Item.", "it.", 1)
		if _, method, ok := strings.Cut(r.Name, "."); ok && !strings.HasPrefix(call, "it.") {
			call = `\w+\)?\.` + method
		}
		if token.IsExported(r.Name) && r.Refused == "" && !strings.Contains(r.Package, "internal") &&
			!regexp.MustCompile(`\b`+call+`[([]`).MatchString(source.String()) {
			t.Errorf("no kernel of the corpus calls %s", call)
		}
	}
}

// keep compares a file with text, or rewrites it under -update.
func keep(t *testing.T, path, text string) {
	t.Helper()
	if *update {
		must(t, os.WriteFile(filepath.Join(root, path), []byte(text), 0o666))
	}
	if read(t, root, path) != text {
		t.Errorf("%s is out of date; run go test ./internal/test/conformance -run %s -update, and read the change", path, t.Name())
	}
}

func TestGolden(t *testing.T) {
	t.Parallel()
	m := module(t, "golden")
	must(t, m.Generate(t.Context()))
	for _, name := range []string{"gokernel_gen.go", "gokernel_gen.cl"} {
		keep(t, "testdata/golden/"+name+".golden", read(t, string(m), name))
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	m := module(t, "refused")
	type place struct {
		file string
		line int
	}
	wanted := map[place]*regexp.Regexp{}
	paths, err := filepath.Glob(filepath.Join(string(m), "*.go"))
	must(t, err)
	for _, path := range paths {
		file := filepath.Base(path)
		for i, line := range strings.Split(read(t, string(m), file), "\n") {
			if _, pattern, ok := strings.Cut(line, "// want "); ok {
				wanted[place{file, i + 1}] = regexp.MustCompile(strings.Trim(pattern, "`"))
			}
		}
	}
	p, err := m.Translate(t.Context())
	must(t, err)
	for _, d := range p.Diagnostics {
		at := place{filepath.Base(d.Pos.Filename), d.Pos.Line}
		if want := wanted[at]; want == nil || !want.MatchString(withoutPlace(d)) {
			t.Errorf("got %s\nwant %v", d.Format(string(m)), want)
		}
		delete(wanted, at)
	}
	for at, want := range wanted {
		t.Errorf("%s:%d: no diagnostic; want %v", at.file, at.line, want)
	}
}

// withoutPlace returns a message and its chain. A kernel's name must not pass for the cause.
func withoutPlace(d translate.Diagnostic) string {
	_, text, _ := strings.Cut(d.Message, ": ")
	for _, link := range d.Chain {
		text += "\n" + link.Format("")
	}
	return text
}
