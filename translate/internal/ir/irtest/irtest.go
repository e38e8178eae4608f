// Package irtest runs passes and analyses on functions that are written in the IR's text form.
package irtest

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

var update = flag.Bool("update", false, "rewrite the after sections of the IR cases")

// A Case is a function under test.
type Case struct {
	*ir.Listing
	Text string // as it was written, to parse again for a comparison
}

// Parse reads a function, as [ir.Parse] describes it, and verifies it.
func Parse(t testing.TB, text string) *Case {
	t.Helper()
	l, err := ir.Parse(text)
	if err == nil {
		err = l.Verify()
	}
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return &Case{l, text}
}

// Comment returns the comment on the line that v, or the value that v was made from, stood on.
func (c *Case) Comment(v *ir.Value) string {
	if v.Pos == nil {
		return ""
	}
	_, comment, _ := strings.Cut(strings.Split(c.Text, "\n")[v.Pos.At-1], "// ")
	return strings.TrimSpace(comment)
}

// Count returns how many values of f have that operation.
func Count(f *ir.Func, op ir.Op) (n int) {
	for v := range f.Values() {
		if v.Op == op {
			n++
		}
	}
	return n
}

const afterSuffix = ": after"

// Run calls test, as a subtest, with each function in a txtar file:
//
//	-- a name --
//	the function
//	-- a name: after --
//	its text after test, less the declarations that have not changed
//
// A function with no after section must not change, as when a pass must not fire or test only analyses it. The flag
// -update writes the after sections.
func Run(t *testing.T, file string, test func(*testing.T, *Case)) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	archive := txtar.Parse([]byte(strings.ReplaceAll(string(data), "\r\n", "\n")))
	var cases []txtar.File
	after := map[string]string{}
	for _, f := range archive.Files {
		if name, ok := strings.CutSuffix(f.Name, afterSuffix); !ok {
			cases = append(cases, f)
		} else if len(cases) > 0 && cases[len(cases)-1].Name == name {
			after[name] = strings.TrimSpace(string(f.Data))
		} else {
			t.Fatalf("%s: %q does not follow its function", file, f.Name)
		}
	}
	if cases == nil {
		t.Fatalf("%s has no cases", file)
	}
	archive.Files = nil
	for _, f := range cases {
		t.Run(f.Name, func(t *testing.T) {
			switch got, want := change(t, string(f.Data), test), after[f.Name]; {
			case *update:
				after[f.Name] = got
			case got != want:
				t.Errorf("got (nothing if unchanged):\n%s\nwant:\n%s", got, want)
			}
		})
		if archive.Files = append(archive.Files, f); after[f.Name] != "" {
			archive.Files = append(archive.Files, txtar.File{Name: f.Name + afterSuffix, Data: []byte(after[f.Name] + "\n\n")})
		}
	}
	if *update {
		if err := os.WriteFile(file, []byte(strings.TrimSpace(string(txtar.Format(archive)))+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// change returns the after section for a function, which is empty if test leaves it as it was.
func change(t *testing.T, text string, test func(*testing.T, *Case)) string {
	c := Parse(t, text)
	before := c.String()
	test(t, c)
	if err := c.Verify(); err != nil {
		t.Fatalf("%v in\n%s", err, c.Func)
	}
	if c.String() == before {
		return ""
	}
	old := strings.Split(before, "\n")
	return strings.Join(slices.DeleteFunc(strings.Split(c.String(), "\n"), func(line string) bool {
		return !strings.HasPrefix(line, "\t") && !strings.HasSuffix(line, ":") && slices.Contains(old, line)
	}), "\n")
}
