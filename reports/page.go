package reports

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/yuin/goldmark"

	"mcpcensus/census/table"
	"mcpcensus/reports/internal/assets"
	"mcpcensus/reports/internal/chart"
)

// blockSize is how many servers' details the page unpacks to open one of them.
const blockSize = 200

// page is a document and the parts that only the HTML has.
type page struct {
	*document
	Policy       string
	Style        template.CSS
	Script       template.JS
	Method, Data template.HTML
	BlockSize    int
}

func renderPage(doc *document, r results) ([]byte, error) {
	layout, err := template.New("").Funcs(template.FuncMap{
		"text":  table.ForTerminal,
		"count": chart.Count,
		"svg":   func(f figure) template.HTML { return template.HTML(f.Inline()) },
		"table": htmlTable,
	}).Parse(assets.Page)
	if err != nil {
		return nil, err
	}
	var method, out bytes.Buffer
	if err := goldmark.Convert([]byte(assets.Method), &method); err != nil {
		return nil, err
	}
	data, err := dataBlocks(r)
	if err != nil {
		return nil, err
	}
	style := assets.Style + chart.Style
	err = layout.Execute(&out, page{
		document: doc, Style: template.CSS(style), Script: template.JS(assets.Script), BlockSize: blockSize,
		Method: template.HTML(method.String()), Data: template.HTML(data),
		// Even if a server's text did become markup, it could neither run nor fetch anything.
		Policy: fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src %s; script-src %s", hashSource(style), hashSource(assets.Script)),
	})
	return out.Bytes(), err
}

func hashSource(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// dataBlocks returns the elements that hold the list of servers and their details. They are plain JSON in a
// small report, where people read and diff them, and compressed in a large one.
func dataBlocks(r results) (string, error) {
	index, err := json.Marshal(r["page_servers"])
	if err != nil {
		return "", err
	}
	details := r.rows("page_details")
	write := plainBlock
	if len(details) > blockSize {
		write = packedBlock
	}
	var out strings.Builder
	write(&out, "servers", index)
	for start := 0; start < len(details); start += blockSize {
		list := []byte("[\n")
		for _, server := range details[start:min(start+blockSize, len(details))] {
			list = append(append(list, server.text("details")...), ",\n"...)
		}
		write(&out, fmt.Sprint(start/blockSize), append(list[:len(list)-2], "\n]"...))
	}
	return out.String(), nil
}

func plainBlock(out *strings.Builder, name string, content []byte) {
	var escaped bytes.Buffer
	json.HTMLEscape(&escaped, bytes.ToValidUTF8(content, []byte("\uFFFD")))
	fmt.Fprintf(out, "<script type=\"application/json\" id=\"data-%s\">%s</script>\n", name, &escaped)
}

func packedBlock(out *strings.Builder, name string, content []byte) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(content) // writing to memory cannot fail
	_ = packer.Close()
	fmt.Fprintf(out, "<script type=\"application/gzip\" id=\"data-%s\">%s</script>\n", name, base64.StdEncoding.EncodeToString(packed.Bytes()))
}
