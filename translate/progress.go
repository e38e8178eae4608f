package translate

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// A progress tells now and then what a long translation is doing.
type progress struct {
	mu          sync.Mutex
	running     []string // kernels
	done, total int
}

// watch calls report after an interval, and then ever less often, until the function that it returns is called.
func (p *progress) watch(interval time.Duration, report func(string)) (stop func()) {
	var watching sync.WaitGroup
	stopped, start, ticker := make(chan struct{}), time.Now(), time.NewTicker(interval)
	watching.Go(func() {
		for {
			select {
			case <-stopped:
				return
			case <-ticker.C:
				report(fmt.Sprintf("after %v, %s", time.Since(start).Round(time.Second), p))
				interval = min(2*interval, time.Minute)
				ticker.Reset(interval)
			}
		}
	})
	return func() { ticker.Stop(); close(stopped); watching.Wait() }
}

func (p *progress) String() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.total == 0 {
		return "still loading packages"
	}
	text := fmt.Sprintf("%d of %d kernels are done", p.done, p.total)
	if len(p.running) > 0 {
		text += "; translating " + strings.Join(p.running, ", ")
	}
	return text
}

func (p *progress) expect(kernels int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.total += kernels
}

// begin notes a kernel's start, and returns the function that notes its end.
func (p *progress) begin(kernel string) (end func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running = append(p.running, kernel)
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		i := slices.Index(p.running, kernel)
		p.running, p.done = slices.Delete(p.running, i, i+1), p.done+1
	}
}
