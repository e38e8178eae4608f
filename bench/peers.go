package main

import (
	_ "embed"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

//go:embed peers.py
var peerScript []byte

// A peer is a function of peers.py.
type peer struct {
	name   string
	size   int
	answer float64 // if not 0, what it must compute
}

// timePeers fills in the rows that have a peer. Each runs in a process of its own, since an error in CUDA spoils one.
func timePeers(python string, runs int, rows []*row) error {
	folder, err := os.MkdirTemp("", "peers")
	if err != nil {
		return err
	}
	script := filepath.Join(folder, "peers.py") // Numba reads its kernels' source from a file
	failures := []error{os.WriteFile(script, peerScript, 0o600)}
	for _, line := range rows {
		if line.peer == nil {
			continue
		}
		command := exec.Command(python, script, line.peer.name, strconv.Itoa(line.peer.size), strconv.Itoa(runs))
		command.Stderr = os.Stderr
		output, err := command.Output()
		if err == nil {
			err = line.takeTime(string(output))
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", line.peer.name, err))
		}
	}
	return errors.Join(append(failures, os.RemoveAll(folder))...)
}

func (r *row) takeTime(text string) error {
	var seconds, answer float64
	if _, err := fmt.Sscan(text, &seconds, &answer); err != nil {
		return fmt.Errorf("it printed %q: %w", text, err)
	}
	if want := r.peer.answer; want != 0 && !(math.Abs(answer/want-1) < 2e-3) {
		return fmt.Errorf("its answer is %v, and ours %v", answer, want)
	}
	r.theirs = time.Duration(seconds * float64(time.Second))
	return nil
}
