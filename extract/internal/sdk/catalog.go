// Package sdk models the MCP libraries: how each registers a tool, derives its name, and what it adds or drops.
package sdk

import (
	"slices"
	"strings"

	"mcpcensus/extract/internal/eval"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/project"
	"mcpcensus/extract/internal/tree"
)

// library is the model of one SDK.
type library struct {
	name   string
	family ir.Language
	// dependencies are its names in manifests, if they differ from name.
	dependencies []string
	// imports is text that shows a file to use it, and seeds text that may create a server or register a tool.
	imports, seeds []string
	// weakSeeds are seeds only in a file that imports it.
	weakSeeds []string
	// registrars are the methods whose calls must all have been evaluated for an inventory to be complete.
	registrars []string

	// call models its functions and constructors, given the last two segments of their path.
	call func(c *catalog, owner, name string, call *eval.Call) eval.Value
	// member models the members of its objects. An unknown receiver may be one of its servers.
	member func(c *catalog, receiver eval.Value, name string, at *ir.Node) eval.Value
	// declared finds the tools that annotations declare.
	declared func(c *catalog, module *eval.Module)
	// wire says what a version of it sends.
	wire func(project.Version) wire
}

// wire is what an SDK does to hints on their way out.
type wire struct {
	// silent is set for a version that has no hints.
	silent bool
	// exact is set if only the protocol's own spelling is a hint, and snake if its snake-case form is too.
	exact, snake bool
	// dropsFalse and fillsFalse are indexed like hintNames.
	dropsFalse, fillsFalse [4]bool
	// firstWins is set if a second tool of the same name is ignored.
	firstWins bool
}

func libraries() []*library {
	return []*library{
		typeScriptSDK(), typeScriptSDK2(), npmFastMCP(), pythonSDK(), pythonFastMCP(), mcpGo(), goSDK(), acrmpMCP(), mcpGolang(),
		cSharpSDK(), javaSDK(), springAI(), quarkus(), kotlinSDK(), rmcp(), rustMCPSDK(),
	}
}

// catalog collects the servers and tools of one unit as the machine runs it.
type catalog struct {
	m    *eval.Machine
	unit *project.Unit
	// used holds the libraries that the unit imports, and current is the one whose model is running.
	used    []*library
	current *library

	importers map[*project.Package]bool

	servers    []*server
	entries    []*entry
	registered map[eval.Value]bool
	listings   []listing
	// subclassed holds the instances of the project's own subclasses of a server.
	subclassed []*eval.Object
	// definitions are the records that look like tools, whether or not they were registered.
	definitions []*eval.Object
	// exposed records which classes' annotated methods were handed to a server. A nil key means all of them.
	exposed  map[*eval.Class]*eval.Condition
	versions map[versionKey]project.Version
	// seeded is set if the scanned folder seems to hold a server, and declaresTools if annotations gave tools.
	seeded, declaresTools bool
	// scansAssembly is set if every marked C# class is exposed, and reflected is where tools are made by reflection.
	scansAssembly bool
	reflected     *ir.Node
	// mentionsHints reports whether any source of the unit names a hint.
	mentionsHints func() bool
}

// server is one instance of an SDK's server.
type server struct {
	library *library
	object  *eval.Object
	root    *eval.Root
	when    *eval.Condition
	// lowLevel is set if it has no list of its own, only a handler.
	lowLevel bool
	// tools maps names to the records of registered tools, for code that changes them afterwards.
	tools  *eval.Object
	mounts []mount
	// mounted is set if another server lists its tools.
	mounted bool
}

type mount struct {
	child  *server
	prefix eval.Value
	when   *eval.Condition
	at     *ir.Node
}

// entry is one registration.
type entry struct {
	library *library
	// server is nil if the receiver was unknown or the tool was declared by an annotation.
	server *server
	// tool is a record with the protocol's fields, in any spelling, or an unknown value.
	tool eval.Value
	// prefix goes before the name, if it is not nil.
	prefix  eval.Value
	when    *eval.Condition
	at      *ir.Node
	calls   []*eval.Call
	root    *eval.Root
	standIn string
	assumed bool
	// listed is set if it comes from a list handler.
	listed bool
}

type versionKey struct {
	pkg     *project.Package
	library *library
}

func (c *catalog) version(lib *library, pkg *project.Package) project.Version {
	key := versionKey{pkg, lib}
	version, known := c.versions[key]
	for _, candidate := range append([]*project.Package{pkg}, c.unit.Packages...) {
		for _, dependency := range append(slices.Clone(lib.dependencies), lib.name) {
			if !known && version.Number == "" && candidate != nil {
				version = candidate.Version(dependency)
			}
		}
	}
	c.versions[key] = version
	return version
}

