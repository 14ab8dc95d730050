package project

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"mcpcensus/extract/internal/ir"
)

var scriptEndings = []string{".ts", ".tsx", ".mts", ".cts", ".js", ".mjs", ".cjs", ".jsx", "/index.ts", "/index.tsx", "/index.js", "/index.mjs"}

// ResolveScript returns the file that a TypeScript or JavaScript import names, or "" if it is not in the repository.
// The file may be data. A name that starts with a slash is a path that Absolute gave.
func (p *Project) ResolveScript(from *Source, name string) string {
	switch name = strings.TrimPrefix(name, "file://"); {
	case strings.HasPrefix(name, "."):
		return p.scriptAt(path.Join(path.Dir(from.Path), name))
	case strings.HasPrefix(name, "/"):
		return cmp.Or(p.scriptAt(Relative(name)), from.Package.sourceOf(strings.TrimPrefix(Relative(name), from.Package.Dir+"/")))
	case strings.HasPrefix(name, "#"):
		if found := from.Package.target(from.Package.manifest().node.Imports, name); found != "" {
			return found
		}
	}
	if found := p.throughAliases(from, name); found != "" {
		return found
	}
	for _, pkg := range p.Packages {
		if pkg.Family != ir.TypeScript || len(pkg.Sources) == 0 || pkg.Name() == "" {
			continue
		}
		if rest, ok := strings.CutPrefix(name, pkg.Name()); ok && (rest == "" || rest[0] == '/') {
			return pkg.entry("." + rest)
		}
	}
	return ""
}

func (p *Project) scriptAt(name string) string {
	stem := name
	if slices.Contains(scriptEndings, path.Ext(name)) {
		stem = strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".d")
	}
	if p.sources[name] != nil && p.sources[stem+".ts"] == nil {
		return name
	}
	for _, ending := range scriptEndings {
		if candidate := path.Clean(stem + ending); p.sources[candidate] != nil {
			return candidate
		}
	}
	if p.Tree.File(name) != nil {
		return name
	}
	return ""
}

// entry resolves "." or "./sub" within a workspace package.
func (pkg *Package) entry(sub string) string {
	manifest := pkg.manifest().node
	if found := pkg.target(manifest.Exports, sub); found != "" {
		return found
	}
	candidates := []string{sub, path.Join("src", sub)}
	if sub == "." {
		candidates = []string{manifest.Module, manifest.Main, "src", "."}
	}
	for _, candidate := range candidates {
		if found := pkg.sourceOf(candidate); candidate != "" && found != "" {
			return found
		}
	}
	return ""
}

// target follows an exports or imports map, trying every condition.
func (pkg *Package) target(table any, key string) string {
	switch table := table.(type) {
	case string:
		if key == "." {
			return pkg.sourceOf(table)
		}
		if star, ok := strings.CutPrefix(key, "*"); ok {
			return pkg.sourceOf(strings.ReplaceAll(table, "*", star))
		}
	case map[string]any:
		for _, pattern := range slices.Sorted(maps.Keys(table)) {
			next := key
			if strings.HasPrefix(pattern, ".") || strings.HasPrefix(pattern, "#") {
				star, ok := matchStar(pattern, key)
				if next = "*" + star; !ok {
					continue
				}
			}
			if found := pkg.target(table[pattern], next); found != "" {
				return found
			}
		}
	}
	return ""
}

// sourceOf finds a file of the package, or the source from which it would be built.
func (pkg *Package) sourceOf(name string) string {
	name = path.Clean(name)
	candidates := []string{name}
	for rest, more := name, true; more; {
		if _, rest, more = strings.Cut(rest, "/"); more {
			candidates = append(candidates, path.Join("src", rest), rest)
		}
	}
	for _, candidate := range candidates {
		if found := pkg.project.scriptAt(path.Join(pkg.Dir, candidate)); found != "" && !strings.HasSuffix(found, ".d.ts") {
			return found
		}
	}
	return ""
}

func matchStar(pattern, name string) (star string, ok bool) {
	prefix, suffix, wild := strings.Cut(pattern, "*")
	if !wild {
		return "", pattern == name
	}
	if star, ok = strings.CutPrefix(name, prefix); !ok {
		return "", false
	}
	return strings.CutSuffix(star, suffix)
}

// aliases is the part of a tsconfig.json that renames imports, with paths relative to the root.
type aliases struct {
	base  string
	paths map[string][]string
}

func (p *Project) throughAliases(from *Source, name string) string {
	for _, dir := range ancestors(path.Dir(from.Path)) {
		config := p.aliasesOf(path.Join(dir, "tsconfig.json"), 0)
		for _, pattern := range slices.Backward(slices.Sorted(maps.Keys(config.paths))) {
			star, ok := matchStar(pattern, name)
			for _, target := range config.paths[pattern] {
				if found := p.scriptAt(strings.Replace(target, "*", star, 1)); ok && found != "" {
					return found
				}
			}
		}
		if config.base != "" && !from.Package.manifest().needs[name] {
			if found := p.scriptAt(path.Join(config.base, name)); p.sources[found] != nil {
				return found
			}
		}
	}
	return ""
}

func (p *Project) aliasesOf(name string, depth int) aliases {
	text, exists := p.Text(name)
	if !exists || depth > 8 {
		return aliases{}
	}
	if cached, ok := p.tsconfigs.Load(name); ok && depth == 0 {
		return cached.(aliases)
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
		config = p.aliasesOf(path.Join(dir, strings.TrimSuffix(parent, ".json")+".json"), depth+1)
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
	if depth == 0 {
		p.tsconfigs.Store(name, config)
	}
	return config
}
