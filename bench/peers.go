package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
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

// timePeers fills in the rows that have a peer.
func timePeers(python string, runs int, rows []*row) error {
	folder, err := os.MkdirTemp("", "peers")
	if err != nil {
		return err
	}
	script := folder + "/peers.py" // Numba reads its kernels' source from a file
	args := []string{script, strconv.Itoa(runs)}
	var waiting []*row
	for _, line := range rows {
		if line.peer != nil {
			waiting = append(waiting, line)
			args = append(args, fmt.Sprintf("%s=%d", line.peer.name, line.peer.size))
		}
	}
	failures := []error{os.WriteFile(script, peerScript, 0o600)}
	command := exec.Command(python, args...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		failures = append(failures, fmt.Errorf("peers.py: %w", err))
	}
	for text := range bytes.Lines(output) {
		failures = append(failures, takeTime(string(text), waiting))
	}
	return errors.Join(append(failures, os.RemoveAll(folder))...)
}

func takeTime(text string, rows []*row) error {
	var name string
	var seconds, answer float64
	if _, err := fmt.Sscan(text, &name, &seconds, &answer); err != nil {
		return fmt.Errorf("peers.py printed %q: %w", text, err)
	}
	for _, line := range rows {
		if line.peer.name != name {
			continue
		}
		if want := line.peer.answer; want != 0 && !(math.Abs(answer/want-1) < 2e-3) {
			return fmt.Errorf("%s: the peer's answer is %v, and ours %v", line.name, answer, want)
		}
		line.theirs = time.Duration(seconds * float64(time.Second))
	}
	return nil
}
