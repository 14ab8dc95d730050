package crawl

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"mcpcensus/crawl/internal/frame"
)

const (
	archiveSuffix = ".tar.gz"
	// abandonedAfter is the age at which a temporary file must belong to a process that was killed.
	abandonedAfter = time.Hour
)

// cache keeps archives under dir/archives/ORIGIN, and evicts those used longest ago.
type cache struct {
	dir, origin string
	limit       int64

	mu sync.Mutex
	// room is how much may be added before the folder is measured again.
	room int64
	held map[string]*holder
}

type holder struct {
	sync.Mutex
	count int
}

func scratchIn(cacheDir string) string { return filepath.Join(cacheDir, "incoming") }

func (c *cache) path(commit string) string {
	return filepath.Join(c.dir, "archives", c.origin, commit+archiveSuffix)
}

func (c *cache) size(commit string) int64 {
	if info, err := os.Stat(c.path(commit)); err == nil {
		return info.Size()
	}
	return 0
}

// touch marks the archive as used, and reports whether it is there.
func (c *cache) touch(commit string) bool {
	return os.Chtimes(c.path(commit), time.Time{}, time.Now()) == nil || c.size(commit) > 0
}

func (c *cache) remove(commit string) { _ = os.Remove(c.path(commit)) }

// hold keeps an archive from eviction, and from being fetched twice at once, until release is called.
func (c *cache) hold(commit string) (release func()) {
	c.mu.Lock()
	if c.held[commit] == nil {
		c.held[commit] = &holder{}
	}
	h := c.held[commit]
	h.count++
	c.mu.Unlock()
	h.Lock()
	return func() {
		h.Unlock()
		c.mu.Lock()
		defer c.mu.Unlock()
		if h.count--; h.count == 0 {
			delete(c.held, commit)
		}
		if c.room < 0 {
			c.evict()
		}
	}
}

func (c *cache) create() (*os.File, error) {
	if err := os.MkdirAll(scratchIn(c.dir), 0o755); err != nil {
		return nil, err
	}
	return os.CreateTemp(scratchIn(c.dir), "archive-")
}

func (c *cache) add(commit, temporary string, size int64) error {
	if err := os.MkdirAll(filepath.Dir(c.path(commit)), 0o755); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.room -= size
	return os.Rename(temporary, c.path(commit))
}

type cachedFile struct {
	path, commit string
	fs.FileInfo
}

// evict makes a tenth of the limit free, so that a full cache is not measured after every download.
func (c *cache) evict() {
	c.removeAbandoned()
	files, total := c.list()
	if total > c.limit {
		slices.SortFunc(files, func(a, b cachedFile) int { return a.ModTime().Compare(b.ModTime()) })
		for _, file := range files {
			if total > c.limit/10*9 && c.held[file.commit] == nil && os.Remove(file.path) == nil {
				total -= file.Size()
			}
		}
	}
	c.room = c.limit - total
}

// list takes only what this cache could have written, since the folder is the user's choice.
func (c *cache) list() (files []cachedFile, total int64) {
	root := filepath.Join(c.dir, "archives")
	names, _ := fs.Glob(os.DirFS(root), "*/*"+archiveSuffix)
	for _, name := range names {
		path := filepath.Join(root, name)
		commit := strings.TrimSuffix(filepath.Base(name), archiveSuffix)
		if info, err := os.Stat(path); err == nil && frame.IsCommit(commit) {
			files = append(files, cachedFile{path, commit, info})
			total += info.Size()
		}
	}
	return files, total
}

func (c *cache) removeAbandoned() {
	entries, _ := os.ReadDir(scratchIn(c.dir))
	for _, entry := range entries {
		kind := strings.TrimRight(entry.Name(), "0123456789")
		if info, err := entry.Info(); err == nil && (kind == "archive-" || kind == "clone-") && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(filepath.Join(scratchIn(c.dir), entry.Name()))
		}
	}
}
