package eval

import (
	"cmp"
	"path"
	"strings"

	"mcpcensus/extract/internal/ir"
)

func (m *Machine) evalMember(n *ir.Node, scope *Scope) Value {
	if n.A != nil && n.A.Kind == ir.Super {
		return m.inherited(n.Text, n, scope)
	}
	receiver := m.Eval(n.A, scope)
	if !n.Flags.Has(ir.Optional) {
		receiver = m.Present(receiver)
	}
	return m.Member(receiver, n.Text, n)
}

// Member reads a field, property or method of any value.
func (m *Machine) Member(receiver Value, name string, at *ir.Node) Value {
	return m.mapAlts(receiver, func(receiver Value) Value {
		if value := cmp.Or(m.ownMember(receiver, name, at), m.libraryProperty(receiver, name, at)); value != nil {
			return value
		}
		object, isObject := receiver.(*Object)
		if method := m.libraryMethod(receiver, name); method != nil && !IsUnknown(receiver) && !IsNothing(receiver) && (!isObject || object.isMap) {
			return &Native{Run: method, this: receiver}
		}
		switch {
		case isObject && object.Open != nil:
			return m.unknownFrom(object.Open, at)
		case IsUnknown(receiver), isObject && !m.Unit.Family.Scripted() && object.Class != nil:
			return m.unknownFrom(receiver, at)
		}
		return Undefined
	})
}

// ownMember returns what the project, or an SDK's model, defines as a member, or nil.
func (m *Machine) ownMember(receiver Value, name string, at *ir.Node) Value {
	switch receiver := receiver.(type) {
	case *Object:
		return m.objectMember(receiver, name, at)
	case *Class:
		value := m.classMember(receiver.lineage(m), receiver, name, at)
		if value == nil && m.Unit.Family == ir.Rust && len(receiver.Decl.Members) == 0 && name != "default" {
			// A struct without fields is its own instance.
			return m.classMember(receiver.line, m.instantiate(receiver, m.newCall(at, nil)), name, at)
		}
		return value
	case *Module:
		return m.export(receiver, name, at)
	case *Func:
		if receiver.attributes != nil && receiver.attributes.Slot(name) != nil {
			return m.Read(receiver.attributes.Slot(name))
		}
	case *External:
		return m.externalMember(receiver, name, at)
	case *Unknown:
		return m.models.Member(receiver, name, at)
	}
	return nil
}

func (m *Machine) objectMember(object *Object, name string, at *ir.Node) Value {
	if slot := object.Slot(name); slot != nil && (!object.isMap || object.loose) {
		return m.ReadField(object, slot)
	}
	if object.trap != nil {
		return m.Call(object.trap, m.newCall(cmp.Or(at, object.At), nil, object.base, Str{Text: name}, object))
	}
	if object.Class != nil {
		if value := m.classMember(object.Class.lineage(m), object, name, at); value != nil {
			return value
		}
		if name != "deref" && m.Unit.Family == ir.Rust && object.Class.method(m, "deref") != nil {
			if inner := m.Invoke(object, "deref", m.newCall(cmp.Or(at, object.At), nil)); ClassOf(inner) != object.Class {
				return m.ownMember(inner, name, at)
			}
		}
	}
	return m.modelledMember(object, name, at)
}

// modelledMember asks the SDK models, on behalf of a library's instance or of one whose class extends a library's.
func (m *Machine) modelledMember(receiver Value, name string, at *ir.Node) Value {
	object, isObject := receiver.(*Object)
	switch {
	case isObject && object.base != nil:
		value := m.ownMember(object.base, name, at)
		if native, ok := value.(*Native); ok {
			return &Native{Run: native.Run, this: object}
		}
		return value
	case isObject && object.Type != "" || IsUnknown(receiver):
		return m.models.Member(receiver, name, at)
	}
	return nil
}

// ReadField reads a slot, and lets a string remember the record that held it.
func (m *Machine) ReadField(object *Object, slot *Slot) Value {
	value := m.Read(slot)
	if text, ok := value.(Str); ok && (text.Owner == nil || text.Owner.Object.table != object.table) {
		text.Owner = &Owner{object, text.Owner}
		return text
	}
	return value
}

