package reach

import (
	"slices"

	"mcpcensus/extract/internal/heap"
	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/reason"
)

// This file reads code that was not run for what it could write. It takes every branch, and each loop's body once.

const (
	// maxReadSteps bounds the reading of one skip. Past it, a call counts as one of unreadable code.
	maxReadSteps = 20_000
	// maxCallbackSteps bounds that of a callback, of which a program has thousands.
	maxCallbackSteps = 1_500
	// maxNestedReadings bounds the skips that arise while the names of another are looked up.
	maxNestedReadings = 8
)

type writeReader struct {
	*marker
	followed map[followedCall]bool
	// seeds counts the registrations passed so far.
	seeds        int
	steps, limit int
}

// followedCall is a function as one place calls it. Its entry says whether it leads to a registration.
type followedCall struct {
	at *ir.Node
	fn *heap.Closure
}

// surroundings is what the names in some code may mean.
type surroundings struct {
	scope  *heap.Scope
	locals map[string][]heap.Value
	// shared holds the names of a global or nonlocal statement.
	shared  map[string]bool
	results []heap.Value
}

func surround(scope *heap.Scope) *surroundings {
	return &surroundings{scope: scope, locals: map[string][]heap.Value{}, shared: map[string]bool{}}
}

// reading is a function that was read with no argument that it could change, which need not be done again.
type reading struct {
	closure *heap.Closure
	this    heap.Value
	dry     bool
}

// readWrites marks what some code could write, and reports whether there was anything.
func (x *Explorer) readWrites(k *marker, code omitted) bool {
	var args [][]heap.Value
	if code.call != nil {
		for _, arg := range code.call.Args {
			args = append(args, alternatives(x.m.Force(arg)))
		}
	}
	if code.fn == nil || slices.ContainsFunc(slices.Concat(args...), func(v heap.Value) bool { return !heap.IsUnknown(v) }) {
		return x.read(k, code, args)
	}
	key := reading{code.fn.Closure, code.fn.This, k.dry}
	if _, done := x.readings[key]; !done {
		x.readings[key] = x.read(k, code, args)
	}
	return x.readings[key]
}

func (x *Explorer) read(k *marker, code omitted, args [][]heap.Value) bool {
	// Looking a name up may run its declaration, which needs steps even where they have run out.
	limit, reserve := x.m.Limit, x.m.Reserve
	x.m.Limit, x.m.Reserve = x.m.Steps+errandSteps, x.m.Steps+errandSteps
	x.nesting++
	r := &writeReader{marker: k, followed: map[followedCall]bool{}, limit: maxCallbackSteps}
	if code.cause == reason.StepBudget {
		r.limit = maxReadSteps
	}
	switch {
	case x.nesting > maxNestedReadings:
		r.handedAll(slices.Concat(args...))
	case code.fn == nil:
		r.all(code.statements, surround(code.scope))
	default:
		r.function(code.fn, code.at, args)
	}
	if r.steps > r.limit {
		r.handedAll(slices.Concat(args...))
	}
	x.m.Limit, x.m.Reserve = limit, reserve
	x.nesting--
	// Cold code comes to a registration only through a function that it is handed, for what may be any tool.
	if r.seeds > 0 && code.fn != nil && !x.isHotFunc(code.fn.Node) {
		if k.touched = true; !k.dry {
			x.Admit(k.mark)
		}
	}
	return k.touched
}

// alternatives lists what a value may be, but for the scalars and the unknowns, which nothing can change.
func alternatives(v heap.Value) []heap.Value {
	var all []heap.Value
	for _, alt := range heap.Alts(v) {
		switch alt.Value.(type) {
		case nil, heap.Nothing, heap.Str, heap.Bool, heap.Num, *heap.Unknown:
		default:
			all = append(all, alt.Value)
		}
	}
	return all
}

func (r *writeReader) function(fn *heap.Func, at *ir.Node, args [][]heap.Value) []heap.Value {
	key, before := followedCall{at, fn.Closure}, r.seeds
	if registers, done := r.followed[key]; done {
		if registers {
			r.seeds++
		}
		return nil
	}
	if r.followed[key] = false; r.steps > r.limit || r.dry && r.touched {
		r.handedAll(append(slices.Concat(args...), fn.This))
		return nil
	}
	scope := r.x.m.Inner(fn.Scope)
	scope.This, scope.Class = fn.This, fn.Class
	if fn.This != nil && fn.Node.Func.Flags.Has(ir.Self) {
		args = append([][]heap.Value{{fn.This}}, args...)
	}
	s := surround(scope)
	r.body(fn.Node, args, s)
	r.followed[key] = r.seeds > before
	return s.results
}

