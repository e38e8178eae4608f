// Service answers HTTP requests from one device. Its table of points goes up once; each request has a queue of its
// own, which is cheap, and all share the table and the compiled kernels:
//
//	curl 'localhost:8080/nearest?x=0.25&y=0.75'
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/gokernel/gokernel/examples/internal/example"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

//go:generate go tool gokernel generate

type point struct{ X, Y float32 }

type match struct {
	Index    int32
	Distance float32
}

//gokernel:kernel
func measure(it kernel.Item, matches []match, points []point, from point) {
	i := it.X()
	matches[i] = match{int32(i), distance(points[i], from)}
}

func distance(a, b point) float32 {
	dx, dy := a.X-b.X, a.Y-b.Y
	return kernel.Sqrt(float32(dx*dx) + float32(dy*dy))
}

//gokernel:reduce
func nearer(a, b match) match {
	if b.Distance < a.Distance {
		return b
	}
	return a
}

type service struct {
	device *runtime.Device
	points *runtime.Buffer[point]
}

func (s service) nearest(ctx context.Context, from point) (best match, err error) {
	q, err := runtime.Open(runtime.On(s.device))
	if err != nil {
		return best, err
	}
	points := s.points.Slice()
	matches := runtime.Make[match](q, len(points)) // never leaves the device
	launchMeasure(q, runtime.Range(len(points)), matches.Slice(), points, from)
	launchNearer(q, &best, matches.Slice(), match{-1, math.MaxFloat32})
	err = errors.Join(q.Wait(ctx), runtime.Release(matches, q))
	return best, err
}

func (s service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x, errX := strconv.ParseFloat(r.FormValue("x"), 32)
	y, errY := strconv.ParseFloat(r.FormValue("y"), 32)
	if inRange := math.Abs(x) <= 1000 && math.Abs(y) <= 1000; errX != nil || errY != nil || !inRange {
		http.Error(w, "x and y must be numbers from -1000 to 1000", http.StatusBadRequest)
		return
	}
	best, err := s.nearest(r.Context(), point{float32(x), float32(y)})
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(best); err != nil {
		log.Print(err)
	}
}

// newService puts n random points on a queue's device, and makes a first search, so that no request pays for a build.
func newService(ctx context.Context, q *runtime.Queue, n int) (service, error) {
	random := rand.New(rand.NewPCG(1, 2))
	points := make([]point, n)
	for i := range points {
		points[i] = point{random.Float32(), random.Float32()}
	}
	s := service{q.Device(), runtime.Keep(q, points)}
	if err := q.Wait(ctx); err != nil {
		return s, err
	}
	_, err := s.nearest(ctx, point{})
	return s, err
}

func main() {
	address := flag.String("listen", "localhost:8080", "the `address` to serve on")
	example.Main(func(ctx context.Context, q *runtime.Queue) error {
		s, err := newService(ctx, q, 1_000_000)
		if err != nil {
			return err
		}
		routes := http.NewServeMux()
		routes.Handle("GET /nearest", s)
		server := &http.Server{Addr: *address, Handler: routes, ReadHeaderTimeout: 10 * time.Second}
		stopped := make(chan error, 1)
		context.AfterFunc(ctx, func() { stopped <- server.Shutdown(context.WithoutCancel(ctx)) })
		fmt.Printf("try http://%s/nearest?x=0.25&y=0.75\n", *address)
		if err := server.ListenAndServe(); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return errors.Join(<-stopped, s.points.Close())
	})
}
