// Package project knows how a repository is laid out: its packages, their dependencies, and what an import means.
package project

import (
	"path"
	"slices"
	"strings"
	"sync"

	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/lower"
	"mcpcensus/extract/internal/tree"
)

// Project is the source of one repository. It is safe for concurrent use.
type Project struct {
	Tree *tree.Tree
	// Packages is sorted by the path of each one's first file.
	Packages []*Package

	sources   map[string]*Source
	folders   map[string][]*Source
	tsconfigs sync.Map
	// pythonNames holds every name with which an import of the repository's own code can start.
	pythonNames func() map[string]bool
}

// Package is the source that one manifest governs, in one family of languages.
type Package struct {
	Dir    string
	Family ir.Language
	// Sources leaves out tests, examples and vendored code.
	Sources []*Source

	project  *Project
	manifest func() manifest
	// used lists the other packages of the repository that this one depends on.
	used func() []*Package
}

// Family groups the languages that can name each other's declarations.
func Family(language ir.Language) ir.Language {
	if language == ir.Kotlin {
		return ir.Java
	}
	return language
}

var manifestFamilies = map[string]ir.Language{
	"package.json": ir.TypeScript, "deno.json": ir.TypeScript,
	"pyproject.toml": ir.Python, "setup.py": ir.Python, "requirements.txt": ir.Python,
	"go.mod": ir.Go, ".csproj": ir.CSharp, "Cargo.toml": ir.Rust,
	"pom.xml": ir.Java, "build.gradle": ir.Java, "build.gradle.kts": ir.Java,
}

type packageKey struct {
	dir    string
	family ir.Language
}

// New sorts the files of a tree into packages. It reads none of them.
func New(files *tree.Tree) *Project {
	p := &Project{Tree: files, sources: map[string]*Source{}, folders: map[string][]*Source{}}
	p.pythonNames = sync.OnceValue(p.findPythonNames)
	manifests := map[packageKey]bool{}
	for _, file := range files.Under(".") {
		for _, name := range []string{path.Base(file.Path), path.Ext(file.Path)} {
			if family, ok := manifestFamilies[name]; ok {
				manifests[packageKey{path.Dir(file.Path), family}] = true
			}
		}
	}
	packages := map[packageKey]*Package{}
	for _, file := range files.Under(".") {
		language := lower.LanguageOf(file.Path)
		if language == "" || file.Class == tree.Vendored {
			continue
		}
		dir := path.Dir(file.Path)
		key := packageKey{dir, Family(language)}
		for !manifests[key] && key.dir != "." {
			key.dir = path.Dir(key.dir)
		}
		if packages[key] == nil {
			packages[key] = p.addPackage(key)
		}
		source := &Source{Path: file.Path, Language: language, Package: packages[key], file: file}
		p.sources[file.Path] = source
		if file.Class == tree.Source {
			source.Package.Sources = append(source.Package.Sources, source)
		}
		if !strings.HasSuffix(file.Path, "_test.go") {
			p.folders[dir] = append(p.folders[dir], source)
		}
	}
	for _, pkg := range p.Packages {
		pkg.leaveOutBuiltFiles()
	}
	return p
}

func (p *Project) addPackage(key packageKey) *Package {
	pkg := &Package{Dir: key.dir, Family: key.family, project: p}
	pkg.manifest = sync.OnceValue(pkg.readManifest)
	pkg.used = sync.OnceValue(pkg.findUsed)
	p.Packages = append(p.Packages, pkg)
	return pkg
}

func (p *Project) findPythonNames() map[string]bool {
	names := map[string]bool{}
	for _, file := range p.Tree.Under(".") {
		if module, isPython := strings.CutSuffix(file.Path, ".py"); isPython {
			for name := range strings.SplitSeq(module, "/") {
				names[name] = true
			}
		}
	}
	return names
}

var builtFolders = []string{"dist", "build", "out", "bundle", ".next"}

// leaveOutBuiltFiles drops compiled JavaScript, unless it is most of what there is, as in a published package.
func (pkg *Package) leaveOutBuiltFiles() {
	if pkg.Family != ir.TypeScript {
		return
	}
	written := slices.DeleteFunc(slices.Clone(pkg.Sources), func(s *Source) bool {
		folder, below, _ := strings.Cut(strings.TrimPrefix(s.Path, pkg.Dir+"/"), "/")
		return strings.HasSuffix(s.Path, "js") && (slices.Contains(builtFolders, folder) || pkg.compilesTo(below)) || strings.HasSuffix(s.Path, ".min.js")
	})
	if slices.ContainsFunc(written, func(s *Source) bool { return strings.Contains(s.Path, "src/") || strings.HasSuffix(s.Path, "ts") }) {
		pkg.Sources = written
	}
}

// compilesTo reports whether the package has TypeScript that gives a JavaScript file of that name in an output folder.
func (pkg *Package) compilesTo(name string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	return name != "" && slices.ContainsFunc([]string{"src/" + stem + ".ts", "src/" + stem + ".mts", stem + ".ts"}, func(source string) bool {
		return pkg.project.sources[path.Join(pkg.Dir, source)] != nil
	})
}

// Source returns the source file at name, or nil.
func (p *Project) Source(name string) *Source { return p.sources[name] }

// Folder returns the source files directly in dir.
func (p *Project) Folder(dir string) []*Source { return p.folders[dir] }

// Text returns the text of any file, and whether there is such a file.
func (p *Project) Text(name string) (string, bool) {
	file := p.Tree.File(name)
	return textOf(file), file != nil
}

// InScope reports whether the source lies in the folder being scanned.
func (p *Project) InScope(s *Source) bool { return tree.Contains(p.Tree.Scope, s.Path) }

// ancestors returns dir and the folders above it, nearest first.
func ancestors(dir string) []string {
	dirs := []string{dir}
	for dir != "." && dir != "/" {
		dir = path.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}
