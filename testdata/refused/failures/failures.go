// Package failures has errors that its own code changes.
package failures

import (
	"encoding/json"
	"errors"
	"log/slog"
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

type busy struct{ N int }

func (*busy) Error() string { return "busy" }

var (
	errLogged         = &busy{1}
	errReported error = &busy{2}
	errDecoded  error = &busy{3}
)

// Report hands errors to loggers, which do not write them.
func Report(logf func(string, ...any), events chan<- any) {
	slog.Error("failed", "err", errLogged)
	logf("%v", errReported)
	events <- errReported
}

func Reported() int { return errLogged.N + errReported.(*busy).N }

func Load(d interface{ Decode(any) error }) error { return d.Decode(errDecoded) }

func Loaded() int { return errDecoded.(*busy).N }

type retry struct{ N int }

func (*retry) Error() string { return "retry" }

var errRetry error = &retry{1}

func Retry() { any(errRetry).(*retry).N++ }

func Retries() int { return errRetry.(*retry).N }
