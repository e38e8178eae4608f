// Trips totals a CSV file of taxi trips by zone, vendor and hour of the day. The device finds the lines, parses them with
// strconv and time, looks each vendor up in a map, and finds each point's polygon.
//
// Usage:
//
//	trips [flags] [trips.csv zones.geojson]
//
// The header of trips.csv names the columns vendor, time, longitude, latitude and fare. Each feature of zones.geojson
// has a property called name. Without files, it makes up a city and its trips.
//
// A bad row is reported with its line number. The totals of all others are written, and the exit status is 1.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"time"

	"github.com/gokernel/gokernel/examples/internal/example"
	"github.com/gokernel/gokernel/runtime"
)

var (
	output  = flag.String("o", "totals.csv", "the `file` to write")
	vendors = flag.String("vendors", strings.Join(sampleVendors, ","), "the vendors' `names`")
	layout  = flag.String("layout", time.DateTime, "how times are written, as `text` for Go's time.Parse")
	rows    = example.Count("n", 200_000, 1<<26, "how many trips to make up")
	memory  = example.Count("memory", 1024, 1<<20, "the MiB of the device's memory that batches may take")
	timed   = flag.Bool("compare", false, "hold the file in memory, and time the device beside serial Go and all cores")
)

func main() { example.Main(run) }

// An input is the two files.
type input struct {
	name  string // of trips
	trips io.ReadCloser
	size  int64 // 0 if it is not known
	zones string
}

func open(paths []string) (in input, err error) {
	switch len(paths) {
	case 0:
		trips := sampleTrips(*rows)
		in = input{name: "sample", trips: io.NopCloser(strings.NewReader(trips)), size: int64(len(trips))}
		in.zones, err = sampleZones()
		return in, err
	case 2:
		zones, zonesErr := os.ReadFile(paths[1])
		info, err := os.Stat(paths[0])
		if err := errors.Join(err, zonesErr); err != nil {
			return in, err
		}
		in = input{name: paths[0], size: info.Size(), zones: string(zones)}
		in.trips, err = os.Open(paths[0])
		return in, err
	}
	return in, errors.New("give a CSV file of trips and a GeoJSON file of zones, or neither")
}

func run(ctx context.Context, q *runtime.Queue) (err error) {
	in, err := open(flag.Args())
	if err != nil {
		return err
	}
	var pool *runtime.Pool
	defer func() { err = errors.Join(err, runtime.Release(pool, in.trips)) }()
	bad, bar := 0, newBar(os.Stderr, in.size)
	j, err := newJob(in.zones, strings.Split(*vendors, ","), *layout, func(line int, problem string) {
		bar.clear()
		log.Printf("%s:%d: %s", in.name, line, problem)
		bad++
	})
	if err != nil {
		return fmt.Errorf("%s: %w", flag.Arg(1), err)
	}
	if pool, err = runtime.NewPool([]*runtime.Device{q.Device()}); err != nil {
		return err
	}
	device := onDevice(pool, int64(*memory)<<20)
	if *timed {
		return compare(ctx, j, in.trips, device)
	}

	const leastWindow, mostWindow = 16 << 20, 1 << 30
	err = j.readFile(ctx, in.trips, int(min(max(in.size, leastWindow), mostWindow)), device, bar.show)
	if bar.clear(); err != nil {
		return fmt.Errorf("%s: %w", in.name, err)
	}
	var totals bytes.Buffer
	if err = j.write(&totals); err == nil {
		err = example.Save(*output, totals.Bytes())
	}
	if err == nil && bad > 0 {
		err = fmt.Errorf("bad rows, which the totals leave out: %d", bad)
	}
	return err
}

// A bar shows progress on a terminal.
type bar struct {
	w    io.Writer
	size int64
}

const barWidth = 40

func newBar(terminal *os.File, size int64) bar {
	if info, err := terminal.Stat(); err != nil || info.Mode()&os.ModeCharDevice == 0 || size == 0 {
		return bar{io.Discard, 1}
	}
	return bar{terminal, size}
}

func (b bar) show(done int64) {
	done = min(done, b.size)
	_, _ = fmt.Fprintf(b.w, "\r[%-*s] %3d%%", barWidth, strings.Repeat("#", int(done*barWidth/b.size)), done*100/b.size)
}

func (b bar) clear() { _, _ = fmt.Fprintf(b.w, "\r%*s\r", barWidth+len("[] 100%"), "") }
