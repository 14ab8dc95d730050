package project

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"

	"mcpcensus/extract/internal/ir"
)

// manifest is what import resolution needs of a package's manifest. A broken one gives what could be read.
type manifest struct {
	name string
	// needs holds the names of its dependencies.
	needs map[string]bool
	node  nodeManifest
}

type nodeManifest struct {
	Name, Main, Module                              string
	Exports, Imports                                any
	Dependencies, DevDependencies, PeerDependencies map[string]string
}

var (
	requirementName  = regexp.MustCompile(`^[\w.-]+`)
	projectReference = regexp.MustCompile(`ProjectReference Include="([^"]+)"`)
)

func (pkg *Package) read(name string) []byte {
	text, _ := pkg.project.Text(path.Join(pkg.Dir, name))
	return []byte(text)
}

func (pkg *Package) readManifest() manifest {
	m := manifest{needs: map[string]bool{}}
	switch pkg.Family {
	case ir.TypeScript:
		_ = json.Unmarshal(pkg.read("package.json"), &m.node)
		m.name = m.node.Name
		for _, group := range []map[string]string{m.node.Dependencies, m.node.DevDependencies, m.node.PeerDependencies} {
			for name := range group {
				m.needs[name] = true
			}
		}
	case ir.Python:
		var file struct {
			Project struct {
				Name         string
				Dependencies []string
			}
		}
		_ = toml.Unmarshal(pkg.read("pyproject.toml"), &file)
		m.name = file.Project.Name
		for _, requirement := range file.Project.Dependencies {
			m.needs[requirementName.FindString(requirement)] = true
		}
	case ir.Go:
		m.name = modfile.ModulePath(pkg.read("go.mod"))
		if file, err := modfile.ParseLax("go.mod", pkg.read("go.mod"), nil); err == nil {
			for _, require := range file.Require {
				m.needs[require.Mod.Path] = true
			}
		}
	case ir.Rust:
		var file struct {
			Package      struct{ Name string }
			Dependencies map[string]any
		}
		_ = toml.Unmarshal(pkg.read("Cargo.toml"), &file)
		m.name = file.Package.Name
		for name := range file.Dependencies {
			m.needs[name] = true
		}
	case ir.CSharp:
		m.name = pkg.Dir
		for _, file := range pkg.project.Tree.In(pkg.Dir) {
			if path.Ext(file.Path) == ".csproj" {
				for _, match := range projectReference.FindAllStringSubmatch(textOf(file), -1) {
					m.needs[path.Dir(path.Join(pkg.Dir, strings.ReplaceAll(match[1], `\`, "/")))] = true
				}
			}
		}
	}
	return m
}

// Name is the name that the package's manifest gives it.
func (pkg *Package) Name() string { return pkg.manifest().name }

func (pkg *Package) findUsed() []*Package {
	uses := func(other *Package) bool { return other.Name() != "" && pkg.manifest().needs[other.Name()] }
	if pkg.Family == ir.Java {
		// Build scripts are programs; a module that they name is taken to be a dependency.
		scripts := pkg.BuildScripts()
		uses = func(other *Package) bool { return other.Dir != "." && len(Find(scripts, path.Base(other.Dir))) > 0 }
	}
	var used []*Package
	for _, other := range pkg.project.Packages {
		if other != pkg && other.Family == pkg.Family && uses(other) {
			used = append(used, other)
		}
	}
	return used
}

// BuildScripts returns the text of a JVM package's build files.
func (pkg *Package) BuildScripts() string {
	return string(slices.Concat(pkg.read("pom.xml"), pkg.read("build.gradle"), pkg.read("build.gradle.kts")))
}
