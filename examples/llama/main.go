// Llama continues a prompt of token ids with a Llama-shaped language model, taking the likeliest token each time. It
// reads a checkpoint in the form that the transformers library saves, or makes a small one of random weights.
//
// The kernels are plain loops. On a GPU, the translator has many threads share each.
package main

import (
	"context"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/gokernel/gokernel/examples/internal/example"
	"github.com/gokernel/gokernel/runtime"
)

func main() {
	folder := flag.String("model", "", "a `folder` with config.json and .safetensors files (default a small random model)")
	logits := flag.String("logits", "", "write each new token's logits to this `file`, as little-endian float32s")
	count := example.Count("n", 32, 1<<20, "how many tokens to add, unless one ends the text")
	burst := example.Count("burst", defaultBurst, 1024, "how many tokens the device makes before the host waits for them")
	prompt := []int{1, 2, 3}
	flag.Func("prompt", "token `ids`, between commas or spaces (default 1,2,3)", func(text string) (err error) {
		prompt, err = parsePrompt(text)
		return err
	})
	example.Main(func(ctx context.Context, q *runtime.Queue) error {
		if flag.NArg() > 0 {
			return fmt.Errorf("unexpected argument %q; name a checkpoint with -model", flag.Arg(0))
		}
		m, err := loadOrMake(*folder)
		if err != nil {
			return err
		}
		d, err := newDecoder(ctx, q, m, len(prompt)+*count)
		if err != nil {
			return err
		}
		if d.burst = *burst; *logits != "" {
			d.burst = 1
		}
		return errors.Join(run(ctx, d, prompt, *count, *logits), d.close())
	})
}

// parsePrompt also takes a list as Python prints it.
func parsePrompt(text string) (prompt []int, err error) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",[]", r) }) {
		token, err := strconv.Atoi(word)
		if err != nil {
			return nil, fmt.Errorf("%q is not a token id", word)
		}
		prompt = append(prompt, token)
	}
	if prompt == nil {
		return nil, errors.New("want at least one token id")
	}
	return prompt, nil
}

func loadOrMake(folder string) (_ *model, err error) {
	if folder != "" {
		return load(folder)
	}
	if folder, err = os.MkdirTemp("", "llama"); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	if err := writeRandom(folder, small); err != nil {
		return nil, err
	}
	return load(folder)
}

// run prints the new tokens as they come, and then their speed.
func run(ctx context.Context, d *decoder, prompt []int, count int, logitsPath string) error {
	var times []time.Time
	var saved []byte
	err := d.generate(ctx, prompt, count, func(token int) error {
		if times = append(times, time.Now()); len(times) == 1 {
			fmt.Print("tokens:")
		}
		if fmt.Print(" ", token); logitsPath == "" {
			return nil
		}
		logits, err := d.lastLogits(ctx)
		if err == nil {
			saved, err = binary.Append(saved, binary.LittleEndian, logits)
		}
		return err
	})
	if times != nil {
		fmt.Println()
	}
	if err != nil {
		return err
	}
	// The first token has waited for the prompt and the driver's compiler.
	if n := len(times) - 1; n > 0 {
		rate, bytes := float64(n)/times[n].Sub(times[0]).Seconds(), 0
		for _, w := range d.matrices() {
			bytes += 2 * len(w)
		}
		fmt.Printf("speed: %.0f tokens a second, which reads %.1f GB of weights a second\n", rate, rate*float64(bytes)/1e9)
	}
	if logitsPath == "" {
		return nil
	}
	return os.WriteFile(logitsPath, saved, 0o644)
}
