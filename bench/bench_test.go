package main

import (
	"encoding/xml"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"
)

// Two benchmarks stand for all, since each baseline is built for every group size.
func TestRun(t *testing.T) {
	t.Setenv("GOKERNEL_DEVICE", "opencl")
	var table strings.Builder
	o := options{run: regexp.MustCompile("^(tiled|saxpy)$"), shrink: 18, runs: 1, chart: t.TempDir() + "/chart.svg"}
	if err := run(&table, o); err != nil {
		t.Fatal(err)
	}
	if got := strings.Count(table.String(), "hand-written"); got != 2 {
		t.Errorf("got %d rows, want 2:\n%s", got, &table)
	}
	svg, err := os.ReadFile(o.chart)
	if err != nil {
		t.Fatal(err)
	}
	var drawn struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(svg, &drawn); err != nil || len(drawn.Texts) != 4 || drawn.Texts[2] != "saxpy" {
		t.Errorf("the chart has the texts %q, and error %v", drawn.Texts, err)
	}
}

func TestPeerMustAgree(t *testing.T) {
	rows := []*row{{name: "job", peer: &peer{name: "other", answer: 10}}}
	for _, text := range []string{"other 0.5 11", "other 0.5 nan", "other"} {
		if err := takeTime(text, rows); err == nil || rows[0].theirs != 0 {
			t.Errorf("%q was taken", text)
		}
	}
	if err := takeTime("other 0.5 10.001\n", rows); err != nil || rows[0].theirs != time.Second/2 {
		t.Errorf("got %v and error %v", rows[0].theirs, err)
	}
}
