package eval

import (
	"cmp"
	"slices"
	"strings"

	"mcpcensus/extract/internal/ir"
)

// Class is a class, struct, interface or named type of the project.
type Class struct {
	Decl *ir.Class
	At   *ir.Node

	// scope is where its members' bodies and initializers look names up.
	scope      *Scope
	members    map[string][]member
	fields     []member
	statics    *Object
	decorators []*ir.Node
	// line is the class followed by its ancestors, and foreign the ancestors from libraries.
	line      []*Class
	foreign   []Value
	instances []*Object
	injected  Value
}

// member is a declaration with the scope of its file, which differs between the parts of a partial class.
type member struct {
	*ir.ClassMember
	scope *Scope
	fn    *Func
}

func (m *Machine) defineClass(n *ir.Node, scope *Scope) Value {
	key := globalKey{"partial " + n.File.Namespace, n.Class.Name}
	if whole := m.globals[key]; whole != nil && n.Class.Flags.Has(ir.Partial) {
		return whole
	}
	class := m.newClass(n.Class, n, scope)
	if n.Class.Flags.Has(ir.Partial) && scope.parent == nil {
		m.globals[key] = class
	}
	if n.Class.Flags.Has(ir.Singleton) {
		return m.instantiate(class, m.newCall(n, scope))
	}
	if scope.language() == ir.Python && len(class.lineage(m)) > 1 {
		if hook := m.classMember(class.line[1:], class, "__init_subclass__", n); hook != nil {
			m.Call(hook, m.newCall(n, scope, class))
		}
	}
	return m.decorated(class, n.Class.Decorators, scope)
}

func (m *Machine) newClass(decl *ir.Class, at *ir.Node, outer *Scope) *Class {
	class := &Class{Decl: decl, At: at, members: map[string][]member{}, statics: m.NewObject(at)}
	class.scope = m.addMembers(class, decl, outer)
	if decl.Flags.Has(ir.Partial) {
		m.eachOtherPart(class, func(part *ir.Class, scope *Scope) { m.addMembers(class, part, scope) })
	}
	if outer.language() != ir.Python && decl.Name != "" && outer.parent == nil {
		m.define(class.scope, decl.Name, m.delay(at, func() Value {
			if decl.Flags.Has(ir.Singleton) && len(class.instances) > 0 {
				return class.instances[0]
			}
			return class
		}))
	}
	for _, each := range decl.Members {
		switch {
		case each.Name == "" && each.Flags.Has(ir.Static):
			m.Eval(each.Value, class.scope)
		case each.IsMethod() && len(each.Value.Func.Decorators) > 0 && outer.language().Scripted():
			m.decorateMethod(class, class.members[each.Name][0])
		}
	}
	return class
}

func (m *Machine) addMembers(class *Class, decl *ir.Class, outer *Scope) *Scope {
	scope := m.inner(outer)
	class.decorators = append(class.decorators, decl.Decorators...)
	if scope.class = class; outer.language().Scripted() {
		scope.this = class
	}
	for _, each := range decl.Members {
		entry := member{ClassMember: each, scope: scope}
		name := each.Name
		switch {
		case each.IsMethod():
			entry.fn = &Func{closure: &closure{Node: each.Value, scope: scope}, class: class}
			if outer.language() == ir.Python {
				entry.fn.scope = outer
			}
			if each.Flags.Has(ir.Constructor) && outer.language() != ir.Python {
				name = "__init__"
			}
		case each.Flags.Has(ir.Static) && each.Value != nil:
			m.Put(class.statics, name, m.delay(each.At, func() Value { return m.staticValue(class, entry) }), each.At)
		}
		if entry.fn == nil {
			class.fields = append(class.fields, entry)
		}
		class.members[name] = append(class.members[name], entry)
	}
	return scope
}

