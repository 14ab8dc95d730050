package heap

import (
	"slices"
	"strings"

	"mcpcensus/extract/internal/ir"
)

// Slot is a variable, a field or a map entry.
type Slot struct {
	Key string
	// At is where it was written, and From the slot from which a spread copied it.
	At   *ir.Node
	From *Slot

	KeyValue Value
	// Held is nil while the slot is unbound.
	Held     Value
	Variable bool
	// Literal is what a record literal put there. While the slot holds that, it is there even if it is undefined.
	Literal Value
	Born    int
}

// Table keeps insertion order, and an index once there are enough to need one.
type Table struct {
	Order []*Slot
	index map[string]*Slot
	Born  int
}

// Find returns the slot of a key, bound or not, or nil.
func (s *Table) Find(key string) *Slot {
	if s.index != nil {
		return s.index[key]
	}
	for _, slot := range s.Order {
		if slot.Key == key {
			return slot
		}
	}
	return nil
}

// Ensure returns the slot of a key, adding it if need be.
func (s *Table) Ensure(key string) *Slot {
	if slot := s.Find(key); slot != nil {
		return slot
	}
	slot := &Slot{Key: key, Born: s.Born}
	if s.Order == nil {
		s.Order = make([]*Slot, 0, 4)
	}
	s.Order = append(s.Order, slot)
	if s.index == nil && len(s.Order) > 12 {
		s.index = map[string]*Slot{}
		for _, each := range s.Order {
			s.index[each.Key] = each
		}
	} else if s.index != nil {
		s.index[key] = slot
	}
	return slot
}

// Object is a record, map, struct or instance. A Go struct and a pointer to it are two Objects with one table.
type Object struct {
	*Body
	ByValue bool
}

// Body is what a struct and the pointers to it share.
type Body struct {
	Table
	At    *ir.Node
	Class *Class
	// Type is the path of the library type that it is an instance of, if any.
	Type string
	// Model is for a library's model to use.
	Model any
	// Open stands for any key that it is not known to have. If nil, it has no other keys.
	Open Value
	// Named is set once it is held by a variable of a module, as a preset is.
	Named bool

	IsMap bool
	// Loose makes keys match whatever their case, as decoders of JSON into structs do.
	Loose bool
	// Base is the part of an instance that a library's constructor built.
	Base Value
	// Constant is the value of an enum constant.
	Constant Value
	// Strays are the entries whose keys are unknown.
	Strays []Item
	// Factory makes the value of a missing entry.
	Factory Value
	// Trap is the get handler of a proxy, whose target is base.
	Trap Value
	// Setters holds the functions that run when a record's field is assigned.
	Setters map[string]*Func
	// Initialized lists the classes whose fields it has been given.
	Initialized []*Class
	// Frozen makes a write fail.
	Frozen bool
	// Revision counts the keys that came and went.
	Revision int
}

// NewObject returns an empty record.
func (h *Heap) NewObject(at *ir.Node) *Object {
	both := &struct {
		Object
		body Body
	}{body: Body{Table: Table{Born: h.Epoch}, At: at}}
	both.Body = &both.body
	return &both.Object
}

// NewMap returns an empty map.
func (h *Heap) NewMap(at *ir.Node) *Object {
	object := h.NewObject(at)
	object.IsMap = true
	return object
}

// Fold reduces a name to what its spellings share: readOnlyHint, read_only_hint and ReadOnlyHint fold alike.
func Fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// Slot returns the object's own slot for key, or nil.
func (o *Object) Slot(key string) *Slot {
	if slot := o.Find(key); slot != nil && slot.Held != nil {
		return slot
	}
	if o.Loose {
		return o.FoldedSlot(key)
	}
	return nil
}

// FoldedSlot is Slot for any spelling of key.
func (o *Object) FoldedSlot(key string) *Slot {
	key = Fold(key)
	for _, slot := range o.Order {
		if slot.Held != nil && key != "" && len(slot.Key) >= len(key) && slot.Key[0]|0x20 == key[0] && Fold(slot.Key) == key {
			return slot
		}
	}
	return nil
}

// Slots returns the slots that hold a value, in order.
func (o *Object) Slots() []*Slot {
	bound := make([]*Slot, 0, len(o.Order))
	for _, slot := range o.Order {
		if slot.Held != nil {
			bound = append(bound, slot)
		}
	}
	return bound
}

func (o *Object) sameFields(other *Object) bool {
	if o.At != other.At {
		return false
	}
	for _, slot := range o.Order {
		if twin := other.Find(slot.Key); twin != nil && !Same(slot.Held, twin.Held) {
			return false
		}
	}
	return true
}

// Read returns a slot's value, computing it if this is the first use.
func (h *Heap) Read(slot *Slot) Value {
	if slot == nil || slot.Held == nil {
		return Undefined
	}
	value := h.Force(slot.Held)
	if h.trial != nil && h.Predates(slot.Born) {
		return h.trial.witness.Recalled(slot, value)
	}
	return value
}

