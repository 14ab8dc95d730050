package crawl

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"mcpcensus/crawl/internal/frame"
	"mcpcensus/crawl/internal/host"
)

const (
	pinWorkers = 4
	// maxHistories bounds the histories that are remembered for the other dates of a series.
	maxHistories = 5000
)

// journalled is a repository's pin, or else the digest of the registry's listing.
type journalled struct {
	Repo string `json:"repo,omitempty"`
	Pin
	Snapshot string `json:"snapshot,omitempty"`
}

// pinBook holds pins by lower-case repository or package: those of the earlier lock, and those asked for since.
type pinBook struct {
	mu         sync.Mutex
	old, fresh map[string]Pin
	// snapshot is the listing that the earlier lock, or an interrupted run, has taken.
	snapshot string
}

// newPinBook resumes only the pins that came from source, since a mirror's may be ones that GitHub would settle.
func newPinBook(old *Lock, resumed []journalled, source string) *pinBook {
	book := &pinBook{old: map[string]Pin{}, fresh: map[string]Pin{}}
	keep := func(repo string, pin Pin) {
		if repo != "" && !pin.Fixed && pin.Status != Unavailable && pin != (Pin{}) {
			book.old[strings.ToLower(repo)] = pin
		}
	}
	for _, located := range old.Frames {
		keep(located.Repo, located.Pin)
		book.snapshot = cmp.Or(book.snapshot, located.Snapshot)
	}
	for _, entry := range old.Entries {
		keep(entry.origin(), entry.Pin)
	}
	for _, answer := range resumed {
		// A status is asked for again: on a frame's repository it ends each run, so the journal would keep it for good.
		if book.snapshot = cmp.Or(book.snapshot, answer.Snapshot); (answer.From == source || answer.Release != "") && answer.Status == "" {
			book.fresh[answer.Repo] = answer.Pin
		} else if answer.Confirmed {
			keep(answer.Repo, answer.Pin)
		}
	}
	return book
}

// settled returns a pin that need not be asked for.
func (p *planner) settled(repo string) (Pin, bool) {
	p.pins.mu.Lock()
	defer p.pins.mu.Unlock()
	if pin, ok := p.pins.fresh[strings.ToLower(repo)]; ok {
		return pin, true
	}
	pin, ok := p.pins.old[strings.ToLower(repo)]
	doubted := pin.isGone() && !pin.Confirmed || p.host.Live() && (pin.isGone() || pin.Provisional)
	if frame.IsRelease(repo) {
		doubted = pin.Provisional || pin.Status == NoRelease
	}
	return pin, ok && !p.Repin && !doubted
}

func (p *planner) pin(ctx context.Context, repo string) (Pin, error) {
	old, ok := p.settled(repo)
	if ok {
		return old, nil
	}
	pin, err := p.ask(ctx, repo)
	if err != nil && old.Confirmed && ctx.Err() == nil {
		pin, err = Pin{Status: Unavailable, Detail: err.Error()}, nil
	}
	pin.From = cmp.Or(pin.From, p.Source())
	switch {
	case err != nil:
		return pin, err
	case pin.Status != Unavailable:
		err = p.journal.append(journalled{Repo: strings.ToLower(repo), Pin: pin})
	case old != Pin{} && (old.Confirmed || !old.isGone()):
		p.note("%s keeps its earlier pin: %s", repo, pin.Detail)
		pin = old
	}
	if old != (Pin{}) && (old.Commit != pin.Commit || old.Status != pin.Status) {
		p.note("The pin of %s moved from %s to %s.", repo, old.brief(), pin.brief())
	}
	p.pins.mu.Lock()
	defer p.pins.mu.Unlock()
	p.pins.fresh[strings.ToLower(repo)] = pin
	return pin, err
}

func (p Pin) brief() string {
	if p.Release != "" {
		return fmt.Sprintf("%s (%.19s)", p.Release, p.Commit)
	}
	return fmt.Sprintf("%.12s", cmp.Or(p.Commit, string(p.Status)))
}

