package main

import (
	"errors"
	"time"

	"github.com/gokernel/gokernel/bench/internal/raw"
	"github.com/gokernel/gokernel/internal/cl"
)

// copyTime returns how long the driver takes to copy data from one buffer of the device to another.
func (r *rig) copyTime(data []byte) time.Duration {
	d, err := raw.Open(r.q.Device().Name(), true)
	if !r.check(err) {
		return 0
	}
	r.releases = append(r.releases, d.Close)
	dst, dstErr := d.Buffer(len(data))
	src, srcErr := d.Buffer(len(data))
	if !r.check(errors.Join(dstErr, srcErr)) {
		return 0
	}
	r.check(d.Queue.Write(src, 0, data))
	return r.medians(r.runs, func() time.Duration {
		var done cl.Event
		if !r.check(d.Queue.Copy(dst, 0, src, 0, len(data), &done)) {
			return 0
		}
		r.check(done.Wait())
		times, err := done.Times()
		r.check(errors.Join(err, done.Release()))
		return times.End - times.Start
	})[0]
}
