// Package host reads repositories from where they are kept: GitHub, local git directories, or the demo's sample.
package host

import (
	"context"
	"errors"
	"io"
	"iter"
	"time"
)

// Host answers questions about repositories, which are named "owner/name".
type Host interface {
	// Origin keeps apart the cached archives of hosts that could disagree.
	Origin() string
	// Live reports whether the host knows every commit up to now. A mirror may be behind.
	Live() bool
	// Reach fails quickly if the host cannot be used at all.
	Reach(ctx context.Context) error
	// History returns the default branch, at least as far back as the first commit that is not after cutoff.
	History(ctx context.Context, repo string, cutoff time.Time) (*History, error)
	// Resolve returns the commit that a branch, a tag or a short hash names.
	Resolve(ctx context.Context, repo, ref string) (string, error)
	// Archive writes the commit's files as a tar.gz with one top folder.
	Archive(ctx context.Context, repo, commit string, to Destination) error
}

// Destination receives an archive. Reset discards an attempt that broke off.
type Destination interface {
	io.Writer
	Reset() error
}

// These errors are facts about a repository, where any other is a failure to find out.
var (
	ErrDeleted = errors.New("the repository is deleted or private")
	ErrEmpty   = errors.New("the repository has no commits")
	ErrBlocked = errors.New("the repository is blocked")
)

// IsFact reports whether err says something about a repository that asking again will not change.
func IsFact(err error) bool {
	return errors.Is(err, ErrDeleted) || errors.Is(err, ErrEmpty) || errors.Is(err, ErrBlocked)
}

// Commit is a hash and its committer date.
type Commit struct {
	ID   string
	Time time.Time
}

// History is a first-parent chain, newest first. It keeps only the commits that some day's pin could be.
type History struct {
	Commits []Commit
	// Whole is set once the chain has reached the first commit.
	Whole bool
	// MovedTo is the repository's present name, if it was asked for under another.
	MovedTo string
}

// append adds the first parent of the commit that was last offered.
func (h *History) append(commit Commit) {
	day := func(c Commit) time.Time { return c.Time.Truncate(24 * time.Hour) }
	if len(h.Commits) == 0 || day(commit).Before(day(h.Commits[len(h.Commits)-1])) {
		h.Commits = append(h.Commits, Commit{commit.ID, commit.Time.UTC()})
	}
}

// At returns the pin for a day that ends at cutoff. It fails if every known commit is later.
func (h *History) At(cutoff time.Time) (Commit, bool) {
	for _, commit := range h.Commits {
		if !commit.Time.After(cutoff) {
			return commit, true
		}
	}
	return Commit{}, false
}

// Answers reports whether enough of the chain is known to trust At.
func (h *History) Answers(cutoff time.Time) bool {
	_, found := h.At(cutoff)
	return found || h.Whole
}

func wholeHistory(chain iter.Seq[Commit]) (*History, error) {
	history := &History{Whole: true}
	for commit := range chain {
		history.append(commit)
	}
	if len(history.Commits) == 0 {
		return nil, ErrEmpty
	}
	return history, nil
}
