package fakehub

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/cgi"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcpcensus/crawl/internal/host"
)

// Source holds the repositories that a Hub serves.
type Source interface {
	// Log lists up to count commits from ref, or from the head, merged branches included.
	Log(repo, ref string, count int) ([]Commit, error)
	Archive(repo, commit string) ([]byte, error)
}

// Commit is an entry of a log.
type Commit struct {
	host.Commit
	Parents []string
}

// Generated is a Source that makes up each repository's history, newest first. It does not speak git.
type Generated func(repo string) []Version

// Version is one commit of a generated repository.
type Version struct {
	Time time.Time
	// Archive returns the commit's tarball.
	Archive func() []byte
}

// Pack returns a tarball of files.
func Pack(files map[string][]byte) []byte {
	var packed bytes.Buffer
	_ = host.WriteArchive(&packed, files)
	return packed.Bytes()
}

func commitID(repo string, version Version) string {
	return fmt.Sprintf("%.20x", sha256.Sum256(fmt.Append(nil, repo, version.Time.Unix())))
}

func (g Generated) from(repo, ref string) ([]Version, error) {
	versions := g(repo)
	at := slices.IndexFunc(versions, func(v Version) bool { return strings.HasPrefix(commitID(repo, v), ref) })
	if at < 0 {
		return nil, host.ErrDeleted
	}
	return versions[at:], nil
}

// Log implements Source.
func (g Generated) Log(repo, ref string, count int) ([]Commit, error) {
	versions, err := g.from(repo, ref)
	commits := make([]Commit, min(count, len(versions)))
	for i := range commits {
		if commits[i].ID, commits[i].Time = commitID(repo, versions[i]), versions[i].Time; i+1 < len(versions) {
			commits[i].Parents = []string{commitID(repo, versions[i+1])}
		}
	}
	return commits, err
}

// Archive implements Source.
func (g Generated) Archive(repo, commit string) ([]byte, error) {
	versions, err := g.from(repo, commit)
	if err != nil {
		return nil, err
	}
	return versions[0].Archive(), nil
}

// Directories is a Source of git directories, named by a mirror's template.
type Directories string

func (d Directories) dir(repo string) (string, error) {
	mirror, err := host.NewMirror(string(d))
	if err != nil {
		return "", err
	}
	return mirror.Dir(repo)
}

// Log implements Source.
func (d Directories) Log(repo, ref string, count int) ([]Commit, error) {
	dir, err := d.dir(repo)
	if err != nil {
		return nil, err
	}
	log, err := exec.Command("git", "--git-dir="+dir, "rev-list", "--timestamp", "--parents", "-n", fmt.Sprint(count), "--end-of-options", cmp.Or(ref, "HEAD"), "--").Output()
	if err != nil {
		return nil, host.ErrEmpty
	}
	var commits []Commit
	for line := range strings.Lines(string(log)) {
		fields := strings.Fields(line)
		seconds, _ := strconv.ParseInt(fields[0], 10, 64)
		commits = append(commits, Commit{host.Commit{ID: fields[1], Time: time.Unix(seconds, 0)}, fields[2:]})
	}
	return commits, nil
}

type buffer struct{ bytes.Buffer }

func (b *buffer) Reset() error {
	b.Buffer.Reset()
	return nil
}

// Archive implements Source.
func (d Directories) Archive(repo, commit string) ([]byte, error) {
	mirror, err := host.NewMirror(string(d))
	var packed buffer
	if err == nil {
		err = mirror.Archive(context.Background(), repo, commit, &packed)
	}
	return packed.Bytes(), err
}

// serveGit asks for a password where there is no repository, as GitHub does.
func (h *Hub) serveGit(w http.ResponseWriter, r *http.Request, repo string) error {
	directories, ok := h.Source.(Directories)
	if !ok {
		return host.ErrDeleted
	}
	dir, err := directories.dir(repo)
	if err != nil {
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		w.WriteHeader(http.StatusUnauthorized)
		return nil //nolint:nilerr // It has been answered.
	}
	git, err := exec.LookPath("git")
	if err == nil {
		backend := cgi.Handler{Path: git, Args: []string{"http-backend"}, Root: "/" + repo + ".git", Env: []string{
			"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1",
			"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=uploadpack.allowFilter", "GIT_CONFIG_VALUE_0=true",
		}}
		backend.ServeHTTP(w, r)
	}
	return err
}