func (m *Machine) externalMember(receiver *External, name string, at *ir.Node) Value {
	if receiver.unresolved && !m.Unit.Family.Scripted() && m.Unit.Family != ir.Go {
		if value := m.declaredIn(receiver.Path, name); value != nil {
			return value
		}
	}
	switch {
	case name == "default" && m.Unit.Family == ir.TypeScript:
		return receiver
	case receiver.Path == "process.env":
		return m.configurable(Undefined, at)
	case receiver.Path == "Boolean" && (name == "TRUE" || name == "FALSE"):
		return Bool{Is: name == "TRUE", At: at}
	case Fold(receiver.Path) == "string" && name == "Empty":
		return Str{At: at}
	}
	if receiver.unresolved {
		if value := m.models.Member(receiver, name, at); value != nil {
			return value
		}
	}
	return &External{Path: receiver.Path + "." + name, unresolved: receiver.unresolved}
}

// libraryProperty models the properties of built-in values.
func (m *Machine) libraryProperty(receiver Value, name string, at *ir.Node) Value {
	object, isObject := receiver.(*Object)
	switch receiver := receiver.(type) {
	case *Func:
		switch name {
		case "name", "__name__", "__qualname__", "Name":
			return cmp.Or(m.ownMember(receiver, "name", at), Value(Str{Text: receiver.Node.Func.Name, At: receiver.Node}))
		case "__doc__":
			return Str{Text: receiver.Node.Func.Doc, At: receiver.Node}
		case "__module__":
			return m.moduleName(receiver.scope.module, at)
		case "__func__", "__wrapped__":
			return receiver
		}
	case *Class:
		switch name {
		case "name", "__name__", "simpleName", "Name":
			return Str{Text: receiver.Decl.Name, At: receiver.At}
		case "__doc__":
			return Str{Text: receiver.Decl.Doc, At: receiver.At}
		case "java", "prototype":
			return receiver
		case "entries":
			return m.constants(receiver)
		case "__module__":
			return m.moduleName(receiver.scope.module, at)
		case "__dict__":
			own := m.NewMap(at)
			for _, each := range receiver.Decl.Members {
				m.Put(own, each.Name, m.delay(at, func() Value { return m.Member(receiver, each.Name, at) }), each.At)
			}
			return own
		}
	case Str:
		if value := pathProperty(receiver, name); value != nil {
			return value
		}
	}
	if isObject && !object.isMap {
		switch {
		case (name == "__class__" || name == "constructor" || name == "javaClass") && object.Class != nil:
			return object.Class
		case name == "__dict__":
			return m.asMap(object, at)
		}
		return nil
	}
	return m.collectionProperty(receiver, name, at)
}

func (m *Machine) collectionProperty(receiver Value, name string, at *ir.Node) Value {
	list, isList := receiver.(*List)
	switch _, isMap := receiver.(*Object); {
	case IsUnknown(receiver) || IsNothing(receiver) || m.Unit.Family == ir.Python:
	case name == "length" || name == "size" || name == "Length" || name == "Count":
		return m.length(receiver, at)
	case isMap && m.Unit.Family.ImplicitThis() && (Fold(name) == "keys" || Fold(name) == "values" || name == "entries"):
		return m.Invoke(receiver, name, m.newCall(at, nil))
	case isList && list.flags.Has(ir.Tuple) && (Fold(name) == "key" || name == "first"):
		return m.index(list, Num(0), at)
	case isList && list.flags.Has(ir.Tuple) && (Fold(name) == "value" || name == "second"):
		return m.index(list, Num(1), at)
	}
	return nil
}

func pathProperty(file Str, name string) Value {
	switch name {
	case "parent":
		file.Text = path.Dir(file.Text)
	case "stem":
		file.Text = strings.TrimSuffix(path.Base(file.Text), path.Ext(file.Text))
	case "suffix":
		file.Text = path.Ext(file.Text)
	case "name":
		if !strings.HasPrefix(file.Text, "/") && path.Ext(file.Text) == "" {
			return nil
		}
		file.Text = path.Base(file.Text)
	case "pathname", "href", "Value":
	default:
		return nil
	}
	return file
}

func (m *Machine) asMap(object *Object, at *ir.Node) *Object {
	copied := m.NewMap(at)
	m.Merge(copied, object, at)
	return copied
}

// length is a choice between the full count and an unknown one if some elements are conditional.
func (m *Machine) length(v Value, at *ir.Node) Value {
	return m.mapAlts(v, func(v Value) Value {
		if text, ok := AsStr(v); ok {
			return Num(len(text.Text))
		}
		if IsUnknown(v) {
			return m.unknownFrom(v, at)
		}
		items := m.Items(v, at)
		for _, item := range items {
			if !m.When.Implies(item.When) {
				return &Choice{[]Alt{{Value: Num(len(items))}, {Value: &Unknown{At: at}}}}
			}
		}
		return Num(len(items))
	})
}

