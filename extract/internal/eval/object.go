package eval

import (
	"strings"

	"mcpcensus/extract/internal/ir"
)

// Slot is a variable, a field or a map entry.
type Slot struct {
	Key string
	// At is where it was written, and From the slot from which a spread copied it.
	At   *ir.Node
	From *Slot

	keyValue Value
	// value is nil while the slot is unbound.
	value    Value
	variable bool
	born     int
}

// slots keeps insertion order, and an index once there are enough to need one.
type slots struct {
	list  []*Slot
	index map[string]*Slot
	born  int
}

func (s *slots) find(key string) *Slot {
	if s.index != nil {
		return s.index[key]
	}
	for _, slot := range s.list {
		if slot.Key == key {
			return slot
		}
	}
	return nil
}

func (s *slots) ensure(key string) *Slot {
	if slot := s.find(key); slot != nil {
		return slot
	}
	slot := &Slot{Key: key, born: s.born}
	s.list = append(s.list, slot)
	if s.index == nil && len(s.list) > 12 {
		s.index = map[string]*Slot{}
		for _, each := range s.list {
			s.index[each.Key] = each
		}
	} else if s.index != nil {
		s.index[key] = slot
	}
	return slot
}

// Object is a record, map, struct or instance. A Go struct and a pointer to it are two Objects with one table.
type Object struct {
	*table
	byValue bool
}

type table struct {
	slots
	At    *ir.Node
	Class *Class
	// Type is the path of the library type that it is an instance of, if any.
	Type string
	// Model is for the SDK models to use.
	Model any
	// Open stands for any key that it is not known to have. If nil, it has no other keys.
	Open Value
	// Named is set once it is held by a variable of a module, as a preset is.
	Named bool

	isMap bool
	// loose makes keys match whatever their case, as decoders of JSON into structs do.
	loose bool
	// base is the part of an instance that a library's constructor built.
	base Value
	// constant is the value of an enum constant.
	constant Value
	// strays are the entries whose keys are unknown.
	strays []Item
	// factory makes the value of a missing entry.
	factory Value
	// trap is the get handler of a JavaScript proxy, whose target is base.
	trap Value
}

// NewObject returns an empty record.
func (m *Machine) NewObject(at *ir.Node) *Object {
	return &Object{table: &table{slots: slots{born: m.epoch}, At: at}}
}

// NewMap returns an empty map.
func (m *Machine) NewMap(at *ir.Node) *Object {
	object := m.NewObject(at)
	object.isMap = true
	return object
}

// Fold reduces a name to what its spellings share: readOnlyHint, read_only_hint and ReadOnlyHint fold alike.
func Fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// Slot returns the object's own slot for key, or nil.
func (o *Object) Slot(key string) *Slot {
	if slot := o.find(key); slot != nil && slot.value != nil {
		return slot
	}
	if o.loose {
		return o.FoldedSlot(key)
	}
	return nil
}

// FoldedSlot is Slot for any spelling of key.
func (o *Object) FoldedSlot(key string) *Slot {
	key = Fold(key)
	for _, slot := range o.list {
		if slot.value != nil && len(slot.Key) >= len(key) && slot.Key[0]|0x20 == key[0] && Fold(slot.Key) == key {
			return slot
		}
	}
	return nil
}

// Slots returns the slots that hold a value, in order.
func (o *Object) Slots() []*Slot {
	bound := make([]*Slot, 0, len(o.list))
	for _, slot := range o.list {
		if slot.value != nil {
			bound = append(bound, slot)
		}
	}
	return bound
}

// Base returns the library's part of an instance whose class extends a library's, or nil.
func (o *Object) Base() Value { return o.base }

func (o *Object) sameFields(other *Object) bool {
	if o.At != other.At {
		return false
	}
	for _, slot := range o.list {
		if twin := other.find(slot.Key); twin != nil && !same(slot.value, twin.value) {
			return false
		}
	}
	return true
}

