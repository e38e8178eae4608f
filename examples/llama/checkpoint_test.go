package main

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/examples/internal/exampletest"
	"github.com/gokernel/gokernel/kernel"
)

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func TestBadCheckpoints(t *testing.T) {
	const tensors, settings = "model.safetensors", "config.json"
	cut := func(n int) func([]byte) []byte { return func(b []byte) []byte { return b[:(n+len(b))%len(b)] } }
	put := func(text string) func([]byte) []byte { return func([]byte) []byte { return []byte(text) } }
	change := func(from, to string) func([]byte) []byte {
		return func(b []byte) []byte { return bytes.Replace(b, []byte(from), []byte(to), 1) }
	}
	for _, c := range []struct {
		file string
		edit func([]byte) []byte
		want string
	}{
		{tensors, cut(0), "is truncated: it has 0 bytes"},
		{tensors, cut(100), "is truncated: it has 100 bytes"},
		{tensors, cut(-1), "is truncated"},
		{tensors, put("GGUF\x03\x00\x00\x00\x93\x00\x00\x00"), `is not a safetensors file: it starts with "GGUF`},
		{tensors, put("version https://git-lfs.github.com/spec/v1\n"), "is a Git LFS pointer"},
		{tensors, change(`":{`, `";{`), "has a damaged header"},
		{tensors, change(`:[0,`, `:[9,`), "the offsets of model.embed_tokens.weight do not suit its shape"},
		{tensors, change(`"BF16"`, `"I8"  `), `has the type "I8"`},
		{tensors, change("model.norm", "other.norm"), "has no tensor model.norm.weight"},
		{settings, cut(50), "is not a model's configuration"},
		{settings, change(`"llama"`, `"gpt2"`), `model_type is "gpt2"`},
		{settings, change(`"llama3"`, `"yarn"`), `rope_type is "yarn"`},
		{settings, change(`"silu"`, `"gelu"`), `hidden_act is "gelu"`},
		{settings, change(`"factor": 8`, `"factor": 0`), "needs a positive factor"},
		{settings, change(`"mlp_bias": false`, `"mlp_bias": true`), "mlp_bias are not supported"},
		{settings, change(`"hidden_size"`, `"n_embd"`), "hidden_size is 0 or missing"},
		{settings, change(`"hidden_size": 37`, `"hidden_size": 38`), "has the shape [101 37], and config.json needs [101 38]"},
		{settings, change(`"num_key_value_heads": 2`, `"num_key_value_heads": 4`), "cannot share 4 key-value heads"},
		{settings, change(`"num_hidden_layers": 2`, `"num_hidden_layers": 1`), "more layers than the 1"},
		{settings, change(`"num_hidden_layers": 2`, `"num_hidden_layers": 3`), "has no tensor model.layers.2."},
		{settings, change(`"tie_word_embeddings": true`, `"tie_word_embeddings": false`), "has no tensor lm_head.weight"},
	} {
		folder := randomFolder(t, tiny)
		content, err := os.ReadFile(filepath.Join(folder, c.file))
		exampletest.Must(t, err)
		exampletest.Must(t, os.WriteFile(filepath.Join(folder, c.file), c.edit(content), 0o644))
		_, err = load(folder)
		fails(t, err, c.want)
	}
	_, err := openCheckpoint(t.TempDir())
	fails(t, err, "has no .safetensors file")
}

func TestShardsOfOtherTypes(t *testing.T) {
	folder := t.TempDir()
	half := binary.LittleEndian.AppendUint16(nil, kernel.ToFloat16(-1.5).Bits())
	single := binary.LittleEndian.AppendUint32(nil, math.Float32bits(2.999))
	for name, data := range map[string][]byte{"F16": half, "F32": single} {
		header := map[string]tensor{name: {Type: name, Shape: []int{1}, Offsets: [2]int64{0, int64(len(data))}}}
		exampletest.Must(t, writeTensors(filepath.Join(folder, name+".safetensors"), header, data))
	}
	c, err := openCheckpoint(folder)
	exampletest.Must(t, err)
	for name, want := range map[string]float32{"F16": -1.5, "F32": 3} {
		got, err := c.appendTensor(nil, name, []int{1})
		exampletest.Must(t, err)
		exampletest.Equal(t, got, weights{kernel.ToBFloat16(want)})
	}
}

// Versions 4 and 5 of transformers write Llama 3.2's rotations in these two ways.
func TestRopeScaling(t *testing.T) {
	const scaling = `"rope_type": "llama3", "factor": 32.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0, "original_max_position_embeddings": 8192`
	for _, rest := range []string{
		`"eos_token_id": 128001, "rope_theta": 500000.0, "rope_scaling": {` + scaling + `}`,
		`"eos_token_id": [128001], "rope_scaling": null, "rope_parameters": {"rope_theta": 500000.0, ` + scaling + `}`,
	} {
		path := filepath.Join(t.TempDir(), "config.json")
		exampletest.Must(t, os.WriteFile(path, []byte("\ufeff"+`{"model_type": "llama", "vocab_size": 128256, "hidden_size": 2048,
			"intermediate_size": 8192, "num_hidden_layers": 16, "num_attention_heads": 32, `+rest+"}\r\n"), 0o644))
		c, err := readConfig(path)
		exampletest.Must(t, err)
		exampletest.Equal(t, c.Ends, []int{128001})
		// The library's own figures, for a pair that it leaves alone, two that it blends and one that it slows.
		for i, want := range map[int]float64{14: 3.2114461e-03, 15: 1.2905480e-03, 17: 9.7082862e-05, 18: 1.9461639e-05} {
			exampletest.Near(t, []float64{c.frequency(i)}, []float64{want}, 1e-6*want)
		}
	}
}
