// Package web is how the crawler behaves toward a service: pacing, retries, rate limits and stalls.
package web

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// The delays are variables so that tests can shorten them.
var (
	// FirstRetry is the wait after a fault. It doubles each time.
	FirstRetry = 250 * time.Millisecond
	// FirstPause is the wait after a limit that names no time. It doubles each time.
	FirstPause = time.Minute
	// StallAfter is how long a connection may stay silent.
	StallAfter = time.Minute
)

const (
	maxRetries = 4
	// maxPauses in a row add up to an hour, twice the longest throttle that GitHub is known to impose.
	maxPauses = 6
	// maxPause is the longest wait that a service may ask for.
	maxPause = 2 * time.Hour
	// maxUnreachable calls in a row that could not connect mean that the network is gone.
	maxUnreachable = 8
)

// ErrStop is matched by the errors that Stop returns.
var ErrStop = errors.New("stopped")

type stop struct{ error }

func (s stop) Unwrap() []error { return []error{ErrStop, s.error} }

// Stop marks a failure that all further work would meet too. It passes nil through.
func Stop(err error) error {
	if err == nil {
		return nil
	}
	return stop{err}
}

// Limited is a service's request to slow down. For is zero if it named no time.
type Limited struct {
	For time.Duration
	// Quota is set when the hourly quota is spent.
	Quota bool
}

func (*Limited) Error() string { return "the rate limit was reached" }

type permanent struct{ error }

func (p permanent) Unwrap() error { return p.error }

// Permanent marks an error that another attempt would only repeat.
func Permanent(err error) error { return permanent{err} }

// Lane is one stream of requests that share a limit. When one is told to wait, all do.
type Lane struct {
	name   string
	pace   *rate.Limiter
	onWait func(reason string, until time.Time)

	mu          sync.Mutex
	resume      time.Time
	unreachable int
}

// NewLane returns a lane that reports each pause to onWait, if that is not nil.
func NewLane(name string, pace *rate.Limiter, onWait func(reason string, until time.Time)) *Lane {
	return &Lane{name: name, pace: pace, onWait: onWait}
}

// Try calls attempt until it succeeds, fails for good, or has had its share of retries.
func (l *Lane) Try(ctx context.Context, attempt func() error) error {
	for retries, pauses := 0, 0; ; {
		if err := l.wait(ctx); err != nil {
			return err
		}
		err := attempt()
		_, final := errors.AsType[permanent](err)
		limit, limited := errors.AsType[*Limited](err)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil || final || errors.Is(err, ErrStop) || !limited && retries == maxRetries:
			return l.settle(err)
		case limited && (pauses == maxPauses || limit.For > maxPause):
			return Stop(fmt.Errorf("the rate limit of %s does not lift; try again later", l.name))
		case limited:
			l.pause(limit, pauses)
			pauses++
		default:
			backoff := FirstRetry << retries
			if err := sleep(ctx, backoff+rand.N(backoff/4+1)); err != nil {
				return err
			}
			retries++
		}
	}
}

func (l *Lane) settle(err error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if failure, ok := errors.AsType[*net.OpError](err); !ok || failure.Op != "dial" {
		l.unreachable = 0
	} else if l.unreachable++; l.unreachable >= maxUnreachable {
		return Stop(fmt.Errorf("the connection for %s is gone: %w", l.name, err))
	}
	return err
}

func (l *Lane) pause(limit *Limited, earlier int) {
	length := limit.For
	if length <= 0 {
		length = FirstPause << earlier
	}
	until := time.Now().Add(length)
	l.mu.Lock()
	defer l.mu.Unlock()
	if until.After(l.resume) {
		l.resume = until
		if l.onWait != nil {
			l.onWait("rate limit of "+l.name, until)
		}
	}
}

func (l *Lane) wait(ctx context.Context) error {
	for {
		if err := l.pace.Wait(ctx); err != nil {
			return err
		}
		l.mu.Lock()
		left := time.Until(l.resume)
		l.mu.Unlock()
		if left <= 0 {
			return nil
		}
		if err := sleep(ctx, left); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}
