package software_test

import (
	"os"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/software"
	"github.com/gokernel/gokernel/internal/test/rig"
)

var allNeeds = []format.Need{format.Float64, format.Atomics64, format.ExactDivision}

func generated(t *testing.T) *format.File {
	t.Helper()
	text, err := os.ReadFile("gokernel_gen_kernels_test.cl")
	if err != nil {
		t.Fatal(err)
	}
	file, err := format.Parse(string(text))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// using returns a file whose entry uses a section that the hardware defines.
func using(t *testing.T, name string) *format.File {
	t.Helper()
	var w format.Writer
	w.AddCode([]format.Section{{Name: name, Code: "hardware"}, {Name: "entry", Uses: []string{name}}})
	file, err := format.Parse(w.Text("", "1"))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// Users' generated files have these names, so they stay.
func TestReleasedNames(t *testing.T) {
	names, err := os.ReadFile("testdata/names.txt")
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(string(names)) {
		file := using(t, name)
		for _, lacks := range allNeeds {
			source, err := software.Source(file, "entry", []format.Need{lacks})
			if err != nil || strings.Contains(source, "hardware") == (lacks == software.NeedOf(name)) || software.NeedOf(name) == "" {
				t.Errorf("%s without %s: %v\n%s", name, lacks, err, source)
			}
		}
	}
}

func TestANewerNameSaysToUpgrade(t *testing.T) {
	_, err := software.Source(using(t, "d_zeta"), "entry", allNeeds)
	rig.WantError(t, err, "d_zeta", "upgrade")
}

func TestLongCodeCallsItsArithmetic(t *testing.T) {
	for n, called := range map[int]bool{10: false, 1000: true} {
		var w format.Writer
		w.AddCode([]format.Section{{Name: "entry", Uses: []string{"d_sub"}, Code: strings.Repeat("d_sub(x, y);", n)}})
		file, err := format.Parse(w.Text("", "1"))
		if err != nil {
			t.Fatal(err)
		}
		source, err := software.Source(file, "entry", allNeeds)
		if err != nil || strings.Contains(source, "noinline") != called || strings.Contains(source, "d_sub(x, y)") == called {
			t.Errorf("%d operations: %v\n%.9000s", n, err, source)
		}
	}
}