func (p *planner) ask(ctx context.Context, repo string) (Pin, error) {
	if frame.IsRelease(repo) {
		return p.PinRelease(ctx, repo, p.cutoff)
	}
	history, err := p.history(ctx, repo, p.cutoff)
	if err != nil {
		status, ok := StatusOf(err)
		if !ok || ctx.Err() != nil {
			return Pin{}, err
		}
		pin := Pin{Status: status, Detail: err.Error(), Provisional: status != Unavailable && !p.host.Live()}
		pin.Confirmed = pin.isGone() && p.host.Live()
		return pin, nil
	}
	pin := Pin{Provisional: p.cutoff.After(time.Now()) || !p.host.Live() && !history.Commits[0].Time.After(p.cutoff)}
	if frame.IsRepo(history.MovedTo) && !strings.EqualFold(history.MovedTo, repo) {
		pin.MovedTo = history.MovedTo
	}
	switch commit, found := history.At(p.cutoff); {
	case !found:
		pin.Status, pin.Detail = NotCreated, "its first commit is later than the date"
	case !frame.IsCommit(commit.ID):
		return Pin{Status: Unavailable, Detail: "its commits are not named by SHA-1 hashes"}, nil
	default:
		pin.Commit, pin.CommittedAt = commit.ID, commit.Time
	}
	return pin, nil
}

func (c *Client) history(ctx context.Context, repo string, cutoff time.Time) (*host.History, error) {
	c.mu.Lock()
	known := c.histories[repo]
	c.mu.Unlock()
	if known != nil && known.Answers(cutoff) {
		return known, nil
	}
	if err := c.reach(ctx); err != nil {
		return nil, err
	}
	history, err := c.host.History(ctx, repo, cutoff)
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil && len(c.histories) < maxHistories {
		c.histories[repo] = history
	}
	return history, err
}

// origin is the repository or the package for which a pin is asked.
func (e Entry) origin() string { return cmp.Or(e.Repo, e.Package) }

func (e Entry) needsPin() bool { return e.LeftOut == "" && e.origin() != "" && !e.Fixed }

// pinEntries asks once for each repository, however many servers it holds.
func (p *planner) pinEntries(ctx context.Context, lock *Lock) error {
	var unsettled, confirmed []string
	seen := map[string]bool{}
	for _, entry := range lock.Entries {
		old, ok := p.settled(entry.origin())
		if ok || !entry.needsPin() || seen[strings.ToLower(entry.origin())] {
			continue
		}
		if seen[strings.ToLower(entry.origin())] = true; old.Confirmed {
			confirmed = append(confirmed, entry.origin())
		} else {
			unsettled = append(unsettled, entry.origin())
		}
	}
	// What has an answer goes last, so that a small quota is spent on what has none.
	unsettled = append(unsettled, confirmed...)
	p.estimate(lock, len(slices.DeleteFunc(slices.Clone(unsettled), frame.IsRelease)))
	if err := p.pinAll(ctx, unsettled); err != nil {
		return err
	}
	for i, entry := range lock.Entries {
		if entry.needsPin() {
			lock.Entries[i].Pin, _ = p.settled(entry.origin())
		}
	}
	return nil
}

func (p *planner) pinAll(parent context.Context, repos []string) error {
	group, ctx := errgroup.WithContext(parent)
	group.SetLimit(pinWorkers)
	var mu sync.Mutex
	done := 0
	if len(repos) > 0 {
		p.progress("pins", 0, len(repos))
	}
	for i := 0; i < len(repos) && ctx.Err() == nil; i++ {
		group.Go(func() error {
			if _, err := p.pin(ctx, repos[i]); err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			done++
			p.progress("pins", done, len(repos))
			return nil
		})
	}
	return cmp.Or(group.Wait(), parent.Err())
}
