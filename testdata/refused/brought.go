package refused

import (
	"image"
	"os"
)

type sink interface{ drain() int }

type fileSink struct{}

func (fileSink) drain() int { return os.Getpid() }

// With its only type left out, nothing would follow the call.
//
//gokernel:foreach
func exitsAfterDraining(s sink) int {
	n := s.drain()
	os.Exit(n) // want `os.Exit`
	return n
}

//gokernel:foreach
func exitsAfterMeasuring(picture image.Image) int {
	n := picture.Bounds().Dx()
	os.Exit(n) // want `os.Exit`
	return n
}
