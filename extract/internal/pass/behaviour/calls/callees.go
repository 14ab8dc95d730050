package calls

import (
	"slices"
	"strings"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/interp"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/pass/behaviour/action"
	"mcpcensus/extract/internal/pass/behaviour/table"
	"mcpcensus/extract/internal/pass/behaviour/term"
)

// Callee is one thing that a call of unseen code may be.
type Callee struct {
	// Trail leads to the receiver, from the library's symbol if there is one.
	Trail term.Trail
	// Path is that symbol, and is empty if the receiver came from elsewhere. Library is its row, and may be nil.
	Path    string
	Library *table.Library
	// Name is what is called, and Owner the name before it. The name is "()" for a call of a library, or of a call's result.
	Owner, Name string
	// IsMethod is unset if what is called is the symbol itself.
	IsMethod bool
}

// Callees works out whose code a call is.
func (r *Reader) Callees(receiver heap.Value, method string) []Callee {
	trails := r.unwrapped(r.Terms.Trails(receiver))
	all := make([]Callee, len(trails))
	for i, trail := range trails {
		one := &all[i]
		one.Trail = trail
		r.findLibrary(one)
		add := func(name string) {
			if name != "" {
				one.Owner, one.Name = one.Name, name
			}
		}
		if one.Path != "" {
			var rest string
			one.Library, rest = r.rows.Library(one.Path)
			for _, part := range []string{strings.TrimSuffix(one.Path, rest), rest} {
				for name := range strings.FieldsFuncSeq(part, func(r rune) bool { return r == '.' || r == '/' }) {
					add(name)
				}
			}
		}
		var last *heap.Term
		for _, link := range one.Trail.Links {
			if add(link.Name); link.Op != heap.TypedOp {
				last = link
			}
		}
		switch one.IsMethod = method != "" || last != nil; {
		case method != "":
			add(method)
		case last != nil && (last.Op == heap.CallOp || last.Name == ""), one.Path == "" && last == nil:
			add("()")
		}
	}
	return all
}

// unwrapped replaces each trail that passes through a wrapper, such as promisify(exec), with those of what is wrapped.
func (r *Reader) unwrapped(trails []term.Trail) (inner []term.Trail) {
	if !slices.ContainsFunc(trails, func(trail term.Trail) bool { return heap.IsSymbol(trail.Root) }) {
		return trails
	}
	for _, trail := range trails {
		symbol, isLibrarys := trail.Root.(*heap.External)
		first := slices.IndexFunc(trail.Links, func(link *heap.Term) bool { return link.Op == heap.CallOp })
		if !isLibrarys || first < 0 || len(trail.Links[first].Parts) == 0 || !r.words.Roles.Wraps.HasAny(symbol.Path[strings.LastIndexAny(symbol.Path, "./")+1:]) {
			inner = append(inner, trail)
			continue
		}
		for _, wrapped := range r.Terms.Trails(trail.Links[first].Parts[0]) {
			inner = append(inner, term.Trail{Root: wrapped.Root, Links: slices.Concat(wrapped.Links, trail.Links[first+1:])})
		}
	}
	return inner
}

// WrappedFunction returns the project's function that was given to a library, if what is called is that call's result.
func WrappedFunction(one Callee) heap.Value {
	if heap.IsCallable(one.Trail.Root) && len(one.Trail.Links) == 0 && one.Name == "()" {
		return one.Trail.Root
	}
	if links := one.Trail.Links; one.Name == "()" && len(links) > 0 && links[len(links)-1].Op == heap.CallOp {
		if at := slices.IndexFunc(links[len(links)-1].Parts, heap.IsCallable); at >= 0 {
			return links[len(links)-1].Parts[at]
		}
	}
	return nil
}

// findLibrary takes the library from the last declared type that has a row, and else from the trail's root or any type.
func (r *Reader) findLibrary(one *Callee) {
	switch root := one.Trail.Root.(type) {
	case *heap.External:
		one.Path = root.Path
	case *heap.Object:
		if one.Path = root.Type; root.Model != nil {
			one.Path, one.Trail.Root = "", term.Input(term.Context, root.At)
		} else if root.Class != nil {
			one.Path = r.ForeignPath(root.Class)
		}
	case *heap.Class:
		one.Path = r.ForeignPath(root)
	}
	origin, _ := r.rows.Library(one.Path)
	if origin != nil && origin.Reaches != "" {
		return
	}
	for i, link := range slices.Backward(one.Trail.Links) {
		if link.Op != heap.TypedOp {
			continue
		}
		kind, isLibrarys := r.Resolve(interp.Typed{Node: link.At, Scope: link.Scope}).(*heap.External)
		if !isLibrarys {
			continue
		}
		library, _ := r.rows.Library(kind.Path)
		// A library that only computes may be a container, which holds another's client.
		isLost := (one.Path == "" || origin != nil && !r.m.Unit.Family.Scripted) && !one.Trail.IsCallers() && (!r.words.Roles.Untyped.HasAny(link.At.LastName()) || library != nil && len(table.Split(link.At.LastName())) > 1)
		if library != nil && library.Reaches != "" || isLost && (library == nil || i == len(one.Trail.Links)-1) {
			one.Path, one.Trail = kind.Path, term.Trail{Root: kind, Links: one.Trail.Links[i+1:]}
			return
		}
	}
}

