package main

import (
	"fmt"
	"path/filepath"
)

// A model is a Llama's weights.
type model struct {
	config
	embeddings, lastNorm, output weights
	layers                       []*layer
}

type layer struct {
	attentionNorm, projections, mix weights
	networkNorm, gate, up, down     weights
}

// A part is a tensor of a checkpoint, and the weights that it is appended to.
type part struct {
	name  string
	shape []int
	into  *weights
}

// parts yields all that the model's config calls for, and adds the layers as it goes.
func (m *model) parts(yield func(part) bool) {
	vector, queries, keys := []int{m.Width}, m.Heads*m.HeadSize, m.KeyHeads*m.HeadSize
	if !yield(part{"model.embed_tokens.weight", []int{m.Vocabulary, m.Width}, &m.embeddings}) ||
		!yield(part{"model.norm.weight", vector, &m.lastNorm}) ||
		!m.Tied && !yield(part{"lm_head.weight", []int{m.Vocabulary, m.Width}, &m.output}) {
		return
	}
	for i := range m.Layers {
		l := new(layer)
		m.layers = append(m.layers, l)
		for _, p := range []part{
			{"input_layernorm", vector, &l.attentionNorm},
			{"self_attn.q_proj", []int{queries, m.Width}, &l.projections},
			{"self_attn.k_proj", []int{keys, m.Width}, &l.projections},
			{"self_attn.v_proj", []int{keys, m.Width}, &l.projections},
			{"self_attn.o_proj", []int{m.Width, queries}, &l.mix},
			{"post_attention_layernorm", vector, &l.networkNorm},
			{"mlp.gate_proj", []int{m.Units, m.Width}, &l.gate},
			{"mlp.up_proj", []int{m.Units, m.Width}, &l.up},
			{"mlp.down_proj", []int{m.Width, m.Units}, &l.down},
		} {
			if p.name = fmt.Sprintf("model.layers.%d.%s.weight", i, p.name); !yield(p) {
				return
			}
		}
	}
}

// load reads a folder with a config.json and safetensors files.
func load(folder string) (*model, error) {
	c, err := readConfig(filepath.Join(folder, "config.json"))
	if err != nil {
		return nil, err
	}
	tensors, err := openCheckpoint(folder)
	if err != nil {
		return nil, err
	}
	if _, more := tensors[fmt.Sprintf("model.layers.%d.input_layernorm.weight", c.Layers)]; more {
		return nil, fmt.Errorf("the checkpoint in %s has more layers than the %d of its config.json", folder, c.Layers)
	}
	m := &model{config: c}
	for p := range m.parts {
		if *p.into, err = tensors.appendTensor(*p.into, p.name, p.shape); err != nil {
			return nil, err
		}
	}
	if m.Tied {
		m.output = m.embeddings
	}
	return m, nil
}

// matrices returns the weights that each token reads in full.
func (m *model) matrices() []weights {
	all := []weights{m.lastNorm, m.output}
	for _, l := range m.layers {
		all = append(all, l.attentionNorm, l.projections, l.mix, l.networkNorm, l.gate, l.up, l.down)
	}
	return all
}
