// Package failures has errors that its own code changes.
package failures

import (
	"encoding/json"
	"errors"
)

type status struct{ Code int }

func (status) Error() string { return "status" }

var last status

func Note(err error) bool { return errors.As(err, &last) }

func Last() int { return last.Code }

var decoded status

func Decode(text []byte) error { return json.Unmarshal(text, &decoded) }

func Decoded() int { return decoded.Code }

var visited status

func Visit(f func(*status)) { f(&visited) }

func Visited() int { return visited.Code }

var cause error = status{1}

func NoteCause(err error) bool { return errors.As(err, &cause) }

func Cause() int { return cause.(status).Code }

type counter struct{ N int }

func (*counter) Error() string { return "counter" }

var counted = &counter{1}

func Fail() error { return counted }

func Count(err error) {
	var c *counter
	if errors.As(err, &c) {
		c.N++
	}
}

func Counted() int { return counted.N }

type limit struct{ N int }

func (*limit) Error() string { return "limit" }

var errLimit = &limit{1}

// Check hands out an error that nothing writes.
func Check(n int) error {
	if n < 0 {
		panic(errLimit)
	} else if n > errLimit.N {
		return errLimit
	}
	return errors.Join(errLimit, &limit{n})
}

func Limit() int { return errLimit.N }