func (r *writeReader) body(function *ir.Node, args [][]heap.Value, s *surroundings) {
	for i, param := range function.Func.Parameters() {
		var given []heap.Value
		if i < len(args) {
			given = args[i]
		}
		r.declare(param.Pattern, given, s)
	}
	r.values(function.Func.Body(), s)
}

func (r *writeReader) declare(pattern *ir.Node, values []heap.Value, s *surroundings) {
	if pattern != nil && pattern.Kind != ir.Name {
		values = append(r.elements(values), values...)
	}
	for _, name := range ir.BoundNames(pattern) {
		s.locals[name.Text] = distinct(append(s.locals[name.Text], values...))
		r.steps += len(s.locals[name.Text]) / 4
	}
}

func distinct(values []heap.Value) []heap.Value {
	if len(values) < 2 {
		return values
	}
	seen := map[heap.Value]bool{}
	return slices.DeleteFunc(values, func(v heap.Value) bool {
		again := seen[v]
		seen[v] = true
		return again
	})
}

func (r *writeReader) all(nodes []*ir.Node, s *surroundings) (values []heap.Value) {
	for _, n := range nodes {
		values = append(values, r.values(n, s)...)
	}
	return values
}

// values marks what a node could write, and returns the existing things that it may evaluate to.
func (r *writeReader) values(n *ir.Node, s *surroundings) []heap.Value {
	if r.steps++; n == nil || r.steps > r.limit {
		return nil
	}
	switch m := r.x.m; n.Kind {
	case ir.Name:
		if values, isLocal := s.locals[n.Text]; isLocal {
			r.steps += len(values) / 4
			return values
		}
		return alternatives(m.Lookup(n, s.scope))
	case ir.This, ir.Super:
		return alternatives(s.scope.Receiver())
	case ir.Member:
		return r.members(r.values(n.A, s), n)
	case ir.Index:
		r.values(n.B, s)
		return r.elements(r.values(n.A, s))
	case ir.Call, ir.New:
		return r.call(n, s)
	case ir.Declare, ir.Assign:
		r.assign(n, s)
	case ir.Loop:
		r.declare(n.A, r.elements(r.values(n.B, s)), s)
		r.values(n.C, s)
	case ir.Function:
		r.body(n, nil, s)
	case ir.Return:
		s.results = distinct(append(s.results, r.values(n.A, s)...))
	case ir.Unary, ir.Logical, ir.If, ir.Field, ir.Spread:
		return r.all([]*ir.Node{n.A, n.B, n.C}, s)
	case ir.TypeRef, ir.Cast:
		return r.values(n.A, s)
	case ir.Traced:
		return r.values(n.B, s)
	default:
		r.all(append([]*ir.Node{n.A, n.B, n.C}, n.List...), s)
	}
	return nil
}

func (r *writeReader) members(receivers []heap.Value, n *ir.Node) (values []heap.Value) {
	r.steps += len(receivers)
	for _, receiver := range receivers {
		if !isInert(n.Text) {
			values = append(values, alternatives(r.x.m.Member(receiver, n.Text, n))...)
		}
	}
	return distinct(values)
}

func (r *writeReader) elements(holders []heap.Value) (values []heap.Value) {
	for _, holder := range holders {
		if r.steps > r.limit {
			break
		}
		switch holder := holder.(type) {
		case *heap.List:
			r.steps += len(holder.Items) / 8
			for _, item := range holder.Items {
				values = append(values, alternatives(item.Value)...)
			}
		case *heap.Object:
			r.steps += len(holder.Order) / 8
			for _, slot := range holder.Slots() {
				if !isInert(slot.Key) {
					values = append(values, alternatives(r.x.m.Read(slot))...)
				}
			}
		}
	}
	r.steps += len(values)
	return distinct(values)
}

func (r *writeReader) assign(n *ir.Node, s *surroundings) {
	target, values := n.A, r.values(n.B, s)
	switch {
	case target == nil:
	case n.Flags.Has(ir.Global):
		for _, name := range target.List {
			s.shared[name.Text] = true
		}
	case target.Kind == ir.Member:
		for _, holder := range r.values(target.A, s) {
			r.overwriteField(holder, target)
		}
	case target.Kind == ir.Index || target.Kind == ir.Unary:
		for _, holder := range r.values(target.A, s) {
			r.grown(holder)
			if record, ok := holder.(*heap.Object); ok && describesTool(record) {
				r.handed(record, 1)
			}
		}
	case n.Kind == ir.Declare:
		r.declare(target, values, s)
	default:
		for _, name := range ir.BoundNames(target) {
			r.assignName(name, n.Flags.Has(ir.Local), values, s)
		}
	}
}