// ownVersion is the version of the library whose model is running.
func (c *catalog) ownVersion() project.Version { return c.version(c.current, c.m.Root.Package) }

func containsAny(text string, needles []string) bool {
	return slices.ContainsFunc(needles, func(needle string) bool { return tree.Index(text, needle) >= 0 })
}

// Seeds implements eval.Models.
func (c *catalog) Seeds(source *project.Source) []int {
	var offsets []int
	var tried []string
	if !c.m.Project.InScope(source) && !c.importers[source.Package] {
		return nil
	}
	for _, lib := range c.used {
		for _, seed := range lib.seeds {
			if !slices.Contains(tried, seed) {
				offsets, tried = append(offsets, source.Offsets(seed)...), append(tried, seed)
			}
		}
		if len(lib.weakSeeds) > 0 && containsAny(source.Text(), lib.imports) {
			for _, seed := range lib.weakSeeds {
				offsets = append(offsets, source.Offsets(seed)...)
			}
		}
	}
	c.seeded = c.seeded || len(offsets) > 0 && c.m.Project.InScope(source)
	return offsets
}

// Call implements eval.Models.
func (c *catalog) Call(path string, call *eval.Call) eval.Value {
	segments := append([]string{""}, strings.Split(path[strings.LastIndexByte(path, '/')+1:], ".")...)
	owner, name := segments[len(segments)-2], segments[len(segments)-1]
	for _, lib := range c.used {
		if lib.call != nil && lib.owns(path, call.At.File) {
			if result := c.as(lib, func() eval.Value { return lib.call(c, owner, name, call) }); result != nil {
				return result
			}
		}
	}
	return c.foreignCall(name, call)
}

// owns reports whether a symbol is the library's. Where imports do not name symbols, the file's imports decide.
func (lib *library) owns(path string, file *ir.File) bool {
	root, _, _ := strings.Cut(path, ".")
	switch lib.family {
	case ir.Python:
		return root == lib.name
	case ir.TypeScript, ir.Go:
		return containsAny(`"`+path, lib.imports) || root == lib.name
	case ir.CSharp:
		return true
	}
	return containsAny(path, lib.imports) || (root == "" || root[0] < 'a' || lib.family == ir.Rust) && containsAny(file.Text, lib.imports)
}

// foreignCall models a server being handed to a library that has no model.
func (c *catalog) foreignCall(name string, call *eval.Call) eval.Value {
	if !slices.ContainsFunc(call.Args, func(arg eval.Value) bool { return serverOf(arg) != nil }) {
		return nil
	}
	switch name = strings.ToLower(name); {
	case strings.Contains(name, "tool"):
		c.m.Hinder("external_tools", "a library is given the server and may add tools to it", call.At)
	case containsAny(name, []string{"wrap", "instrument", "track", "with"}):
		return call.Arg(0)
	}
	return nil
}

// Member implements eval.Models.
func (c *catalog) Member(receiver eval.Value, name string, at *ir.Node) eval.Value {
	candidates := c.used
	if owner := serverOf(receiver); owner != nil {
		candidates = []*library{owner.library}
	} else if unknown, ok := receiver.(*eval.Unknown); ok && !mayBeServer(unknown, c.unit.Family) {
		return nil
	}
	for _, lib := range candidates {
		if lib.member != nil {
			if result := c.as(lib, func() eval.Value { return lib.member(c, receiver, name, at) }); result != nil {
				return result
			}
		}
	}
	return nil
}

// mayBeServer rules out the objects of other frameworks, whose methods have the same names.
func mayBeServer(unknown *eval.Unknown, family ir.Language) bool {
	from := strings.ToLower(unknown.From)
	return !family.Scripted() || from == "" || strings.Contains(from, "mcp") || strings.Contains(from, "modelcontextprotocol")
}

// Built implements eval.Models.
func (c *catalog) Built(object *eval.Object) {
	switch {
	case object.Class != nil && serverOf(object) != nil:
		c.subclassed = append(c.subclassed, object)
	case c.listsTools(object):
		for _, item := range c.m.Items(c.field(object, "tools"), object.At) {
			c.m.NoteProgress(eval.Text(c.field(item.Value, "name")))
		}
		c.listings = append(c.listings, listing{library: c.used[0], answer: object, root: c.m.Root, at: object.At})
	case len(c.definitions) < maxDefinitions && looksLikeTool(object):
		c.definitions = append(c.definitions, object)
		c.m.NoteDefinition()
	}
}

