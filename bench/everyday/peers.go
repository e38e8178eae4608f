package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

//go:embed peers.py
var peerScript string

// A peer is what PyTorch did in a job's place.
type peer struct {
	form string
	time time.Duration
}

// startPeers starts Python, which imports PyTorch while our side is measured, and leaves the GPU alone until finish
// gives it the jobs' names.
func startPeers(python string) (finish func(names []string) (map[string]peer, error), err error) {
	var output bytes.Buffer
	command := exec.Command(python, "-c", peerScript)
	command.Stdout, command.Stderr = &output, os.Stderr
	stdin, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	return func(names []string) (map[string]peer, error) {
		_, err := io.WriteString(stdin, strings.Join(names, " "))
		err = errors.Join(err, stdin.Close(), command.Wait())
		peers, malformed := parsePeers(output.String())
		return peers, errors.Join(err, malformed)
	}, nil
}

// parsePeers reads lines of a job's name, the seconds that its peer took, and the peer's form.
func parsePeers(output string) (peers map[string]peer, err error) {
	peers = map[string]peer{}
	for line := range strings.Lines(output) {
		name, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		number, form, _ := strings.Cut(rest, " ")
		seconds, malformed := strconv.ParseFloat(number, 64)
		if malformed != nil || !(seconds > 0) {
			err = errors.Join(err, fmt.Errorf("%q is not a name and a time", line))
			continue
		}
		peers[name] = peer{form, time.Duration(seconds * float64(time.Second))}
	}
	return peers, err
}
