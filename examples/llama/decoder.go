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

// A decoder runs a model one token at a time. All of its slices but next stay on the device.
type decoder struct {
	*model
	q    *runtime.Queue
	kept []io.Closer

	rotations []rotation // for each position
	caches    []cache    // for each layer

	x, normal, queries, scores, attended, hidden, logits []float32
	next                                                 []int
}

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
	d := &decoder{model: m, q: q, next: make([]int, 1)}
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
	d.kept = append(d.kept, runtime.Keep(q, d.rotations))
	if err := q.Wait(ctx); err != nil {
		return nil, errors.Join(err, d.close())
	}
	return d, nil
}

func (d *decoder) close() error { return runtime.Release(d.kept...) }

// feed runs a token through the layers, which caches its keys and values.
func (d *decoder) feed(token, position int) {
	q, h, width := d.q, heads{d.Heads, d.KeyHeads, d.HeadSize}, runtime.Range(d.Width)
	pairs, rotations := runtime.Range(h.size/2, h.queries+2*h.keys), row(d.rotations, position, h.size/2)
	launchEmbed(q, width, d.x, row(d.embeddings, token, d.Width))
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

// predict returns the likeliest token to follow those that were fed.
func (d *decoder) predict(ctx context.Context) (int, error) {
	launchNormalise(d.q, runtime.Range(1), d.normal, d.x, norm{d.lastNorm, d.Epsilon})
	launchProduct(d.q, runtime.Range(d.Vocabulary), d.logits, d.normal, d.output)
	launchChoose(d.q, runtime.Range(1), d.next, d.logits, d.Vocabulary)
	if err := d.q.Wait(ctx); err != nil {
		return 0, err
	}
	return d.next[0], nil
}

// lastLogits fetches those from which the last token was chosen. They are good until the next call.
func (d *decoder) lastLogits(ctx context.Context) ([]float32, error) {
	runtime.Get(d.q, d.logits)
	return d.logits, d.q.Wait(ctx)
}

// generate continues a prompt by count tokens, or up to one that ends the text, and passes each to emit at once.
func (d *decoder) generate(ctx context.Context, prompt []int, count int, emit func(token int) error) error {
	for _, token := range prompt {
		if token < 0 || token >= d.Vocabulary {
			return fmt.Errorf("the prompt has token %d, and the model's are from 0 to %d", token, d.Vocabulary-1)
		}
	}
	for position, token := range prompt {
		d.feed(token, position)
	}
	for n := 1; ; n++ {
		token, err := d.predict(ctx)
		if err == nil {
			err = emit(token)
		}
		if err != nil || n == count || slices.Contains(d.Ends, token) {
			return err
		}
		d.feed(token, len(prompt)+n-1)
	}
}