func (m *Machine) staticValue(class *Class, entry member) Value {
	value := m.evalAs(entry.Value, entry.scope, typed{entry.Type, entry.scope})
	object, isObject := value.(*Object)
	if !entry.Flags.Has(ir.Enum) {
		if isObject && entry.scope.language() != ir.Python && entry.scope.language() != ir.TypeScript {
			object.Named = true
		}
		return value
	}
	name := Str{Text: entry.Name, At: entry.At}
	if entry.scope.language() == ir.Python {
		if entry.Value.LastName() == "auto" {
			value = Str{Text: strings.ToLower(entry.Name), At: entry.At}
		}
		object, isObject = m.NewObject(entry.At), true
		object.Class, object.constant = class, value
		m.Put(object, "value", value, entry.At)
	}
	if !isObject {
		return value
	}
	if object.constant = cmp.Or(object.constant, Value(name)); object.Slot("name") == nil {
		m.Put(object, "name", name, entry.At)
	}
	return object
}

func (m *Machine) decorateMethod(class *Class, entry member) {
	if entry.fn == nil {
		return
	}
	decorators := entry.Value.Func.Decorators
	if entry.scope.language() == ir.Python {
		m.Put(class.statics, entry.Name, m.decorated(entry.fn, decorators, entry.scope), entry.At)
		return
	}
	descriptor := m.NewObject(entry.At)
	m.Put(descriptor, "value", entry.fn, entry.At)
	for _, decorator := range decorators {
		m.Call(m.Eval(decorator, entry.scope), m.newCall(decorator, entry.scope, class, Str{Text: entry.Name, At: entry.At}, descriptor))
	}
}

// lineage returns the class and its ancestors, nearest first. A nil class has none.
func (c *Class) lineage(m *Machine) []*Class {
	if c == nil {
		return nil
	}
	if c.line != nil {
		return c.line
	}
	c.line = []*Class{c}
	bases := make([]Value, 0, len(c.Decl.Bases))
	for _, base := range c.Decl.Bases {
		bases = append(bases, m.Eval(base, c.scope.parent))
	}
	if c.scope.language() == ir.Rust {
		bases = append(bases, m.global(c.scope.module, c.Decl.Name+"."+ir.ImplementedTrait))
	}
	for _, base := range bases {
		if parent, ok := base.(*Class); ok {
			for _, ancestor := range parent.lineage(m) {
				// Python looks at a shared ancestor after all its descendants.
				if ancestor != c {
					c.line = append(slices.DeleteFunc(c.line, func(known *Class) bool { return known == ancestor }), ancestor)
				}
			}
			c.foreign = append(c.foreign, parent.foreign...)
		} else if IsUnknown(base) {
			c.foreign = append(c.foreign, base)
		}
	}
	return c.line
}

func (c *Class) declares(m *Machine, name string) bool {
	return slices.ContainsFunc(c.lineage(m), func(class *Class) bool { return class.members[name] != nil })
}

func (c *Class) method(m *Machine, name string) *Func { return m.methodIn(c.lineage(m), name) }

