package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gokernel/gokernel/runtime"
)

// deadline times a Wait that is cut short, in a launch of more items than any device gets through.
func (b *bench) deadline() (err error) {
	const limit = 100 * time.Millisecond
	q, err := runtime.Open(runtime.On(b.device))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, q.Close()) }()
	flag, latest := make([]int32, 1), time.Duration(0)
	expire := func(wait func(context.Context) error) error {
		ctx, cancel := context.WithTimeout(b.ctx, limit)
		defer cancel()
		start := time.Now()
		if err := wait(ctx); !errors.Is(err, context.DeadlineExceeded) {
			return errors.Join(errors.New("the deadline did not end the wait"), err)
		}
		latest = max(latest, time.Since(start)-limit)
		return nil
	}
	launchSeek(q, runtime.Range(1), flag) // builds it
	if err := q.Wait(b.ctx); err != nil {
		return err
	}
	medians, err := duel(b.runs, func() error {
		launchSeek(q, runtime.Range(1<<20, 1<<30), flag)
		return expire(q.Wait)
	}, func() error {
		return expire(func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() })
	})
	if err == nil {
		b.row("Wait with a deadline of 100 ms, over a bare timer", medians, fmt.Sprintf("at most %.1f ms late", 1e3*latest.Seconds()))
	}
	return err
}
