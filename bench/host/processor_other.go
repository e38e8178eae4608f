//go:build !unix

package main

import "time"

// processorTime returns 0, which stands for a time that is not known.
func processorTime() (time.Duration, error) { return 0, nil }