// methodIn returns the nearest method of a name, knowing its overloads, or nil.
func (m *Machine) methodIn(line []*Class, name string) *Func {
	var found []*Func
	for _, class := range line {
		for _, entry := range class.members[name] {
			if entry.fn != nil {
				found = append(found, entry.fn)
			}
		}
		if language := class.scope.language(); language == ir.Go || language == ir.Rust {
			if fn, ok := m.global(class.scope.module, class.Decl.Name+"."+name).(*Func); ok {
				return &Func{closure: fn.closure, class: class}
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	first := *found[0]
	if len(found) > 1 && first.scope.language().ImplicitThis() {
		first.overloads = found
	}
	return &first
}

// classMember looks a name up along a line of classes, for an instance or for a class itself. It may return nil.
func (m *Machine) classMember(line []*Class, receiver Value, name string, at *ir.Node) Value {
	for i, class := range line {
		if class.scope.language() == ir.Rust && len(line) > 1 && i == 0 {
			// What a type implements comes before its trait's default.
			if own := m.methodIn(line[:1], name); own != nil {
				return m.bindMethod(own, receiver, at)
			}
		}
		if slot := class.statics.Slot(name); slot != nil {
			value := m.ReadField(class.statics, slot)
			if fn, ok := value.(*Func); ok && class.scope.language() == ir.Python {
				return m.bindMethod(fn, receiver, at)
			}
			return value
		}
		for _, entry := range class.members[name] {
			if entry.fn != nil && !entry.Value.Func.Flags.Has(ir.Abstract) {
				return m.bindMethod(m.methodIn(line[i:], name), receiver, at)
			}
			if object, ok := receiver.(*Object); ok && entry.fn == nil && !class.Decl.Flags.Has(ir.Abstract) && class.scope.language() != ir.Python {
				return m.unsetField(object, entry)
			}
		}
	}
	if len(line) == 0 || line[0].scope.language() != ir.Go && line[0].scope.language() != ir.Rust {
		return nil
	}
	if method := m.methodIn(line, name); method != nil {
		return m.bindMethod(method, receiver, at)
	}
	module := line[0].scope.module
	if _, isInstance := receiver.(*Object); isInstance && module.File.Language == ir.Rust && !line[0].declares(m, name) {
		if method, ok := m.global(module, ir.EveryType+"."+name).(*Func); ok {
			return method.BoundTo(receiver)
		}
	}
	return cmp.Or(m.global(module, line[0].Decl.Name+"."+name), m.promoted(line[0], receiver, name, at))
}

func (m *Machine) bindMethod(fn *Func, receiver Value, at *ir.Node) Value {
	flags := fn.Node.Func.Flags
	object, isInstance := receiver.(*Object)
	switch {
	case isInstance && flags.Has(ir.Static):
		fn = fn.BoundTo(object.Class)
	case isInstance || flags.Has(ir.Static) || fn.scope.language() == ir.TypeScript,
		fn.scope.language() == ir.Rust && (!flags.Has(ir.Self) || len(ClassOf(receiver).Decl.Members) == 0):
		fn = fn.BoundTo(receiver)
	}
	if flags.Has(ir.Getter) {
		return m.Call(fn, m.newCall(at, nil))
	}
	return fn
}

// promoted finds a member of a Go struct's embedded fields.
func (m *Machine) promoted(class *Class, receiver Value, name string, at *ir.Node) Value {
	object, ok := receiver.(*Object)
	if !ok || m.spent() {
		return nil
	}
	for _, entry := range class.fields {
		if m.steps += 20; entry.Flags.Has(ir.Embedded) && m.depth < maxDepth/2 {
			m.depth += 100
			inner := m.Member(object, entry.Name, at)
			value := m.ownMember(inner, name, at)
			if m.depth -= 100; value != nil {
				return value
			}
		}
	}
	return nil
}

// inherited evaluates super.name.
func (m *Machine) inherited(name string, at *ir.Node, scope *Scope) Value {
	this := scope.receiver()
	if value := m.classMember(m.above(scope), this, name, at); value != nil {
		return value
	}
	return cmp.Or(m.modelledMember(this, name, at), Value(&Unknown{At: at}))
}

// above returns the ancestors that super searches.
func (m *Machine) above(scope *Scope) []*Class {
	class := scope.enclosingClass()
	line := class.lineage(m)
	if this, ok := scope.receiver().(*Object); ok && slices.Contains(this.Class.lineage(m), class) {
		line = this.Class.line
	}
	return line[slices.Index(line, class)+1:]
}

// constants returns an enum's constants.
func (m *Machine) constants(class *Class) *List {
	list := m.newList(0)
	for _, entry := range class.fields {
		if entry.Flags.Has(ir.Enum) {
			m.push(list, m.Read(class.statics.Slot(entry.Name)))
		}
	}
	return list
}

func (m *Machine) isInstance(value, kind Value) Truth {
	if IsNothing(value) {
		return No
	}
	if IsUnknown(value) {
		return Maybe
	}
	object, isObject := value.(*Object)
	switch kind := kind.(type) {
	case *Class:
		if isObject && slices.Contains(object.Class.lineage(m), kind) {
			return Yes
		} else if isObject && (object.Type != "" || object.loose) {
			return Maybe
		}
		return No
	case *External:
		_, isList := value.(*List)
		_, isText := AsStr(value)
		switch name := Fold(kind.Path); name {
		case "str", "string":
			return truthOf(isText)
		case "list", "array":
			return truthOf(isList)
		case "dict":
			return truthOf(isObject && object.isMap)
		}
		if isObject && object.Type != "" && strings.HasSuffix(kind.Path, object.Type[strings.LastIndexByte(object.Type, '.')+1:]) {
			return Yes
		}
	}
	return Maybe
}