// Read returns a slot's value, computing it if this is the first use.
func (m *Machine) Read(slot *Slot) Value {
	if slot == nil || slot.value == nil {
		return Undefined
	}
	return m.force(slot.value)
}

// Put writes a field.
func (m *Machine) Put(object *Object, key string, value Value, at *ir.Node) *Slot {
	slot := object.ensure(key)
	slot.At, slot.From = at, nil
	m.write(slot, value)
	return slot
}

// putAt writes the entry whose key is a value.
func (m *Machine) putAt(object *Object, key, value Value, at *ir.Node) {
	m.Each(key, func(key Value) Value {
		if text, known := keyOf(key); known {
			m.Put(object, text, value, at).keyValue = key
		} else if !IsNothing(key) {
			object.strays = append(object.strays, Item{m.tuple(key, value), m.doubt(at)})
			object.Open = &Unknown{At: at}
		}
		return Undefined
	})
}

// Merge copies the fields of source into target, as a spread does.
func (m *Machine) Merge(target *Object, source Value, at *ir.Node) {
	m.Each(source, func(source Value) Value {
		switch source := source.(type) {
		case *Object:
			for _, slot := range source.Slots() {
				m.inherit(target, slot, at)
			}
			target.strays = append(target.strays, source.strays...)
			if source.Open != nil {
				target.Open = source.Open
			}
		case *Module, *List:
			for _, entry := range m.entries(source, at) {
				m.Under(entry.When, func() { m.putAt(target, entry.key, entry.Value, at) })
			}
		case *Unknown, *External:
			target.Open = m.unknownFrom(source, at)
		}
		return Undefined
	})
}

// inherit copies one slot. Where the original may be absent, the target's own value shows through.
func (m *Machine) inherit(target *Object, slot *Slot, at *ir.Node) {
	value := slot.value
	if choice, ok := value.(*Choice); ok && target.Slot(slot.Key) != nil {
		value = m.mapAlts(choice, func(alt Value) Value {
			if alt == Undefined {
				return m.Read(target.Slot(slot.Key))
			}
			return alt
		})
	}
	copied := m.Put(target, slot.Key, value, at)
	copied.From, copied.keyValue = slot, slot.keyValue
}

// Clone returns a shallow copy.
func (m *Machine) Clone(object *Object) *Object {
	copied := *object.table
	copied.slots = slots{born: m.epoch}
	for _, slot := range object.list {
		twin := copied.ensure(slot.Key)
		*twin = *slot
		twin.born, twin.value = m.epoch, m.CopyOf(slot.value)
	}
	m.steps += len(object.list) / 4
	return &Object{&copied, object.byValue}
}

// CopyOf returns v as an assignment would store it: only a Go struct is copied.
func (m *Machine) CopyOf(v Value) Value {
	if object, ok := v.(*Object); ok && object.byValue && !m.spent() {
		return m.Clone(object)
	}
	return v
}

// delay returns a value that compute will give when it is first read.
func (m *Machine) delay(node *ir.Node, compute func() Value) Value {
	return &lazy{node: node, compute: compute, born: m.epoch}
}

func (m *Machine) force(v Value) Value {
	pending, ok := v.(*lazy)
	if !ok {
		return v
	}
	if compute := pending.compute; compute != nil {
		// A definition that needs itself finds this.
		pending.compute, pending.value = nil, &Unknown{At: pending.node}
		m.aside(pending.born, func() { pending.value = m.force(compute()) })
		if m.spent() && m.errandFrom > 0 {
			// The errand ran out, not the value: its next reader may have steps to spare.
			pending.compute = compute
		}
	}
	return pending.value
}

// Adopt copies the fields of source into target as they were written, with no step in between.
func (m *Machine) Adopt(target, source *Object) {
	for _, slot := range source.Slots() {
		m.Put(target, slot.Key, slot.value, slot.At).From = slot.From
	}
	if source.Open != nil {
		target.Open = source.Open
	}
}
