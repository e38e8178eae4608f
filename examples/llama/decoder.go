package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/gokernel/gokernel/runtime"
)

// A decoder runs a model one token at a time. All of its slices stay on the device.
type decoder struct {
	*model
	q    *runtime.Queue
	kept []io.Closer

	// The device passes each token on to the next step by itself, so the host need only wait after a burst of them.
	burst int

	text      []int      // the token at each position
	rotations []rotation // for each position
	caches    []cache    // for each layer

	x, normal, queries, scores, attended, hidden, logits []float32
}

const defaultBurst = 8

// floats makes a slice on the device.
func (d *decoder) floats(n int) []float32 {
	buffer := runtime.Make[float32](d.q, n)
	d.kept = append(d.kept, buffer)
	return buffer.Slice()
}

// newDecoder uploads a model, and makes room for that many positions.
func newDecoder(ctx context.Context, q *runtime.Queue, m *model, positions int) (*decoder, error) {
	if positions > m.Positions {
		return nil, fmt.Errorf("the prompt and the new tokens need %d positions, and the model has %d", positions, m.Positions)
	}
	d := &decoder{model: m, q: q, burst: defaultBurst, text: make([]int, positions)}
	for _, w := range append(m.matrices(), m.embeddings) {
		d.kept = append(d.kept, runtime.Keep(q, w))
	}
	d.x, d.normal, d.hidden, d.logits = d.floats(m.Width), d.floats(m.Width), d.floats(m.Units), d.floats(m.Vocabulary)
	d.queries, d.attended, d.scores = d.floats(m.Heads*m.HeadSize), d.floats(m.Heads*m.HeadSize), d.floats(m.Heads*positions)
	for range m.layers {
		size := positions * m.KeyHeads * m.HeadSize
		d.caches = append(d.caches, cache{d.floats(size), d.floats(size), positions})
	}
	for position := range positions {
		for i := range m.HeadSize / 2 {
			sin, cos := math.Sincos(float64(position) * m.frequency(i))
			d.rotations = append(d.rotations, rotation{float32(cos), float32(sin)})
		}
	}
	d.kept = append(d.kept, runtime.Keep(q, d.rotations), runtime.Keep(q, d.text))
	if err := q.Wait(ctx); err != nil {
		return nil, errors.Join(err, d.close())
	}
	return d, nil
}

func (d *decoder) close() error { return runtime.Release(d.kept...) }

// feed runs the token at a position through the layers, which caches its keys and values.
func (d *decoder) feed(position int) {
	q, h, width := d.q, heads{d.Heads, d.KeyHeads, d.HeadSize}, runtime.Range(d.Width)
	pairs, rotations := runtime.Range(h.size/2, h.queries+2*h.keys), row(d.rotations, position, h.size/2)
	launchEmbed(q, width, d.x, d.embeddings, &d.text[position])
	for i, l := range d.layers {
		c := d.caches[i]
		launchProject(q, pairs, h, d.queries, c, position, d.x, norm{l.attentionNorm, d.Epsilon}, l.projections, rotations)
		launchScore(q, runtime.Range(position+1, h.queries), h, d.scores, d.queries, c)
		launchAttend(q, runtime.Range(h.size, h.queries), h, d.attended, d.scores, c, position+1)
		launchAddProduct(q, width, d.x, d.attended, l.mix)

		launchExpand(q, runtime.Range(d.Units), d.hidden, d.x, norm{l.networkNorm, d.Epsilon}, l.gate, l.up)
		launchAddProduct(q, width, d.x, d.hidden, l.down)
	}
}

// predict puts the likeliest token at a position, given that all before it have been fed.
func (d *decoder) predict(position int) {
	launchNormalise(d.q, runtime.Range(1), d.normal, d.x, norm{d.lastNorm, d.Epsilon})
	launchProduct(d.q, runtime.Range(d.Vocabulary), d.logits, d.normal, d.output)
	launchChoose(d.q, runtime.Range(1), d.text[position:], d.logits, d.Vocabulary)
}

// lastLogits fetches those from which the burst's last token was chosen. They are good until the next call.
func (d *decoder) lastLogits(ctx context.Context) ([]float32, error) {
	runtime.Get(d.q, d.logits)
	return d.logits, d.q.Wait(ctx)
}

// generate continues a prompt by count tokens, or up to one that ends the text, and passes each to emit.
func (d *decoder) generate(ctx context.Context, prompt []int, count int, emit func(token int) error) error {
	for _, token := range prompt {
		if token < 0 || token >= d.Vocabulary {
			return fmt.Errorf("the prompt has token %d, and the model's are from 0 to %d", token, d.Vocabulary-1)
		}
	}
	runtime.Put(d.q, d.text[:copy(d.text, prompt)])
	for position := range len(prompt) - 1 {
		d.feed(position)
	}
	// The first token comes by itself, as soon as it can.
	for from, to := len(prompt), len(prompt)+1; from < to; from, to = to, min(to+d.burst, len(prompt)+count) {
		for position := from; position < to; position++ {
			d.feed(position - 1)
			d.predict(position)
		}
		runtime.Get(d.q, d.text[from:to])
		if err := d.q.Wait(ctx); err != nil {
			return err
		}
		for _, token := range d.text[from:to] {
			if err := emit(token); err != nil || slices.Contains(d.Ends, token) {
				return err
			}
		}
	}
	return nil
}
