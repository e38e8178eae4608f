//go:build unix

package crosscheck

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// captureStderr returns what run prints. Go's print writes to the descriptor itself, and not to [os.Stderr].
func captureStderr(run func() error) (text []byte, err error) {
	f, err := os.CreateTemp("", "gokernel-prints-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, f.Close(), os.Remove(f.Name())) }()
	saved, err := unix.Dup(unix.Stderr)
	if err != nil {
		return nil, err
	}
	if err = unix.Dup2(int(f.Fd()), unix.Stderr); err == nil {
		err = run()
	}
	if err = errors.Join(err, unix.Dup2(saved, unix.Stderr), unix.Close(saved)); err != nil {
		return nil, err
	}
	return os.ReadFile(f.Name())
}
