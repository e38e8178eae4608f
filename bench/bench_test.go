package main

import (
	"encoding/xml"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"
)

// Three benchmarks stand for all, since each baseline is built for every group size.
func TestRun(t *testing.T) {
	t.Setenv("GOKERNEL_DEVICE", "opencl")
	var table strings.Builder
	o := options{run: regexp.MustCompile("^(tiled|saxpy|edits)$"), shrink: 18, runs: 1, chart: t.TempDir() + "/chart.svg"}
	if err := run(&table, o); err != nil {
		t.Fatal(err)
	}
	if got := strings.Count(table.String(), "naive OpenCL"); got != 3 {
		t.Errorf("got %d rows, want 3:\n%s", got, &table)
	}
	svg, err := os.ReadFile(o.chart)
	if err != nil {
		t.Fatal(err)
	}
	var drawn struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(svg, &drawn); err != nil || len(drawn.Texts) != 8 || drawn.Texts[3] != "edits" || drawn.Texts[6] != "saxpy" {
		t.Errorf("the chart has the texts %q, and error %v", drawn.Texts, err)
	}
}

func TestPeerMustAgree(t *testing.T) {
	line := &row{peer: &peer{answer: 10}}
	for _, text := range []string{"0.5 11", "0.5 nan", "0.5"} {
		if err := line.takeTime(text); err == nil || line.theirs != 0 {
			t.Errorf("%q was taken", text)
		}
	}
	if err := line.takeTime("0.5 10.001\n"); err != nil || line.theirs != time.Second/2 {
		t.Errorf("got %v and error %v", line.theirs, err)
	}
}

func TestMeansAreApart(t *testing.T) {
	line := func(name string, s set, ours time.Duration) *row {
		return &row{name: name, set: s, ours: ours, theirs: 100}
	}
	var table strings.Builder
	err := printTable(&table, "", []*row{
		line("product", tuned, 25), line("add", tuned, 100), line("a", untuned, 100), line("b", untuned, 400), line("tiled", apart, 1),
	})
	if want := "2 tuned kernels: 0.50, and 1.00 without the product\ngeometric mean of 2 untuned kernels: 2.00\n"; err != nil ||
		!strings.HasSuffix(table.String(), want) {
		t.Errorf("got error %v and\n%s", err, &table)
	}
}