func (r *writeReader) assignName(name *ir.Node, declares bool, values []heap.Value, s *surroundings) {
	_, isLocal := s.locals[name.Text]
	slot := s.scope.Variable(name.Text)
	switch {
	case isLocal, declares && !s.shared[name.Text] && (slot == nil || s.scope.Find(name.Text) == nil):
		r.declare(name, values, s)
	case slot != nil:
		r.overwritten(slot)
	case s.scope.Language().ImplicitThis && s.scope.Receiver() != nil:
		r.overwriteField(s.scope.Receiver(), name)
	default:
		if slot := r.x.m.Semantics.Variable(s.scope.Module, name.Text); slot != nil {
			r.overwritten(slot)
		}
	}
}

func (r *writeReader) overwriteField(holder heap.Value, field *ir.Node) {
	if class, ok := holder.(*heap.Class); ok {
		holder = class.Statics
	}
	if object, ok := holder.(*heap.Object); ok {
		r.overwritten(object.Ensure(field.Text))
	}
}

func (r *writeReader) call(n *ir.Node, s *surroundings) (results []heap.Value) {
	before := r.seeds
	if r.x.isSeeded(n) {
		r.seeds++
	}
	var receivers, callees []heap.Value
	if n.A != nil && n.A.Kind == ir.Member {
		receivers = r.values(n.A.A, s)
	} else {
		callees = r.values(n.A, s)
	}
	args := make([][]heap.Value, len(n.List))
	for i, arg := range n.List {
		if arg != nil && arg.Kind == ir.Function {
			// A collection's method gives its callback the elements.
			r.body(arg, [][]heap.Value{r.elements(receivers), r.elements(receivers)}, s)
		} else {
			args[i] = r.values(arg, s)
		}
	}
	for _, receiver := range receivers {
		if isCollection(receiver) {
			results = append(results, r.collectionMethod(receiver, n, args)...)
		} else {
			callees = append(callees, r.members([]heap.Value{receiver}, n.A)...)
		}
	}
	for _, callee := range callees {
		r.steps += len(args)
		results = append(results, r.enter(callee, n, args)...)
	}
	if r.seeds > before && !r.dry && n.Kind == ir.Call && r.x.isHot(n) {
		r.x.leads = append(r.x.leads, lead{n, r.mark})
	}
	return distinct(results)
}

func isCollection(v heap.Value) bool {
	object, isObject := v.(*heap.Object)
	_, isList := v.(*heap.List)
	return isList || isObject && object.IsMap
}

func (r *writeReader) collectionMethod(collection heap.Value, n *ir.Node, args [][]heap.Value) []heap.Value {
	if !r.x.libraries.reads[heap.Fold(n.A.Text)] {
		r.grown(collection)
	}
	elements := r.elements([]heap.Value{collection})
	for _, arg := range slices.Concat(args...) {
		if fn, ok := arg.(*heap.Func); ok {
			r.function(fn, n, [][]heap.Value{elements})
		}
	}
	return append(elements, collection)
}

func (r *writeReader) enter(callee heap.Value, n *ir.Node, args [][]heap.Value) []heap.Value {
	switch callee := callee.(type) {
	case *heap.Func:
		return r.function(callee, n, args)
	case *heap.Class:
		if constructor := r.x.m.Method(callee, ir.ConstructorName); constructor != nil {
			r.function(constructor.BoundTo(r.x.m.NewObject(n)), n, args)
		}
	case *heap.External:
		// A builtin that only reads, such as Object.values, may return what it was given.
		given := slices.Concat(args...)
		if r.x.libraries.conductOf(callee.Path) != changes || r.x.m.Library.Function(callee.Path) != nil && !r.x.libraries.lists(callee.Path) {
			return given
		}
		r.handedAll(given)
	}
	return nil
}

func (r *writeReader) handedAll(values []heap.Value) {
	r.steps += len(values)
	for _, value := range values {
		// Only code that names a registration can make one, and leads keeps those.
		if object, ok := value.(*heap.Object); !ok || !isServer(object) && object.Class == nil {
			r.handed(value, 0)
		}
	}
}
