package reports

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/sync/errgroup"
)

const (
	// blockSize is how many servers' details the page unpacks to open one of them.
	blockSize = 200
	// maxPlain is the size, in bytes, past which a block is compressed. Below it, people can read and diff one.
	maxPlain = 32 << 10
)

// dataBlocks returns the elements that hold the list of servers, their details, and each CSV file, so that the page
// needs nothing beside it.
func dataBlocks(r results, files map[string][]byte) (string, error) {
	values := map[string]any{"servers": r["page_servers"], "languages": languageNames}
	for name, content := range files {
		if strings.HasSuffix(name, ".csv") && content != nil {
			values[name] = string(content)
		}
	}
	names, details := slices.Sorted(maps.Keys(values)), slices.Collect(slices.Chunk(r.rows("page_details"), blockSize))
	blocks := make([]string, len(names)+len(details))
	var packers errgroup.Group
	packers.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		packers.Go(func() error {
			content, err := json.Marshal(values[name])
			blocks[i] = element(name, content)
			return err
		})
	}
	for i, servers := range details {
		packers.Go(func() error {
			blocks[len(names)+i] = element(fmt.Sprint(i), detailsList(servers))
			return nil
		})
	}
	err := packers.Wait()
	return strings.Join(blocks, ""), err
}

func detailsList(servers []row) []byte {
	list := []byte("[\n")
	for _, server := range servers {
		list = append(append(list, server.text("details")...), ",\n"...)
	}
	return append(list[:len(list)-2], "\n]"...)
}

func element(name string, content []byte) string {
	var encoded bytes.Buffer
	if len(content) <= maxPlain {
		json.HTMLEscape(&encoded, bytes.ToValidUTF8(content, []byte("\uFFFD")))
		return fmt.Sprintf("<script type=\"application/json\" id=\"data-%s\">%s</script>\n", name, &encoded)
	}
	packer := gzip.NewWriter(&encoded)
	_, _ = packer.Write(content) // writing to memory cannot fail
	_ = packer.Close()
	return fmt.Sprintf("<script type=\"application/gzip\" id=\"data-%s\">%s</script>\n", name, base64.StdEncoding.EncodeToString(encoded.Bytes()))
}