// ForeignPath returns the library's class that a class extends or embeds, or "".
func (r *Reader) ForeignPath(class *heap.Class) string {
	r.m.Lineage(class)
	bases := slices.Clone(class.Foreign)
	for _, field := range class.Fields {
		if field.Flags.Has(ir.Embedded) {
			bases = append(bases, r.Resolve(interp.Typed{Node: field.Type, Scope: field.Scope}))
		}
	}
	for _, base := range bases {
		if symbol, ok := base.(*heap.External); ok {
			return symbol.Path
		}
	}
	return ""
}

// Rule returns the row's rule for a callee, or nil.
func (r *Reader) Rule(one Callee, call *interp.Call) *table.Rule {
	if exact := one.Library.Exact(one.Owner + "." + one.Name); exact != nil {
		return exact
	}
	// What lists files or processes may give objects that stand for them.
	if rule := one.Library.Exact(one.Name); rule != nil && rule.Kind == "destroy" && !r.rows.Data[one.Name] && !r.m.Unit.Family.Scripted {
		return rule
	}
	// Text takes two arguments to replace, and a path one. A table's rename is called for its value.
	if (one.Name == "replace" || one.Name == "rename" && one.mayBePath()) && r.m.Unit.Family.ClassBodyRuns && len(call.Args) == 1 && call.Named == nil && IsStatement(call.At) {
		return r.rows.AnyValue.Exact("rename")
	}
	if rule := r.savingRule(one); rule != nil {
		return rule
	}
	// What a function of files or processes returns is text, whose methods may have the names of other such functions.
	if r.IsOnData(one, call) || one.IsMethod && r.rows.Data[one.Name] && one.Library != nil && !one.Library.ByName && (one.Library.Reaches == "files" || one.Library.Reaches == action.Process) {
		return nil
	}
	if rule := one.Library.Exact(one.Name); rule != nil {
		return rule
	}
	if _, rest := r.rows.Library(one.Path); !one.IsMethod && rest == "" {
		return one.Library.Exact("()")
	}
	if one.mayBePath() {
		return r.rows.AnyValue.Exact(one.Name)
	}
	return nil
}

// mayBePath reports whether the receiver is of no library that reaches anything, or that has a rule of its own for the call.
func (one Callee) mayBePath() bool {
	return one.IsMethod && (one.Library == nil && one.Path == "" || one.Library != nil && one.Library.Reaches == "") && one.Library.Exact(one.Name) == nil
}

// savingRule returns the rule of a method that writes even if its receiver was read, as an image's save does. It may return nil.
func (r *Reader) savingRule(one Callee) *table.Rule {
	if !one.IsMethod || !r.m.Unit.Family.Scripted {
		return nil
	}
	if rule := one.Library.Exact(one.Name); rule != nil && (rule.Kind == "write" || rule.Kind == "change") && one.Library.Reaches == "files" && (!r.rows.Data[one.Name] || rule.Word == "given") {
		return rule
	}
	if rule := r.rows.AnyValue.Exact(one.Name); rule != nil && (rule.Places["of"] != nil || one.mayBePath() && rule.Kind == "open") {
		return rule
	}
	return nil
}

// IsOnData reports whether a call is of a method of something that was already brought in, such as a response.
func (r *Reader) IsOnData(one Callee, call *interp.Call) bool {
	// A collection must be told what to remove, and a client's record need not be.
	removesItself := (one.Name == "remove" || one.Name == "delete") && len(call.Args) == 0 && r.m.Unit.Family.Scripted
	return slices.ContainsFunc(one.Trail.Links, func(link *heap.Term) bool {
		isPlain, isResult := r.Results[link.At]
		return link.Op == heap.CallOp && isResult && (isPlain || r.rows.Data[one.Name] && !removesItself && !r.isHandle(link, one, call) && !IsAwaited(call.At) && call.Named == nil)
	})
}

// isHandle reports whether a statement such as get_collection(name).add(row) writes through what a client returned.
func (r *Reader) isHandle(result *heap.Term, one Callee, call *interp.Call) bool {
	return r.words.Roles.Resource[one.Name] && IsStatement(call.At) && r.words.Roles.Handles.Ends(result.Name)
}

// Label names a call by its library and its last members.
func Label(one Callee) string {
	names := one.Trail.Names()
	if one.IsMethod && (len(names) == 0 || names[len(names)-1] != one.Name) {
		names = append(names, one.Name)
	}
	if len(names) > 2 {
		names = names[len(names)-2:]
	}
	return strings.Trim(strings.Join(append([]string{one.Path}, names...), "."), ".")
}