func (c *catalog) as(lib *library, run func() eval.Value) eval.Value {
	outer := c.current
	c.current = lib
	defer func() { c.current = outer }()
	return run()
}

// native makes a function of the current library.
func (c *catalog) native(run func(*eval.Call) eval.Value) *eval.Native {
	lib := c.current
	return &eval.Native{Run: func(call *eval.Call) eval.Value { return c.as(lib, func() eval.Value { return run(call) }) }}
}

// method makes a function that returns its receiver, as fluent builders do.
func (c *catalog) method(run func(*eval.Call)) *eval.Native {
	return c.native(func(call *eval.Call) eval.Value {
		run(call)
		return call.This
	})
}

func (c *catalog) newServer(call *eval.Call) *server {
	created := &server{library: c.current, root: c.m.Root, when: c.m.When, tools: c.m.NewMap(call.At)}
	created.object = c.m.LibraryObject("server", call.At)
	created.object.Model, created.object.Open = created, &eval.Unknown{At: call.At, From: "server"}
	c.servers = append(c.servers, created)
	return created
}

func serverOf(v eval.Value) *server {
	for _, alt := range eval.Alts(v) {
		if object, ok := alt.Value.(*eval.Object); ok {
			if found, ok := object.Model.(*server); ok {
				return found
			}
			if found := serverOf(object.Base()); found != nil {
				return found
			}
		}
	}
	return nil
}

// servesTools reports whether a method of the receiver may be one of a server's.
func servesTools(receiver eval.Value) bool {
	return serverOf(receiver) != nil || eval.IsUnknown(receiver)
}

// register adds each tool that a value may be to the server that the receiver is, or may be.
func (c *catalog) register(receiver, tool eval.Value, call *eval.Call) {
	owner := serverOf(receiver)
	c.m.Each(c.m.Present(tool), func(tool eval.Value) eval.Value {
		if eval.IsNothing(tool) {
			tool = &eval.Unknown{At: call.At}
		}
		c.registered[tool] = true
		c.entries = append(c.entries, &entry{
			library: c.current, server: owner, tool: tool, when: c.m.When, at: call.At, calls: call.Calls(), root: c.m.Root,
			assumed: owner == nil && c.m.Root.Guessed && c.unit.Family.Scripted(),
		})
		if name := eval.Text(c.field(tool, "name")); name != "" {
			c.m.NoteProgress(name)
			if owner != nil {
				c.m.Put(owner.tools, name, tool, call.At)
			}
		}
		return nil
	})
}

// registerAll registers what pick finds in each element of a list.
func (c *catalog) registerAll(receiver, list eval.Value, call *eval.Call, pick func(eval.Value) eval.Value) {
	c.m.ForEach(c.m.Items(list, call.At), func(element eval.Value) { c.register(receiver, pick(element), call) })
}

// record builds a library's object from pairs of key and value, leaving out the undefined ones.
func (c *catalog) record(kind string, at *ir.Node, pairs ...eval.Value) *eval.Object {
	object := c.m.LibraryObject(kind, at)
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != eval.Undefined && pairs[i+1] != nil {
			c.m.Put(object, pairs[i].(string), pairs[i+1], at)
		}
	}
	return object
}

// fromArguments builds a library's object from a call's named arguments and, in order, its positional ones.
func (c *catalog) fromArguments(kind string, call *eval.Call, positions ...string) *eval.Object {
	object := c.m.LibraryObject(kind, call.At)
	for i, key := range positions[:min(len(positions), len(call.Args))] {
		c.m.Put(object, key, call.Arg(i), call.At)
	}
	if call.Named != nil {
		c.m.Adopt(object, call.Named)
	}
	return object
}

// field reads one of the protocol's fields from a tool, under any spelling.
func (c *catalog) field(tool eval.Value, name string) eval.Value {
	return c.m.Each(c.m.Present(tool), func(tool eval.Value) eval.Value {
		object, ok := tool.(*eval.Object)
		switch {
		case !ok:
			return c.m.Member(tool, name, nil)
		case object.FoldedSlot(name) != nil:
			return c.m.ReadField(object, object.FoldedSlot(name))
		case object.Class != nil && c.unit.Family.Scripted():
			return c.m.Member(object, name, object.At)
		}
		return object.Open
	})
}

func typeIs(v eval.Value, name string) bool {
	object, ok := v.(*eval.Object)
	return ok && (object.Type == name || strings.HasSuffix(object.Type, "."+name))
}

func itself(v eval.Value) eval.Value { return v }
