package main

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gokernel/gokernel/runtime"
)

func smallResult(t *testing.T, j job, device string) []uint32 {
	t.Setenv("GOKERNEL_DEVICE", device)
	q, err := runtime.Open()
	if err != nil {
		t.Fatal(err)
	}
	d := &data{q: q, small: true}
	t.Cleanup(func() {
		if err := runtime.Release(d, q); err != nil {
			t.Error(err)
		}
	})
	words, err := d.result(q, j.setUp(d))
	if err != nil {
		t.Fatal(err)
	}
	return words
}

func TestJobsAgreeWithGo(t *testing.T) {
	for _, j := range slices.Concat(tunedJobs, furtherJobs, blindJobs, studiedJobs, unseenJobs, narrowJobs) {
		t.Run(j.name, func(t *testing.T) {
			if err := compare(smallResult(t, j, "opencl"), smallResult(t, j, "go"), j.precision.tolerance(false)); err != nil {
				t.Error(err)
			}
			if !strings.Contains(peerScript, "\ndef "+j.name+"():") {
				t.Error("peers.py has no function for it")
			}
		})
	}
}

// Both jobs change what they find in their output, so the check passes only if that is reset between its launches.
func TestRun(t *testing.T) {
	t.Setenv("GOKERNEL_DEVICE", "opencl")
	var text strings.Builder
	if err := run(&text, options{run: regexp.MustCompile("^(move|revenue)$"), small: true}); err != nil {
		t.Fatal(err)
	}
	if want := `(?s)The tuned .*\| move \| \w.*The further .*\| revenue \| \w`; !regexp.MustCompile(want).MatchString(text.String()) {
		t.Errorf("got\n%s", &text)
	}
}

func TestCompare(t *testing.T) {
	nan := float32(math.NaN())
	for _, c := range []struct {
		got, want float32
		precision precision
		agree     bool
	}{
		{1, 1, exact, true},
		{1.0000001, 1, exact, false},
		{1.0000001, 1, exactOnOneDevice, false},
		{1.0001, 1, fastmath, true},
		{1.01, 1, fastmath, false},
		{nan, 1, fastmath, false},
		{0, 0, exact, false},
	} {
		err := compare([]uint32{math.Float32bits(c.got)}, []uint32{math.Float32bits(c.want)}, c.precision.tolerance(true))
		if (err == nil) != c.agree {
			t.Errorf("%+v: got error %v", c, err)
		}
	}
}

func TestTableLeavesOutAFailedPeer(t *testing.T) {
	peers, err := parsePeers("a 0.001 cdist, amin\r\nb nan sum\nc 5e-4 mm\n")
	if err == nil {
		t.Error("a time of nan was taken")
	}
	fast := []string{"fast"}
	got := table([]row{{"a", fast, 2 * time.Millisecond}, {"b", fast, time.Millisecond}, {"c", fast, 4 * time.Millisecond}}, peers)
	want := `| a | fast | 2.000 | 1.000 | 2.00 | cdist, amin |
| b | fast | 1.000 | | | not timed |
| c | fast | 4.000 | 0.500 | 8.00 | mm |

Geometric mean of 2: 4.00. Worst: 8.00 (c).
`
	if !strings.HasSuffix(got, want) {
		t.Errorf("got\n%s", got)
	}
}
