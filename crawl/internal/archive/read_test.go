package archive

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/klauspost/compress/gzip"
)

type entry struct {
	tar.Header
	body string
}

func file(name, body string) entry {
	return entry{tar.Header{Name: name, Size: int64(len(body)), Typeflag: tar.TypeReg}, body}
}

func special(name string, kind byte) entry {
	return entry{Header: tar.Header{Name: name, Typeflag: kind, Linkname: "elsewhere"}}
}

func plain(entries ...entry) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, e := range entries {
		if err := w.WriteHeader(&e.Header); err != nil {
			panic(err)
		}
		fmt.Fprint(w, e.body)
	}
	w.Close()
	return out.Bytes()
}

func zipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(data)
	w.Close()
	return out.Bytes()
}

func read(t *testing.T, data []byte) *Tree {
	t.Helper()
	tree, err := Read(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func names(tree *Tree) (found []string) {
	_ = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found = append(found, name)
		}
		return err
	})
	return found
}

// copying meets fstest's demand that a caller may change what ReadFile returns.
type copying struct{ *Tree }

func (c copying) ReadFile(name string) ([]byte, error) {
	data, err := c.Tree.ReadFile(name)
	return bytes.Clone(data), err
}

func TestTreeIsAFileSystem(t *testing.T) {
	commit := entry{Header: tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "abc"}}}
	tree := read(t, zipped(plain(commit, file("top/z.go", "z"), file("top/a/b.go", "old"), file("top/a/b.go", "new"), file("top/empty", ""))))
	if err := fstest.TestFS(copying{tree}, "z.go", "a/b.go", "empty"); err != nil {
		t.Error(err)
	}
	if data, _ := tree.ReadFile("a/b.go"); string(data) != "new" || tree.Commit() != "abc" {
		t.Errorf("got %q at commit %q", data, tree.Commit())
	}
}

func TestOnlyASingleTopFolderIsStripped(t *testing.T) {
	for want, entries := range map[string][]entry{
		"a":       {file("top/a", "")},
		"x/a y/b": {file("x/a", ""), file("y/b", "")},
		"src/a":   {special("./", tar.TypeDir), file("./src/a", "")},
		"only":    {file("only", "")},
		"kept":    {file("top/kept", ""), special("top/soft", tar.TypeSymlink), special("top/hard", tar.TypeLink), special("top/pipe", tar.TypeFifo)},
	} {
		if got := strings.Join(names(read(t, plain(entries...))), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestHashCoversContentsAlone(t *testing.T) {
	const image = "\x89PNG\x00\xff"
	base := read(t, plain(file("r/a", "1"), file("r/b", image))).Hash()
	if read(t, zipped(plain(file("renamed/b", image), file("renamed/a", "1")))).Hash() != base {
		t.Error("compression, order or the top folder changed the hash")
	}
	for _, other := range [][]entry{
		{file("r/a", "2"), file("r/b", image)},
		{file("r/c", "1"), file("r/b", image)},
		{file("r/a", "1"), file("r/b", "\x89PNG\x00\xfe")},
	} {
		if read(t, plain(other...)).Hash() == base {
			t.Errorf("%v has the same hash", other)
		}
	}
}

func TestTextWithANULIsKeptButImagesAreNot(t *testing.T) {
	for body, kept := range map[string]bool{
		"const end = '\x00';\n": true, "\xff\xfeh\x00i\x00": true, "\x89PNG\r\n\x1a\n\x00\x00": false, strings.Repeat("a", maxFile+1): false,
	} {
		tree := read(t, plain(file("f", body)))
		data, _ := tree.ReadFile("f")
		if info, _ := tree.Stat("f"); (string(data) == body) != kept || info.Size() != int64(len(body)) || !kept && data[0] != 0 {
			t.Errorf("%.20q was read as %.20q", body, data)
		}
	}
}

func TestDamageIsNoticed(t *testing.T) {
	whole := zipped(plain(file("a", strings.Repeat("text ", 500))))
	badSum := slices.Clone(whole)
	badSum[len(badSum)-6] ^= 1
	for _, data := range [][]byte{nil, whole[:len(whole)/2], whole[:len(whole)-1], badSum, []byte("<html>Sign in</html>")} {
		if _, err := Read(bytes.NewReader(data)); !errors.Is(err, ErrDamaged) {
			t.Errorf("%.20q: got %v", data, err)
		}
	}
}

// endless repeats a block for ever, so that only a limit can end the reading.
type endless struct {
	block []byte
	at    int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.block[e.at:])
	e.at = (e.at + n) % len(e.block)
	return n, nil
}

func repeated(e entry) io.Reader {
	data := plain(e)
	return &endless{block: data[:len(data)-1024]}
}

func TestLimits(t *testing.T) {
	var nested []entry
	for i := range maxEntries/maxDepth + 100 {
		nested = append(nested, file(fmt.Sprint(i, strings.Repeat("/d", maxDepth)), ""))
	}
	for _, c := range []struct {
		says   string
		source io.Reader
	}{
		{"entries", repeated(file("a", ""))},
		{"entries", bytes.NewReader(plain(nested...))},
		{"unpacks to more", bytes.NewReader(plain(entry{Header: tar.Header{Name: "a", Size: maxUnpacked + 1}}))},
		{"unpacks to more", &endless{block: make([]byte, 64<<10)}},
		{"of text", repeated(file("a", strings.Repeat("a", maxFile)))},
		{"outside", bytes.NewReader(plain(file("a/../../b", "")))},
		{"outside", bytes.NewReader(plain(file("/absolute", "")))},
		{"deep", bytes.NewReader(plain(file(strings.Repeat("a/", maxDepth+1)+"b", "")))},
		{"longer", bytes.NewReader(plain(file(strings.Repeat("a", maxPath+1), "")))},
		{"both a file and a folder", bytes.NewReader(plain(file("a", ""), file("a/b", "")))},
	} {
		if _, err := Read(c.source); !errors.Is(err, ErrOverLimit) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("got %v, want a refusal that says %q", err, c.says)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(plain(file("top/a/b", "text"), special("top/c", tar.TypeSymlink), special("top/d/", tar.TypeDir)))
	f.Add(zipped(plain(file("a", "\x00\xff"))))
	f.Fuzz(func(t *testing.T, data []byte) {
		tree, err := Read(bytes.NewReader(data))
		if err != nil {
			return
		}
		for _, name := range names(tree) {
			if _, err := tree.ReadFile(name); err != nil || !fs.ValidPath(name) {
				t.Errorf("%q is listed, but: %v", name, err)
			}
		}
	})
}
