package format_test

import (
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/guard"
)

func sample(t *testing.T) string {
	t.Helper()
	var w format.Writer
	shared := format.Section{Name: "shared", Code: "SHARED\n"}
	for _, name := range []string{"first", "second"} {
		k := &format.Kernel{
			Name: name + "\n//gokernel:code", Nodes: []format.Node{{}},
			Variants: []format.Variant{{Entry: name, Guard: guard.Program{{guard.Const, 1, 2}}}},
		}
		if err := w.Add(name, k, []format.Section{shared, {Name: name, Uses: []string{"shared"}, Code: strings.ToUpper(name) + "\n"}}); err != nil {
			t.Fatal(err)
		}
	}
	return w.Text("// header")
}

func TestSectionsAreStoredOnceAndBuiltApart(t *testing.T) {
	text := sample(t)
	if n := strings.Count(text, "SHARED"); n != 1 {
		t.Errorf("the shared section is stored %d times", n)
	}
	for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
		f, err := format.Parse(saved)
		if err != nil {
			t.Fatal(err)
		}
		k, err := f.Kernel("second")
		if err != nil || k.Name != "second\n//gokernel:code" {
			t.Fatalf("got %+v, %v", k, err)
		}
		source, err := f.Source("second")
		if got := strings.Join(strings.Fields(source), " "); err != nil || got != "SHARED SECOND" {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for _, c := range []struct{ old, changed, want string }{
		{"format 1", "format 2", "a newer gokernel"},
		{"format 1", "format x", "names no format"},
		{"kernel first", "kernel other", "no kernel first"},
		{"[0,1,2]", "[2,1,2]", "guard of first"},
		{"code shared", "code other", "no section shared"},
	} {
		f, err := format.Parse(strings.Replace(sample(t), c.old, c.changed, 1))
		if err == nil {
			_, err = f.Kernel("first")
		}
		if err == nil {
			_, err = f.Source("first")
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: got %v, want %q", c.changed, err, c.want)
		}
	}
}
