package main

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/gokernel/gokernel/kernel"
)

// small has all of Llama 3.2's features, and 600,000 weights.
var small = config{
	Type: "llama", Activation: "silu", Vocabulary: 1000, Width: 128, Units: 512, Layers: 2, Heads: 8, KeyHeads: 2, HeadSize: 16,
	Positions: 4096, Epsilon: 1e-5, Tied: true, Theta: 500_000,
	Scaling: rope{Type: "llama3", Factor: 32, Low: 1, High: 4, Positions: 64},
}

// writeRandom writes a checkpoint of random weights, which are the same every time.
func writeRandom(folder string, c config) error {
	random, header, m := rand.New(rand.NewPCG(1, 2)), map[string]tensor{}, model{config: c}
	var data []byte
	for p := range m.parts {
		mean, deviation := 1.0, 0.2 // of a norm's gains
		if len(p.shape) == 2 {
			mean, deviation = 0, 1.5/math.Sqrt(float64(p.shape[1]))
		}
		start := len(data)
		for range elements(p.shape) {
			data = binary.LittleEndian.AppendUint16(data, kernel.ToBFloat16(float32(mean+deviation*random.NormFloat64())).Bits())
		}
		header[p.name] = tensor{Type: "BF16", Shape: p.shape, Offsets: [2]int64{int64(start), int64(len(data))}}
	}
	text, err := json.MarshalIndent(c, "", "  ")
	return errors.Join(err, os.WriteFile(filepath.Join(folder, "config.json"), text, 0o644),
		writeTensors(filepath.Join(folder, "model.safetensors"), header, data))
}

func writeTensors(path string, header map[string]tensor, data []byte) error {
	text, err := json.Marshal(header)
	if err != nil {
		return err
	}
	return os.WriteFile(path, slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, data), 0o644)
}
