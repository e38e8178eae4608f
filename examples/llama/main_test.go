package main

import (
	"math"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/examples/internal/exampletest"
)

// tiny has sizes that divide nothing, and heads that are not as wide as the model together.
var tiny = config{
	Type: "llama", Activation: "silu", Vocabulary: 101, Width: 37, Units: 75, Layers: 2, Heads: 6, KeyHeads: 2, HeadSize: 10,
	Positions: 64, Epsilon: 1e-5, Tied: true, Theta: 100,
	Scaling: rope{Type: "llama3", Factor: 8, Low: 1, High: 4, Positions: 32},
}

func randomFolder(t *testing.T, c config) string {
	t.Helper()
	folder := t.TempDir()
	exampletest.Must(t, writeRandom(folder, c))
	return folder
}

func multiply(matrix weights, x []float64) []float64 {
	y := make([]float64, len(matrix)/len(x))
	for i, w := range matrix {
		y[i/len(x)] += float64(w.Float32()) * x[i%len(x)]
	}
	return y
}

func (m *model) normal(x []float64, gain weights) (y []float64) {
	mean := 0.0
	for _, v := range x {
		mean += v * v / float64(len(x))
	}
	for i, v := range x {
		y = append(y, v/math.Sqrt(mean+float64(m.Epsilon))*float64(gain[i].Float32()))
	}
	return y
}

// attention returns what the last position takes from all, given the queries, keys and values of each.
func (m *model) attention(projected [][]float64) []float64 {
	size, out := m.HeadSize, make([]float64, m.Heads*m.HeadSize)
	rotated := func(position, head, i int) float64 {
		v := row(projected[position], head, size)
		sin, cos := math.Sincos(float64(position) * m.frequency(i%(size/2)))
		if i < size/2 {
			sin = -sin
		}
		return v[i]*cos + v[(i+size/2)%size]*sin
	}
	for head := range m.Heads {
		key, total := m.Heads+head*m.KeyHeads/m.Heads, 0.0
		for position := range projected {
			score := 0.0
			for i := range size {
				score += rotated(len(projected)-1, head, i) * rotated(position, key, i)
			}
			weight := math.Exp(score / math.Sqrt(float64(size)))
			total += weight
			for i, v := range row(projected[position], key+m.KeyHeads, size) {
				out[head*size+i] += weight * v
			}
		}
		for i := range size {
			out[head*size+i] /= total
		}
	}
	return out
}

// serial returns the logits after a text. It works in float64, a layer at a time, with no cache.
func (m *model) serial(text []int) (logits []float32) {
	states := make([][]float64, len(text))
	for position, token := range text {
		for _, w := range row(m.embeddings, token, m.Width) {
			states[position] = append(states[position], float64(w.Float32()))
		}
	}
	for _, l := range m.layers {
		var projected [][]float64
		for _, x := range states {
			projected = append(projected, multiply(l.projections, m.normal(x, l.attentionNorm)))
			for i, v := range multiply(l.mix, m.attention(projected)) {
				x[i] += v
			}
			hidden := multiply(l.up, m.normal(x, l.networkNorm))
			for i, g := range multiply(l.gate, m.normal(x, l.networkNorm)) {
				hidden[i] *= g / (1 + math.Exp(-g))
			}
			for i, v := range multiply(l.down, hidden) {
				x[i] += v
			}
		}
	}
	for _, v := range multiply(m.output, m.normal(states[len(text)-1], m.lastNorm)) {
		logits = append(logits, float32(v))
	}
	return logits
}

func open(t *testing.T, c config, positions int) *decoder {
	t.Helper()
	m, err := load(randomFolder(t, c))
	exampletest.Must(t, err)
	d, err := newDecoder(t.Context(), exampletest.Queue(t), m, positions)
	exampletest.Must(t, err)
	t.Cleanup(func() { exampletest.Must(t, d.close()) })
	return d
}

func TestGenerate(t *testing.T) {
	untied := tiny
	untied.Tied = false
	for _, c := range []config{tiny, untied} {
		d, text := open(t, c, 10), []int{5, 100, 0, 42}
		d.burst = 1
		exampletest.Must(t, d.generate(t.Context(), text, 6, func(token int) error {
			got, err := d.lastLogits(t.Context())
			want := d.serial(text)
			exampletest.Near(t, got, want, 1e-3)
			exampletest.Equal(t, []int{token}, []int{slices.Index(want, slices.Max(want))})
			text = append(text, token)
			return err
		}))
		if len(text) != 10 {
			t.Fatalf("the text is %v; want 10 tokens", text)
		}

		d.burst, d.Ends = 3, tokens{text[8]}
		again := slices.Clone(text[:4])
		exampletest.Must(t, d.generate(t.Context(), again, 6, func(token int) error {
			again = append(again, token)
			return nil
		}))
		exampletest.Equal(t, again, text[:5+slices.Index(text[4:], text[8])])
	}
}

func TestBadPrompts(t *testing.T) {
	d := open(t, tiny, 4)
	fails(t, d.generate(t.Context(), []int{1, 101}, 1, nil), "has token 101, and the model's are from 0 to 100")
	_, err := newDecoder(t.Context(), d.q, d.model, 65)
	fails(t, err, "need 65 positions, and the model has 64")
	_, err = parsePrompt("hello")
	fails(t, err, `"hello" is not a token id`)
	_, err = parsePrompt("[]")
	fails(t, err, "at least one")
}
