package opencl

import (
	"math"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/runtime/internal/args"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// A driver cannot stop a command, so a long launch runs as pieces, two in flight at a time. This file decides their
// sizes, in threads, and pieces.go runs them. A launch that is no larger than two pieces is one command.

// A pace is the limits on a piece, for each compute unit. The tables below give the least in threads, and the others
// in items, since a thread may run many. A pacer has them all in threads.
type pace struct {
	least  float64 // a smaller piece would leave the device partly idle, or cost more to start than to run
	unsure float64 // of a first piece, if the kernel may be much slower than it has been
	sure   float64 // of any first piece
	most   float64 // items late in a range may be much slower than those before

	flight time.Duration // that the two pieces in flight should take together
}

// A kernel without loops has cheap items, whatever its arguments. A GPU has long flights, since it needs its last
// threads to end before a piece starts, and since Wait can leave them behind. A CPU may be working on host memory.
var (
	gpuLooping  = pace{least: 1 << 11, unsure: 1 << 15, sure: 1 << 18, most: 1 << 21, flight: 100 * time.Millisecond}
	gpuStraight = pace{least: 1 << 16, unsure: 1 << 22, sure: 1 << 22, most: 1 << 22, flight: 100 * time.Millisecond}
	cpuLooping  = pace{least: shortRun, unsure: 1 << 12, sure: 1 << 20, most: 1 << 20, flight: 40 * time.Millisecond}
	cpuStraight = pace{least: 1 << 15, unsure: 1 << 24, sure: 1 << 24, most: 1 << 24, flight: 40 * time.Millisecond}
)

// A pacer learns how large one variant's pieces can be on one device.
type pacer struct {
	pace                    // for the whole device
	inputs   []format.Input // that an item's cost may follow
	steering []int          // the nodes whose contents it may follow
	hidden   bool           // it may follow any memory

	mu      sync.Mutex
	samples [16]sample
	oldest  int
}

// A sample is the size of piece that suited a launch.
type sample struct {
	inputs   []int64
	contents contents
	size     float64 // 0 if there is no sample yet
}

// contents is a hash of what a launch's steering nodes hold.
type contents uint64

const unknownContents contents = 0

// contents knows only of memory that is kept, since the host's may change unseen.
func (p *pacer) contents(set *args.Set) contents {
	if p.hidden {
		return unknownContents
	}
	const prime = 0x9E3779B97F4A7C15
	var sum contents
	for _, node := range p.steering {
		span := &set.Spans[node]
		if span.Kept == nil || span.Kept.Graph != nil {
			return unknownContents
		}
		sum = ((sum+contents(span.Kept.Edition()))*prime + contents(span.Start())) * prime
	}
	return sum<<1 | 1
}

// init prepares for a variant of k, whose general variant has that source. The others have loops of their own, such as
// for the ends of rows, but those are short.
func (p *pacer) init(d *Device, k *device.Kernel, v *format.Variant, source string) {
	looping, straight := gpuLooping, gpuStraight
	// On a GPU, a launch that starts with small pieces loses too much for that to be done for every loop over memory.
	hidden, steering := k.Seeks, []int(nil)
	if d.Kind == device.CPU {
		looping, straight, hidden = cpuLooping, cpuStraight, false
		for i, n := range k.Nodes {
			if n.Read && !n.NoLoops || n.Headers {
				steering = append(steering, i)
			}
		}
	}
	if p.pace = straight; hasLoop(source) {
		p.pace, p.inputs, p.steering, p.hidden = looping, k.Inputs, steering, hidden
	}
	units := float64(max(d.Info.ComputeUnits, 1))
	threads := units / itemsPerThread(v)
	p.least, p.unsure, p.sure, p.most = p.least*units, p.unsure*threads, p.sure*threads, p.most*threads
	if d.exact {
		p.least = math.Inf(1) // a simulator finds races only within a command
	}
}

// hasLoop reports whether OpenCL C may hold a loop: a keyword for one, or a goto to an earlier label.
func hasLoop(source string) bool {
	labels := map[string]bool{}
	for line := range strings.Lines(source) {
		line, _, _ = strings.Cut(line, "//")
		words := strings.FieldsFunc(line, func(r rune) bool { return r != '_' && r != ':' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		for i, word := range words {
			label, isLabel := strings.CutSuffix(word, ":")
			switch {
			case isLabel:
				labels[label] = true
			case word == "kernel":
				clear(labels) // those of the functions before it
			case word == "for" || word == "while" || i > 0 && words[i-1] == "goto" && labels[word]:
				return true
			}
		}
	}
	return false
}

// first returns the size of a launch's first pieces, and the size that earlier launches suggest for later ones.
func (p *pacer) first(inputs []int64, c contents) (size, likely float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	inputs = inputs[:len(p.inputs)]
	limit, nearest := p.unsure, math.Inf(1)
	for _, s := range p.samples {
		if s.size == 0 {
			break
		}
		if slices.Equal(s.inputs, inputs) {
			if likely = s.size; c != unknownContents && c == s.contents {
				limit = p.sure
			}
			break
		}
		// Any input may be the limit of two nested loops, or their step.
		if ratio := p.ratio(s.inputs, inputs); ratio < nearest {
			nearest, likely = ratio, s.size/(ratio*ratio)
		}
	}
	return max(p.least, min(likely, limit)), likely
}

// ratio returns the greatest factor, either way, between two launches' values of an input.
func (p *pacer) ratio(these, those []int64) float64 {
	ratio := 1.0
	for i, in := range p.inputs {
		a, b := magnitude(in, these[i]), magnitude(in, those[i])
		if ratio = max(ratio, a/b, b/a); (these[i] < 0) != (those[i] < 0) && in.Signed {
			ratio = max(ratio, a+b)
		}
	}
	return ratio
}

// magnitude returns a positive number that grows with an input. Files do not tell floats from unsigned integers, so
// bits that make a float of an everyday size are taken for one.
func magnitude(in format.Input, bits int64) float64 {
	var float float64
	switch {
	case in.Kind != format.Scalar || in.Signed:
	case in.Size == 4:
		float = math.Abs(float64(math.Float32frombits(uint32(bits))))
	case in.Size == 8:
		float = math.Abs(math.Float64frombits(uint64(bits)))
	}
	if float > 1e-12 && float < 1e12 {
		return float
	}
	return math.Abs(float64(bits)) + 1
}

// learn notes the size of piece that suits those inputs and contents.
func (p *pacer) learn(inputs []int64, c contents, size float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	inputs = inputs[:len(p.inputs)]
	i := slices.IndexFunc(p.samples[:], func(s sample) bool { return s.size != 0 && slices.Equal(s.inputs, inputs) })
	if i < 0 {
		i, p.oldest = p.oldest, (p.oldest+1)%len(p.samples)
	}
	p.samples[i] = sample{append(p.samples[i].inputs[:0], inputs...), c, size}
}
