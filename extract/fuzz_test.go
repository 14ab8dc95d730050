package extract

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

func FuzzTypeScript(f *testing.F) { fuzzScan(f, "typescript") }
func FuzzPython(f *testing.F)     { fuzzScan(f, "python") }
func FuzzGo(f *testing.F)         { fuzzScan(f, "go") }
func FuzzCSharp(f *testing.F)     { fuzzScan(f, "csharp") }
func FuzzJava(f *testing.F)       { fuzzScan(f, "java") }
func FuzzKotlin(f *testing.F)     { fuzzScan(f, "kotlin") }
func FuzzRust(f *testing.F)       { fuzzScan(f, "rust") }

// fuzzScan mutates a language's fixtures whole, so that manifests and data files change too.
func fuzzScan(f *testing.F, language string) {
	for _, seed := range loadFixtures(f) {
		if strings.HasPrefix(seed.name, language+"/") {
			f.Add(seed.archive())
		}
	}
	rethrowFaults = true
	f.Cleanup(func() { rethrowFaults = false })
	f.Fuzz(func(t *testing.T, data []byte) {
		files, err := txtar.FS(txtar.Parse(data))
		if err != nil {
			t.Skip("the names do not make a tree")
		}
		result := fixture{}.scan(t, files)
		if explained := len(result.Reasons) > 0; explained == (result.Inventory == Complete) && result.Inventory != None {
			t.Errorf("a %s inventory has the reasons %v", result.Inventory, result.Reasons)
		}
		if result.Inventory == Complete && len(result.Tools) == 0 {
			t.Error("a complete inventory has no tools")
		}
	})
}

func (f fixture) archive() []byte {
	var archive txtar.Archive
	for _, name := range slices.Sorted(maps.Keys(f.files)) {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: f.files[name].Data})
	}
	return txtar.Format(&archive)
}