// Put writes a field.
func (h *Heap) Put(object *Object, key string, value Value, at *ir.Node) *Slot {
	slot := object.Ensure(key)
	if slot.Held == nil {
		object.Revision++
		// A key that was removed comes back as the last.
		if last := len(object.Order) - 1; object.Order[last] != slot {
			h.Steps += last / 64
			object.Order = append(slices.DeleteFunc(slices.Clone(object.Order), func(other *Slot) bool { return other == slot }), slot)
		}
	}
	if h.trial != nil && h.Predates(slot.Born) {
		h.trial.witness.Changed(object, slot, value)
	} else {
		slot.At, slot.From = at, nil
	}
	h.Write(slot, value)
	return slot
}

// PutAt writes the entry whose key is a value.
func (h *Heap) PutAt(object *Object, key, value Value, at *ir.Node) {
	h.Each(key, func(key Value) Value {
		if text, known := KeyOf(key); known {
			h.Put(object, text, value, at).KeyValue = key
		} else if !IsNothing(key) {
			if h.Predates(object.Born) {
				h.trial.witness.Changed(object, nil, value)
			}
			object.Strays = append(object.Strays, Item{h.Tuple(key, value), h.Doubt(at)})
			object.Open = &Unknown{At: at, Lost: IsLost(key)}
			if IsLost(key) {
				for _, slot := range object.Slots() {
					h.Under(h.Doubt(at), func() { h.Write(slot, value) })
				}
			}
		}
		return Undefined
	})
}

// Clone returns a shallow copy.
func (h *Heap) Clone(object *Object) *Object {
	copied := *object.Body
	copied.Table, copied.Frozen = Table{Born: h.Epoch}, false
	for _, slot := range object.Order {
		twin := copied.Ensure(slot.Key)
		*twin = *slot
		twin.Born, twin.Held = h.Epoch, h.CopyOf(slot.Held)
	}
	h.Steps += len(object.Order) / 4
	return &Object{&copied, object.ByValue}
}

// CopyOf returns v as an assignment would store it: only a Go struct is copied.
func (h *Heap) CopyOf(v Value) Value {
	if object, ok := v.(*Object); ok && object.ByValue && !h.Spent() {
		return h.Clone(object)
	}
	return v
}

// Delay returns a value that compute will give when it is first read.
func (h *Heap) Delay(node *ir.Node, compute func() Value) Value {
	return &Lazy{Node: node, Compute: compute, born: h.Epoch}
}

// Force computes a value that was delayed.
func (h *Heap) Force(v Value) Value {
	pending, ok := v.(*Lazy)
	if !ok {
		return v
	}
	if compute := pending.Compute; compute != nil {
		// A definition that needs itself finds this.
		pending.Compute, pending.Value = nil, &Unknown{At: pending.Node}
		h.Aside(pending.born, func() { pending.Value = h.Force(compute()) })
		if h.Spent() && h.Reserve > 0 {
			// A passing limit ran out, not the value: its next reader may have steps to spare.
			pending.Compute = compute
		}
	}
	return pending.Value
}

// Adopt copies the fields of source into target as they were written, with no step in between.
func (h *Heap) Adopt(target, source *Object) {
	for _, slot := range source.Slots() {
		h.Put(target, slot.Key, slot.Held, slot.At).From = slot.From
	}
	if source.Open != nil {
		target.Open = source.Open
	}
}

// ReadField reads a slot, and lets a string remember the record that held it.
func (h *Heap) ReadField(object *Object, slot *Slot) Value {
	value := h.Read(slot)
	if text, ok := value.(Str); ok && (text.Owner == nil || text.Owner.Object.Body != object.Body) {
		text.Owner = &Owner{object, text.Owner}
		return text
	}
	return value
}

// Record returns a record of one field.
func (h *Heap) Record(at *ir.Node, key string, value Value) *Object {
	object := h.NewObject(at)
	h.Put(object, key, value, at)
	return object
}

// LibraryObject returns an instance of a library's type, with no field set.
func (h *Heap) LibraryObject(kind string, at *ir.Node) *Object {
	object := h.NewObject(at)
	object.Type = kind
	return object
}

// LibraryStruct is LibraryObject for a Go struct, and also returns a pointer to it.
func (h *Heap) LibraryStruct(kind string, at *ir.Node) (value, pointer *Object) {
	pointer = h.LibraryObject(kind, at)
	return &Object{pointer.Body, true}, pointer
}

// PointerTo returns a struct that assignment does not copy.
func (h *Heap) PointerTo(v Value) Value {
	if object, ok := v.(*Object); ok {
		return &Object{Body: object.Body}
	}
	return v
}

// Remove takes a slot out of an object.
func (h *Heap) Remove(object *Object, slot *Slot) {
	object.Revision++
	h.Write(slot, nil)
}
