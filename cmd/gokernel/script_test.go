package main

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gokernel/gokernel/internal/cmd/dist/release"
)

func TestMain(m *testing.M) {
	showProgress = func(io.Writer, string) {}
	testscript.Main(m, map[string]func(){"gokernel": main})
}

// TestScripts runs testdata/*.txtar, each in a module "example.com/m" that uses this checkout. No script can
// reach the network.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("go", "mod", "download").CombinedOutput(); err != nil {
		t.Fatalf("filling the module cache for the scripts: %v\n%s", err, out)
	}
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	buildCache, moduleCache, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "ROOT="+root, "GOCACHE="+buildCache, "GOMODCACHE="+moduleCache,
				"DOWNLOADS=file://"+filepath.ToSlash(filepath.Join(moduleCache, "cache", "download")),
				"HOME="+filepath.Join(env.WorkDir, ".home"), "GOPROXY=off", "GOSUMDB=off", "GOTOOLCHAIN=local",
				"GOFLAGS=-buildvcs=false", "CGO_ENABLED=0", "GOKERNEL_DEVICE=opencl")
			for _, name := range []string{"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "LD_LIBRARY_PATH", "GOCOMPILEDEBUG"} {
				if value, ok := os.LookupEnv(name); ok {
					env.Setenv(name, value)
				}
			}
			if cache, err := os.UserCacheDir(); err == nil { // where drivers keep their builds
				env.Setenv("XDG_CACHE_HOME", cache)
			}
			return writeModule(root, env.WorkDir, "example.com/m")
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status":  positive(status),
			"replace": positive(replace),
			"windows": positive(windows),
			"gofmted": positive(gofmted),
			"module": positive(func(ts *testscript.TestScript, args []string) {
				ts.Check(writeModule(root, ts.MkAbs(args[0]), args[1]))
			}),
			"dist": positive(func(ts *testscript.TestScript, args []string) {
				_, err := release.Write(ts.MkAbs(args[0]), root, args[1])
				ts.Check(err)
			}),
			"checkout": positive(func(ts *testscript.TestScript, args []string) { checkout(ts, root, ts.MkAbs(args[0])) }),
			"page":     positive(func(ts *testscript.TestScript, args []string) { page(ts, filepath.Join(root, args[0]), args[1]) }),
		},
	})
}

// positive makes a script command that has no negated form.
func positive(run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		run(ts, args)
	}
}

// writeModule starts a module with our own requirements, so that the go command has nothing to look up.
func writeModule(root, dir, path string) error {
	goMod, errMod := os.ReadFile(filepath.Join(root, "go.mod"))
	goSum, errSum := os.ReadFile(filepath.Join(root, "go.sum"))
	_, rest, _ := bytes.Cut(goMod, []byte("\n"))
	goMod = fmt.Appendf(nil, "module %s\n%s\nrequire %s v0.0.0\nreplace %[3]s => %q\n", path, rest, "github.com/gokernel/gokernel", root)
	return errors.Join(errMod, errSum, os.MkdirAll(dir, 0o755),
		os.WriteFile(filepath.Join(dir, "go.mod"), goMod, 0o644), os.WriteFile(filepath.Join(dir, "go.sum"), goSum, 0o644))
}

// status CODE PROGRAM ARGS... runs a program, and wants that exit status.
func status(ts *testscript.TestScript, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// replace FILE OLD NEW edits a file.
func replace(ts *testscript.TestScript, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o644))
}

// windows FILES... gives files CRLF line ends and a byte-order mark.
func windows(ts *testscript.TestScript, args []string) {
	for _, name := range args {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte("\uFEFF"+strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n")), 0o644))
	}
}

// gofmted FILES... wants files that gofmt leaves alone.
func gofmted(ts *testscript.TestScript, args []string) {
	for _, name := range args {
		if formatted, err := format.Source([]byte(ts.ReadFile(name))); err != nil || string(formatted) != ts.ReadFile(name) {
			ts.Fatalf("%s is not gofmt-clean: %v", name, err)
		}
	}
}

// checkout copies the project's files to a folder.
func checkout(ts *testscript.TestScript, root, dir string) {
	names, err := release.Files(root)
	ts.Check(err)
	for _, name := range names {
		save(ts, filepath.Join(dir, name), ts.ReadFile(filepath.Join(root, name)))
	}
}

func save(ts *testscript.TestScript, path, text string) {
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	ts.Check(os.WriteFile(path, []byte(text), 0o644))
}

// page FILE DIR saves the Go files that a page shows: its go blocks that have a package clause. Each main starts a
// folder, DIR/1, DIR/2 and so on, which the blocks after it join.
func page(ts *testscript.TestScript, path, dir string) {
	programs := 0
	for i, block := range strings.Split(ts.ReadFile(path), "\n```go\n")[1:] {
		code, _, _ := strings.Cut(block, "\n```")
		if !strings.Contains("\n"+code, "\npackage ") {
			continue
		}
		name := fmt.Sprintf("block%d.go", i)
		switch {
		case strings.Contains(code, "\nfunc main()"):
			programs, name = programs+1, "main.go"
		case strings.Contains(code, `"testing"`):
			name = fmt.Sprintf("block%d_test.go", i)
		}
		save(ts, ts.MkAbs(filepath.Join(dir, strconv.Itoa(programs), name)), code+"\n")
	}
	if programs == 0 {
		ts.Fatalf("%s shows no whole program", path)
	}
}