func (m *Machine) index(receiver, key Value, at *ir.Node) Value {
	if len(Alts(receiver))*len(Alts(key)) > 4*maxAlts {
		return &Unknown{At: at}
	}
	return m.mapAlts(m.Present(receiver), func(receiver Value) Value {
		return m.mapAlts(key, func(key Value) Value {
			if object, ok := receiver.(*Object); ok && object.factory != nil && m.contains(object, key, at) == No {
				m.putAt(object, key, m.Call(object.factory, m.newCall(at, nil)), at)
			}
			return m.entryAt(receiver, key, at)
		})
	})
}

func (m *Machine) entryAt(receiver, key Value, at *ir.Node) Value {
	position, isNumber := key.(Num)
	text, isKnown := keyOf(key)
	switch receiver := receiver.(type) {
	case Nothing:
		return Undefined
	case *External:
		if receiver.Path == "process.env" {
			return m.configurable(Undefined, at)
		}
		return receiver // a generic type with its arguments
	case *Unknown:
		return receiver
	case *List:
		if !isNumber {
			return m.anyOf(receiver.Items, at)
		}
		if position < 0 {
			position += Num(len(receiver.Items))
		}
		if position >= 0 && position < Num(len(receiver.Items)) {
			return receiver.Items[int(position)].Value
		}
		if count := len(receiver.Items); count > 0 && IsUnknown(receiver.Items[count-1].Value) {
			return receiver.Items[count-1].Value
		}
		return Undefined
	case Str:
		if isNumber && position >= 0 && position < Num(len(receiver.Text)) {
			return Str{Text: receiver.Text[int(position):][:1], At: at}
		}
		return &Unknown{At: at}
	case *Object:
		if slot := receiver.Slot(text); isKnown && slot != nil {
			return m.ReadField(receiver, slot)
		}
		if isKnown && receiver.isMap {
			return cmp.Or(receiver.Open, Value(Undefined))
		}
	case *Func, *Class:
		if _, isText := key.(Str); !isText && m.Unit.Family != ir.TypeScript {
			return receiver // generic, with its arguments
		}
	}
	switch {
	case isKnown:
		return m.Member(receiver, text, at)
	case IsNothing(key):
		return Undefined
	}
	return m.anyOf(m.view(receiver, at, valuesView).Items, at)
}

// anyOf is the result of a lookup whose key is unknown.
func (m *Machine) anyOf(items []Item, at *ir.Node) Value {
	alts := []Alt{{Value: Undefined}}
	for _, item := range items {
		alts = append(alts, Alt{Value: item.Value, When: firstOf(item.When, m.doubt(at))})
	}
	if len(items) == 0 {
		return Undefined
	}
	return m.choose(alts)
}

// SetMember writes a field of any value that has fields.
func (m *Machine) SetMember(receiver Value, name string, value Value, at *ir.Node) {
	if fn, ok := value.(*Func); ok && strings.HasPrefix(name, "on") && m.isHotFunc(fn.Node) {
		m.search.callbacks = append(m.search.callbacks, pending{fn, m.When, m.Root})
	}
	m.Each(m.Present(receiver), func(receiver Value) Value {
		switch receiver := receiver.(type) {
		case *Object:
			if slot := receiver.Slot(name); slot != nil {
				name = slot.Key
			}
			m.Put(receiver, name, value, at)
		case *Func:
			m.Put(m.attributesOf(receiver), name, value, at)
		case *Class:
			m.Put(receiver.statics, name, value, at)
		case *Module:
			if slot := m.packageVariable(receiver, name); slot != nil {
				m.write(slot, value)
			} else if receiver.scope != nil {
				m.define(receiver.scope, name, value)
			}
		}
		return nil
	})
}

func (m *Machine) setIndex(receiver, key, value Value, at *ir.Node) {
	m.Each(m.Present(receiver), func(receiver Value) Value {
		switch receiver := receiver.(type) {
		case *Object:
			m.putAt(receiver, key, value, at)
		case *List:
			if position, ok := key.(Num); ok && position >= 0 && position < Num(len(receiver.Items)) {
				receiver.Items[int(position)].Value = value
			} else {
				m.push(receiver, value)
			}
		default:
			if name, ok := keyOf(key); ok {
				m.SetMember(receiver, name, value, at)
			}
		}
		return nil
	})
}
