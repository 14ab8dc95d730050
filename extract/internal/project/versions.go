package project

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/semver"

	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/tree"
)

// Version is the version of a dependency that a manifest or lock file selects.
type Version struct {
	// Number is empty if no file states one.
	Number string
	// Open is set when Number is only the low end of a range.
	Open bool
	File string
}

// Before reports whether the version is surely older than number.
func (v Version) Before(number string) bool { return !v.Open && v.StartsBefore(number) }

// StartsBefore reports whether the version, or the low end of its range, is known and older than number.
func (v Version) StartsBefore(number string) bool {
	return v.Number != "" && compare(v.Number, number) < 0
}

var versionParts = regexp.MustCompile(`^(\d+)(?:\.(\d+))?(?:\.(\d+))?[.-]?(.*)$`)

func compare(a, b string) int {
	canonical := func(number string) string {
		parts := versionParts.FindStringSubmatch(number)
		if parts == nil {
			return ""
		}
		return strings.TrimSuffix("v"+parts[1]+"."+cmp.Or(parts[2], "0")+"."+cmp.Or(parts[3], "0")+"-"+parts[4], "-")
	}
	return semver.Compare(canonical(a), canonical(b))
}

// A statement is how one kind of file gives a dependency's version: the text before its name, and a pattern
// for the text after it, whose groups are the range operator and the version.
type statement struct {
	file   string
	before []string
	after  func() *regexp.Regexp
}

func states(file, after string, before ...string) statement {
	return statement{file, before, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + after + `)`) })}
}

const (
	number        = `(\d+(?:\.\w+)*(?:-[\w.]+)?)`
	numberOrName  = `()(\d[\w.-]*|\$[{(]?[\w.-]+)`
	tomlLockEntry = `"\r?\nversion = "()` + number
	pythonRange   = `(?:\[[\w, -]*\])?\s*(?:= *(?:\{[^}]*version = )?")?\(?(?:<[\d.]+, *)?([=>~^]*) *` + number
	gradleEntry   = `[\w-]*:` + numberOrName
)

// Lock files are searched, not decoded: they run to megabytes, and one line of each is wanted.
var (
	locks = map[ir.Language][]statement{
		ir.TypeScript: {
			states("package-lock.json", `": \{\s*"version": "()`+number, `node_modules/`),
			states("pnpm-lock.yaml", `@()`+number, "  ", "'", "/"),
			states("yarn.lock", `@[^\n]*\n\s+version:? "?()`+number, "\n", `"`),
			states("bun.lock", `@()`+number, `["`),
		},
		ir.Python: {states("uv.lock", tomlLockEntry, `name = "`), states("poetry.lock", tomlLockEntry, `name = "`)},
		ir.Rust:   {states("Cargo.lock", tomlLockEntry, `name = "`)},
	}
	ranges = map[ir.Language][]statement{
		ir.TypeScript: {
			states("package.json", `": *"([>=~^]*)`+number, `"`),
			states("pnpm-workspace.yaml", `['"]?: *['"]?([>=~^]*)`+number, "'", `"`, " "),
			states("deno.json", `@([~^]*)`+number, "npm:"),
		},
		ir.Python: {
			states("pyproject.toml", pythonRange, `"`, "'", "\n"), states("requirements.txt", pythonRange, "\n"),
			states("setup.py", pythonRange, `"`, "'"), states("METADATA", pythonRange, "Requires-Dist: "),
		},
		ir.Go:   {states("go.mod", ` v()`+number, "\t", " ")},
		ir.Rust: {states("Cargo.toml", ` *= *(?:\{[^}]*version *= *)?"[=^~]?()`+number, "\n")},
		ir.CSharp: {
			states(".csproj", `[\w.]*"\s+Version="`+numberOrName, `Include="`),
			states(".props", `[\w.]*"\s+Version="`+numberOrName, `Include="`),
		},
		ir.Java: {
			states("pom.xml", `[\w-]*</artifactId>\s*<version>`+numberOrName, "<artifactId>"),
			states("build.gradle", gradleEntry, ":"), states("build.gradle.kts", gradleEntry, ":"),
			states("libs.versions.toml", `[\w-]*(?::|",\s*version = "|",\s*version\.ref = ")()([\w.-]+)`, ":", `name = "`),
		},
	}
)

// Version finds the version of a dependency, in the package's folder or above it. A lock file beats a range.
func (pkg *Package) Version(dependency string) Version {
	var wanted Version
	if stated := pkg.stated(ranges[pkg.Family], dependency); len(stated) > 0 {
		wanted = stated[0]
	}
	locked := pkg.stated(locks[pkg.Family], dependency)
	// A lock may hold several versions, of which this package's is the nearest that its range allows.
	locked = slices.DeleteFunc(locked, func(v Version) bool { return wanted.Number != "" && v.Before(wanted.Number) })
	if len(locked) == 0 || wanted.Number != "" && !wanted.Open && pkg.Family != ir.Rust {
		return wanted
	}
	return slices.MinFunc(locked, func(a, b Version) int { return compare(a.Number, b.Number) })
}

// manifestFiles returns the files in dir that may state versions.
func (pkg *Package) manifestFiles(dir string) []string {
	var names []string
	for _, file := range pkg.project.Tree.In(dir) {
		names = append(names, file.Path)
	}
	if pkg.Family == ir.Python {
		for _, file := range pkg.project.Tree.Under(dir) {
			if strings.HasSuffix(file.Path, ".dist-info/METADATA") {
				names = append(names, file.Path)
			}
		}
	}
	return append(names, path.Join(dir, "gradle/libs.versions.toml"))
}

// stated returns the versions in the nearest file that states any.
func (pkg *Package) stated(statements []statement, dependency string) []Version {
	for _, dir := range ancestors(pkg.Dir) {
		names := pkg.manifestFiles(dir)
		for _, form := range statements {
			for _, name := range names {
				if !strings.HasSuffix(name, form.file) {
					continue
				}
				if found := pkg.search(name, form, dependency); len(found) > 0 {
					return found
				}
			}
		}
	}
	return nil
}

func (pkg *Package) search(name string, form statement, dependency string) []Version {
	text, _ := pkg.project.Text(name)
	var found []Version
	for from := 0; dependency != ""; {
		at := tree.Index(text[from:], dependency)
		if at < 0 {
			return found
		}
		lead := text[:from+at]
		from += at + len(dependency)
		if lead != "" && !slices.ContainsFunc(form.before, func(before string) bool { return strings.HasSuffix(lead, before) }) {
			continue
		}
		if match := form.after().FindStringSubmatch(text[from:min(len(text), from+300)]); match != nil {
			version := Version{Number: pkg.expand(match[2]), Open: strings.Trim(match[1], "=") != "", File: name}
			if version.Number != "" {
				found = append(found, version)
			}
		}
	}
	return nil
}

// properties match only values that start with a digit, so a property cannot lead to another, or to itself.
var properties = sync.OnceValue(func() (all []statement) {
	form := states("", `(?:>|["']? *= *["']?)()`+number, "<", "\n", " ", "\t", `"`, "'", ".")
	for _, form.file = range []string{"pom.xml", ".csproj", ".props", "gradle.properties", "build.gradle", "build.gradle.kts", "libs.versions.toml"} {
		all = append(all, form)
	}
	return all
})

// expand replaces the name of a build property with its value.
func (pkg *Package) expand(version string) string {
	if version[0] >= '0' && version[0] <= '9' {
		return version
	}
	if found := pkg.stated(properties(), strings.TrimLeft(version, "${(")); len(found) > 0 {
		return found[0].Number
	}
	return ""
}
