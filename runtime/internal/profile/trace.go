package profile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/gokernel/gokernel/runtime/internal/device"
)

// traces holds the process's trace files, by name. Each is created by the first queue to ask for it.
var traces struct {
	sync.Mutex
	files map[string]*trace
}

// A trace is a file in Chrome's trace event format. A Go program has no hook at its exit, so the file is whole after
// every write: the next one overwrites its closing bracket.
type trace struct {
	name   string
	start  time.Time
	end    int64 // where the closing bracket starts
	queues int
}

// A track is one queue's row in a trace.
type track struct {
	*trace
	queue  int
	out    io.Writer
	failed bool
}

// A record is a complete event. Its times are in microseconds.
type record struct {
	Name     string  `json:"name"`
	Category string  `json:"cat"`
	Phase    string  `json:"ph"`
	Start    float64 `json:"ts"`
	Duration float64 `json:"dur"`
	Process  int     `json:"pid"`
	Thread   int     `json:"tid"`
	Details  details `json:"args"`
}

type details struct {
	Device  string `json:"device"`
	Variant string `json:"variant,omitempty"`
	Bytes   int64  `json:"bytes,omitempty"`

	Software []string `json:"software,omitempty"`
}

const opening, closing = "[", "\n]\n"

func openTrack(name string, out io.Writer) (Profile, error) {
	traces.Lock()
	defer traces.Unlock()
	t := traces.files[name]
	if t == nil {
		if err := os.WriteFile(name, []byte(opening+closing), 0o600); err != nil {
			return nil, err
		}
		if traces.files == nil {
			traces.files = map[string]*trace{}
		}
		t = &trace{name: name, start: time.Now(), end: int64(len(opening))}
		traces.files[name] = t
	}
	t.queues++
	return &track{trace: t, queue: t.queues, out: out}, nil
}

func (t *track) Add(events []device.Event) {
	if t.failed {
		return
	}
	if err := t.write(events); err != nil {
		t.failed = true // the program's own work is no worse for it
		_, _ = fmt.Fprintln(t.out, "gokernel: GOKERNEL_PROFILE:", err)
	}
}

func (t *track) write(events []device.Event) error {
	traces.Lock()
	defer traces.Unlock()
	var text []byte
	for _, e := range events {
		line, err := json.Marshal(record{
			Name: strings.TrimSpace(e.Kind.String() + " " + e.Kernel), Category: e.Kind.String(), Phase: "X",
			Start: 1e6 * e.Start.Sub(t.start).Seconds(), Duration: 1e6 * e.Duration.Seconds(), Process: os.Getpid(), Thread: t.queue,
			Details: details{e.Device.Describe().Name, e.Variant, e.Bytes, e.Software},
		})
		if err != nil {
			return err
		}
		if t.end > int64(len(opening)) || len(text) > 0 {
			text = append(text, ',')
		}
		text = append(append(text, '\n'), line...)
	}
	f, err := os.OpenFile(t.name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = f.WriteAt(append(text, closing...), t.end)
	t.end += int64(len(text))
	return errors.Join(err, f.Close())
}

func (t *track) Close() {}
