package crawl

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
)

// journal keeps the answers that a step has had so far, one JSON value a line, so that an interrupted step resumes.
type journal[T any] struct {
	path string
	mu   sync.Mutex
	file *os.File
}

// read skips a line that a crash tore.
func (j *journal[T]) read() []T {
	data, _ := os.ReadFile(j.path)
	var values []T
	for line := range bytes.Lines(data) {
		var value T
		if json.Unmarshal(line, &value) == nil {
			values = append(values, value)
		}
	}
	return values
}

func (j *journal[T]) append(value T) error {
	line, err := json.Marshal(value)
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.file == nil {
		if err := os.MkdirAll(filepath.Dir(j.path), 0o755); err != nil {
			return err
		}
		if j.file, err = os.OpenFile(j.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644); err != nil {
			return err
		}
	}
	// The newline goes first, to end whatever was torn.
	_, err = j.file.Write(append([]byte{'\n'}, line...))
	return err
}

func (j *journal[T]) close() {
	if j.file != nil {
		j.file.Close()
	}
}

func (j *journal[T]) discard() { _ = os.Remove(j.path) }
