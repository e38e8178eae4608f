package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	goruntime "runtime"
	"slices"
	"strings"
	"time"
)

// compare times the whole job from text in memory to CSV in memory, on the device and on all cores in turn. Each run
// must give the bytes of the serial version.
func compare(ctx context.Context, j *job, trips io.Reader, device surveyor) error {
	const runs = 5
	var file strings.Builder
	if _, err := io.Copy(&file, trips); err != nil {
		return err
	}
	text, want := file.String(), ""
	measure := func(read func(*job) error) (time.Duration, error) {
		start, own := time.Now(), *j
		own.totals, own.report = make([]total, len(j.totals)), func(int, string) {}
		var got strings.Builder
		if err := read(&own); err != nil {
			return 0, err
		}
		if err := own.write(&got); err != nil {
			return 0, err
		}
		if want == "" {
			want = got.String()
		} else if got.String() != want {
			return 0, errors.New("the totals differ from the serial version's")
		}
		return time.Since(start), nil
	}
	serial, err := measure(func(j *job) error { return j.serially(text) })
	if err != nil {
		return err
	}
	cores := goruntime.GOMAXPROCS(0)
	var times [2][]time.Duration
	for range 1 + runs { // the first builds the kernels
		for side, s := range []surveyor{device, onHost(cores)} {
			took, err := measure(func(j *job) error {
				_, err := j.readText(ctx, text, true, s, func(int) {})
				return err
			})
			if err != nil {
				return err
			}
			times[side] = append(times[side], took)
		}
	}
	median := func(side int) time.Duration { return slices.Sorted(slices.Values(times[side][1:]))[runs/2] }
	fmt.Printf("%d bytes\nserial: %v\n%d cores: %v\ndevice: %v, which is %.1f times as fast; its first run took %v\n",
		len(text), serial, cores, median(1), median(0), float64(median(1))/float64(median(0)), times[0][0])
	return nil
}
