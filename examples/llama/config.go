package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
)

// A config is a checkpoint's config.json, as the transformers library writes it.
type config struct {
	Type       string  `json:"model_type"`
	Vocabulary int     `json:"vocab_size"`
	Width      int     `json:"hidden_size"`
	Units      int     `json:"intermediate_size"`
	Layers     int     `json:"num_hidden_layers"`
	Heads      int     `json:"num_attention_heads"`
	KeyHeads   int     `json:"num_key_value_heads"`
	HeadSize   int     `json:"head_dim"`
	Positions  int     `json:"max_position_embeddings"`
	Epsilon    float32 `json:"rms_norm_eps"`
	Tied       bool    `json:"tie_word_embeddings"`
	Ends       tokens  `json:"eos_token_id"`

	Activation    string `json:"hidden_act"`
	AttentionBias bool   `json:"attention_bias"`
	NetworkBias   bool   `json:"mlp_bias"`

	// Version 5 of the library writes the last of these, in place of the other two.
	Theta   float64 `json:"rope_theta"`
	Scaling rope    `json:"rope_scaling"`
	Rope    rope    `json:"rope_parameters,omitzero"`
}

// A rope describes the rotary embedding of positions.
type rope struct {
	Type      string  `json:"rope_type"`
	OldType   string  `json:"type,omitzero"`
	Theta     float64 `json:"rope_theta,omitzero"`
	Factor    float64 `json:"factor"`
	Low       float64 `json:"low_freq_factor"`
	High      float64 `json:"high_freq_factor"`
	Positions float64 `json:"original_max_position_embeddings"`
}

// Tokens are ids. In JSON, one may stand without a list.
type tokens []int

func (t *tokens) UnmarshalJSON(text []byte) error {
	if text[0] != '[' && text[0] != 'n' {
		text = fmt.Appendf(nil, "[%s]", text)
	}
	return json.Unmarshal(text, (*[]int)(t))
}

// readConfig fills in the library's defaults, and refuses what the kernels would compute wrongly.
func readConfig(path string) (config, error) {
	c := config{Positions: 2048, Epsilon: 1e-6, Activation: "silu", Theta: 10_000}
	text, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &c); err != nil {
		return c, fmt.Errorf("%s is not a model's configuration: %w", path, err)
	}
	c.KeyHeads, c.HeadSize = cmp.Or(c.KeyHeads, c.Heads), cmp.Or(c.HeadSize, c.Width/max(c.Heads, 1))
	c.Rope = cmp.Or(c.Scaling, c.Rope)
	c.Rope.Type, c.Rope.Theta = cmp.Or(c.Rope.Type, c.Rope.OldType, "default"), cmp.Or(c.Rope.Theta, c.Theta)
	if err := c.check(); err != nil {
		return c, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// maxSize keeps the product of any three sizes within an int64.
const maxSize = 1 << 20

func (c config) check() error {
	if c.Type != "llama" {
		return fmt.Errorf(`model_type is %q, and only "llama" is supported`, c.Type)
	}
	for _, size := range []struct {
		name string
		n    int
	}{
		{"vocab_size", c.Vocabulary}, {"hidden_size", c.Width}, {"intermediate_size", c.Units}, {"num_hidden_layers", c.Layers},
		{"num_attention_heads", c.Heads}, {"num_key_value_heads", c.KeyHeads}, {"head_dim", c.HeadSize},
	} {
		if size.n < 1 || size.n > maxSize {
			return fmt.Errorf("%s is %d or missing, and must be from 1 to %d", size.name, size.n, maxSize)
		}
	}
	switch r := c.Rope; {
	case c.Heads%c.KeyHeads != 0:
		return fmt.Errorf("%d attention heads cannot share %d key-value heads evenly", c.Heads, c.KeyHeads)
	case c.HeadSize%2 != 0:
		return fmt.Errorf("head_dim is %d, and must be even", c.HeadSize)
	case c.Activation != "silu":
		return fmt.Errorf(`hidden_act is %q, and only "silu" is supported`, c.Activation)
	case c.AttentionBias || c.NetworkBias:
		return errors.New("attention_bias and mlp_bias are not supported")
	case r.Type != "default" && r.Type != "llama3":
		return fmt.Errorf(`rope_type is %q, and only "default" and "llama3" are supported`, r.Type)
	case r.Theta <= 0 || c.Epsilon < 0:
		return errors.New("rope_theta must be positive, and rms_norm_eps not negative")
	case r.Type == "llama3" && (min(r.Factor, r.Low, r.Positions) <= 0 || r.High <= r.Low):
		return errors.New("llama3 rope scaling needs a positive factor, original_max_position_embeddings and low_freq_factor, and a greater high_freq_factor")
	}
	return nil
}

// frequency returns by how many radians each position rotates a head's pair number i.
func (c config) frequency(i int) float64 {
	r := c.Rope
	f := math.Pow(r.Theta, -float64(2*i)/float64(c.HeadSize))
	if r.Type != "llama3" {
		return f
	}
	// A pair that made few turns over the context that the model was first trained on is slowed by the factor.
	turns := r.Positions * f / (2 * math.Pi)
	kept := min(max((turns-r.Low)/(r.High-r.Low), 0), 1)
	return f * (kept + (1-kept)/r.Factor)
}
