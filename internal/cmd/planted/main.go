// Command planted tests the compiler's checks. It plants each of a list of bugs in turn, through an overlay, and runs
// the corpus in the interpreter, with no driver. It fails unless every bug is caught, and blamed on the right pass.
//
// Run it from the module's root. Its arguments, if any, choose the bugs by where they are planted.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/test/scratch"
)

func main() {
	whole := flag.Bool("whole", false, "run the whole corpus on each bug, and not only the tests that are known to catch it")
	flag.Parse()
	chosen := slices.DeleteFunc(slices.Clone(bugs), func(b bug) bool { return flag.NArg() > 0 && !slices.Contains(flag.Args(), b.where) })
	for i := range chosen {
		if *whole {
			chosen[i].tests = ""
		}
	}
	if err := run(context.Background(), chosen); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, chosen []bug) (err error) {
	if len(chosen) == 0 {
		return errors.New("no bug is planted there")
	}
	sources, err := readSources(".")
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "gokernel-planted-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	m, err := corpus(ctx, dir)
	if err != nil {
		return err
	}
	caught := 0
	for _, b := range chosen {
		found, err := b.try(ctx, m, sources)
		if err != nil {
			return fmt.Errorf("%s: %w", b.where, err)
		}
		verdict := "MISSED"
		if named := blamed(found); named == b.named {
			verdict = "named " + named
			caught++
		} else if found != "" {
			verdict = fmt.Sprintf("MISNAMED %q, not %q", named, b.named)
		}
		fmt.Printf("%s %s: %s\n\t%.300s\n", b.where, b.what, verdict, found)
	}
	if fmt.Printf("%d of %d bugs were caught and named\n", caught, len(chosen)); caught < len(chosen) {
		return errors.New("the checks need strengthening")
	}
	return nil
}

// corpus generates the corpus with the sound compiler. Only the Go device uses those files, so they serve for all bugs.
func corpus(ctx context.Context, dir string) (scratch.Module, error) {
	if err := os.CopyFS(dir, os.DirFS("testdata/corpus")); err != nil {
		return "", err
	}
	m, err := scratch.New(ctx, dir, "corpus")
	if err == nil {
		err = m.Generate(ctx)
	}
	if err == nil {
		err = m.LinkInterpreter(ctx, "corpus_test")
	}
	return m, err
}

// readSources returns the compiler's files by absolute path.
func readSources(root string) (map[string]string, error) {
	dir, err := filepath.Abs(filepath.Join(root, "translate", "internal"))
	if err != nil {
		return nil, err
	}
	sources := map[string]string{}
	return sources, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		text, err := os.ReadFile(path)
		sources[path] = string(text)
		return err
	})
}

// plant returns the file that holds the sound code, and its text with the bug.
func (b bug) plant(sources map[string]string) (path, text string, err error) {
	places := 0
	for name, source := range sources {
		if n := strings.Count(source, b.sound); n > 0 {
			places, path, text = places+n, name, strings.Replace(source, b.sound, b.wrong, 1)
		}
	}
	if places != 1 {
		return "", "", fmt.Errorf("the compiler has %d places with %q, and the bug needs one", places, b.sound)
	}
	return path, text, nil
}

// try returns the first thing that the checks find wrong once b is planted, or "".
func (b bug) try(ctx context.Context, m scratch.Module, sources map[string]string) (string, error) {
	path, text, err := b.plant(sources)
	if err != nil {
		return "", err
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {path: "planted.txt"}})
	if err = errors.Join(err, m.Write("planted.txt", text), m.Write("overlay.json", string(overlay))); err != nil {
		return "", err
	}
	binary := filepath.Join(string(m), "corpus.test")
	_, err = m.Go(ctx, "test", "-c", "-overlay=overlay.json", "-vet=off", "-ldflags=-s -w", "-tags", scratch.InterpretTag, "-o", binary)
	if err != nil {
		return "", err
	}
	report, err := m.Interpret(ctx, binary, "-test.failfast", "-test.run", b.tests)
	if len(report.Wrong) > 0 {
		return report.Wrong[0], nil
	}
	return "", err
}

// The interpreter names a pass in one way, and the verifier in another.
var culprit = regexp.MustCompile(`(?:is wrong after|the compiler failed in) ([a-z ]*[a-z])`)

func blamed(found string) string {
	if m := culprit.FindStringSubmatch(found); m != nil {
		return m[1]
	}
	return ""
}
