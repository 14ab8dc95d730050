package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/google/go-github/v66/github"

	"mcpcensus/crawl/internal/web"
)

const (
	firstPageSize = 30
	maxPages      = 500
	longestFetch  = 15 * time.Minute
)

// History implements Host. One API call settles most pins, and tells a deleted repository from a blocked one.
// A longer history, or any once the anonymous quota is spent, comes from a commits-only git fetch.
func (g *GitHub) History(ctx context.Context, repo string, cutoff time.Time) (*History, error) {
	listed, err := g.listHistory(ctx, repo, cutoff, 1, g.token)
	if err == nil && listed.Answers(cutoff) || IsFact(err) || errors.Is(err, web.ErrStop) {
		return listed, err
	}
	exists := err == nil
	fetched, err := g.fetchHistory(ctx, repo)
	if err == nil || errors.Is(err, web.ErrStop) || IsFact(err) && !exists && !g.token && g.servesGit.Load() {
		return fetched, err
	}
	listed, err = g.listHistory(ctx, repo, cutoff, maxPages, true)
	if err == nil && !listed.Answers(cutoff) {
		return nil, fmt.Errorf("%d pages of commits do not reach the date, and git could not fetch them", maxPages)
	}
	return listed, err
}

// listHistory follows first parents itself, since the API mixes in the commits of merged branches.
func (g *GitHub) listHistory(ctx context.Context, repo string, cutoff time.Time, pages int, patient bool) (*History, error) {
	history := &History{}
	options := github.CommitsListOptions{ListOptions: github.ListOptions{PerPage: firstPageSize}}
	for ; pages > 0 && !history.Answers(cutoff); pages-- {
		page, redirected, err := g.listCommits(ctx, repo, &options, patient)
		if err == nil && redirected {
			repo, err = g.presentName(ctx, repo, patient)
			history.MovedTo = repo
		}
		if err != nil {
			return nil, err
		}
		options.SHA, options.PerPage = history.follow(page), 100
	}
	return history, nil
}

// follow walks from the page's first commit, and returns the first parent that the page lacks.
func (h *History) follow(page []*github.RepositoryCommit) string {
	byID := map[string]*github.RepositoryCommit{}
	for _, commit := range page {
		byID[commit.GetSHA()] = commit
	}
	id := page[0].GetSHA()
	for byID[id] != nil {
		commit := byID[id]
		delete(byID, id)
		h.append(Commit{id, commit.GetCommit().GetCommitter().GetDate().Time})
		if h.Whole = len(commit.Parents) == 0; h.Whole {
			break
		}
		id = commit.Parents[0].GetSHA()
	}
	return id
}

func (g *GitHub) listCommits(ctx context.Context, repo string, options *github.CommitsListOptions, patient bool) (page []*github.RepositoryCommit, redirected bool, err error) {
	owner, name, _ := strings.Cut(repo, "/")
	err = g.call(ctx, patient, func() (err error) {
		var response *github.Response
		if page, response, err = g.api.Repositories.ListCommits(ctx, owner, name, options); err != nil {
			return err
		} else if len(page) == 0 {
			return errors.New("GitHub listed no commits")
		}
		redirected = response.Request.Response != nil
		return nil
	})
	return page, redirected, err
}

// presentName is a call of its own, because a rename redirects to a number.
func (g *GitHub) presentName(ctx context.Context, repo string, patient bool) (string, error) {
	owner, name, _ := strings.Cut(repo, "/")
	var found *github.Repository
	err := g.call(ctx, patient, func() (err error) {
		found, _, err = g.api.Repositories.Get(ctx, owner, name)
		return err
	})
	return found.GetFullName(), err
}

var gitRedirect = regexp.MustCompile(`redirecting to \S+/([\w.-]+/[\w.-]+?)(?:\.git)?/?\s`)

// fetchHistory clones commits without trees or files. It never carries the token.
func (g *GitHub) fetchHistory(ctx context.Context, repo string) (*History, error) {
	if err := os.MkdirAll(g.scratch, 0o755); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(g.scratch, "clone-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	var said string
	err = g.gitLane.Try(ctx, func() (err error) {
		bounded, cancel := context.WithTimeout(ctx, longestFetch)
		defer cancel()
		said, err = git(bounded, io.Discard, "-c", "http.lowSpeedLimit=1", "-c", fmt.Sprintf("http.lowSpeedTime=%.0f", max(web.StallAfter.Seconds(), 1)),
			"clone", "--bare", "--template=", "--single-branch", "--no-tags", "--filter=tree:0", "--", g.site.JoinPath(repo+".git").String(), dir)
		return gitMeaning(err)
	})
	if err != nil {
		return nil, err
	}
	g.servesGit.Store(true)
	history, err := gitDir(dir).history(ctx)
	if moved := gitRedirect.FindStringSubmatch(said); err == nil && moved != nil {
		history.MovedTo = moved[1]
	}
	return history, err
}

func gitMeaning(err error) error {
	failure, ok := errors.AsType[*gitError](err)
	if !ok {
		return err
	}
	says := func(words string) bool { return strings.Contains(failure.stderr, words) }
	switch {
	case says("error: 429"), says("HTTP 429"):
		return &web.Limited{}
	case says("error: 451"), says("error: 403") && (says("disabled") || says("DMCA")):
		return web.Permanent(ErrBlocked)
	// GitHub asks a stranger for a password, so as not to tell private from missing.
	case says("could not read Username"), says("' not found"):
		return web.Permanent(ErrDeleted)
	case says("error: 4"), errors.Is(err, exec.ErrNotFound):
		return web.Permanent(err)
	}
	return err
}
