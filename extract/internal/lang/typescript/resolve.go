package typescript

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"mcpcensus/extract/internal/source/project"
)

var scriptEndings = []string{".ts", ".tsx", ".mts", ".cts", ".js", ".mjs", ".cjs", ".jsx", "/index.ts", "/index.tsx", "/index.js", "/index.mjs"}

// Resolve returns the file that a TypeScript or JavaScript import names, or "" if it is not in the repository.
// The file may be data. A name that starts with a slash is a path that Absolute gave.
func Resolve(p *project.Project, from *project.Source, name string) string {
	switch name = strings.TrimPrefix(name, "file://"); {
	case strings.HasPrefix(name, "."):
		return scriptAt(p, path.Join(path.Dir(from.Path), name))
	case strings.HasPrefix(name, "/"):
		return cmp.Or(scriptAt(p, project.Relative(name)), sourceOf(from.Package, strings.TrimPrefix(project.Relative(name), from.Package.Dir+"/")))
	case strings.HasPrefix(name, "#"):
		if found := target(from.Package, from.Package.Manifest().Details.(nodeManifest).Imports, name); found != "" {
			return found
		}
	}
	if found := throughAliases(p, from, name); found != "" {
		return found
	}
	for _, pkg := range p.Packages {
		if pkg.Family != Language || len(pkg.Sources) == 0 || pkg.Name() == "" {
			continue
		}
		if rest, ok := strings.CutPrefix(name, pkg.Name()); ok && (rest == "" || rest[0] == '/') {
			return entry(pkg, "."+rest)
		}
	}
	return ""
}

func scriptAt(p *project.Project, name string) string {
	stem := name
	if slices.Contains(scriptEndings, path.Ext(name)) {
		stem = strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".d")
	}
	if p.Source(name) != nil && p.Source(stem+".ts") == nil {
		return name
	}
	for _, ending := range scriptEndings {
		if candidate := path.Clean(stem + ending); p.Source(candidate) != nil {
			return candidate
		}
	}
	if p.Tree.File(name) != nil {
		return name
	}
	return ""
}

// entry resolves "." or "./sub" within a workspace package.
func entry(pkg *project.Package, sub string) string {
	manifest := pkg.Manifest().Details.(nodeManifest)
	if found := target(pkg, manifest.Exports, sub); found != "" {
		return found
	}
	candidates := []string{sub, path.Join("src", sub)}
	if sub == "." {
		candidates = []string{manifest.Module, manifest.Main, "src", "."}
	}
	for _, candidate := range candidates {
		if found := sourceOf(pkg, candidate); candidate != "" && found != "" {
			return found
		}
	}
	return ""
}

// target follows an exports or imports map, trying every condition.
func target(pkg *project.Package, table any, key string) string {
	switch table := table.(type) {
	case string:
		if key == "." {
			return sourceOf(pkg, table)
		}
		if star, ok := strings.CutPrefix(key, "*"); ok {
			return sourceOf(pkg, strings.ReplaceAll(table, "*", star))
		}
	case map[string]any:
		for _, pattern := range slices.Sorted(maps.Keys(table)) {
			next := key
			if strings.HasPrefix(pattern, ".") || strings.HasPrefix(pattern, "#") {
				star, ok := project.MatchStar(pattern, key)
				if next = "*" + star; !ok {
					continue
				}
			}
			if found := target(pkg, table[pattern], next); found != "" {
				return found
			}
		}
	}
	return ""
}

// sourceOf finds a file of the package, or the source from which it would be built.
func sourceOf(pkg *project.Package, name string) string {
	name = path.Clean(name)
	candidates := []string{name}
	for rest, more := name, true; more; {
		if _, rest, more = strings.Cut(rest, "/"); more {
			candidates = append(candidates, path.Join("src", rest), rest)
		}
	}
	for _, candidate := range candidates {
		if found := scriptAt(pkg.Project, path.Join(pkg.Dir, candidate)); found != "" && !strings.HasSuffix(found, ".d.ts") {
			return found
		}
	}
	return ""
}

// aliases is the part of a tsconfig.json that renames imports, with paths relative to the root.
type aliases struct {
	base  string
	paths map[string][]string
}

// tsconfig is the key of a file's aliases.
type tsconfig string

// nodeModules are the modules of Node's own whose names a project's file is likely to share.
var nodeModules = strings.Fields("assert buffer console constants crypto dns events fs http https module net os path process stream timers url util")

func throughAliases(p *project.Project, from *project.Source, name string) string {
	for _, dir := range project.Ancestors(path.Dir(from.Path)) {
		file := path.Join(dir, "tsconfig.json")
		config := project.Memo(p, tsconfig(file), func() aliases { return aliasesOf(p, file, 0) })
		for _, pattern := range slices.Backward(slices.Sorted(maps.Keys(config.paths))) {
			star, ok := project.MatchStar(pattern, name)
			for _, target := range config.paths[pattern] {
				if found := scriptAt(p, strings.Replace(target, "*", star, 1)); ok && found != "" {
					return found
				}
			}
		}
		if config.base != "" && !from.Package.Manifest().Needs[name] && !slices.Contains(nodeModules, name) {
			if found := scriptAt(p, path.Join(config.base, name)); p.Source(found) != nil {
				return found
			}
		}
	}
	return ""
}

func aliasesOf(p *project.Project, name string, depth int) aliases {
	text, exists := p.Text(name)
	if !exists || depth > 8 {
		return aliases{}
	}
	var file struct {
		Extends         any
		CompilerOptions struct {
			BaseURL *string
			Paths   map[string][]string
		}
	}
	if standard, err := hujson.Standardize([]byte(text)); err == nil {
		_ = json.Unmarshal(standard, &file)
	}
	dir := path.Dir(name)
	var config aliases
	if parent, ok := file.Extends.(string); ok {
		config = aliasesOf(p, path.Join(dir, strings.TrimSuffix(parent, ".json")+".json"), depth+1)
	}
	if base := file.CompilerOptions.BaseURL; base != nil {
		config.base = path.Join(dir, *base)
	}
	if config.base != "" {
		dir = config.base
	}
	if paths := file.CompilerOptions.Paths; paths != nil {
		for _, targets := range paths {
			for i := range targets {
				targets[i] = path.Join(dir, targets[i])
			}
		}
		config.paths = paths
	}
	return config
}
